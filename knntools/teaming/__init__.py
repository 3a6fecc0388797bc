"""Form teams from a survey: options, rules, feedback and reports."""
