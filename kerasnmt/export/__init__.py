"""Text-to-text exports: a SavedModel and a TFLite file."""
