"""Text before and after the model: normal form, pieces, sentences and protected spans."""
