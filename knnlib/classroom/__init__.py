"""The survey questions of the teammate case study, and feature extraction from the answers."""
