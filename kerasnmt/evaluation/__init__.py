"""Scores, word links and plots. Each module is imported by name, so none loads the others."""
