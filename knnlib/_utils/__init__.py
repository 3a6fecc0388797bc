"""Internal utilities: input validation, feature names, norms, text and files."""
