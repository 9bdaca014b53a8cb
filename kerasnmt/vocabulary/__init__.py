"""The pieces that a model reads and writes, and the tables that are counted from a corpus."""
