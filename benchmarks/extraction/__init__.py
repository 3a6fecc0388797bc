"""The accuracy of the extractor's signs on model-written, model-labelled answers."""
