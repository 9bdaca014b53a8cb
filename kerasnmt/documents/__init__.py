"""Translating files: catalogs, subtitles and documents.

Each format is a module with `fill(text, filler)`, which finds the entries in a file's text, has the
filler translate them, and writes the results into that same text. Nothing else in it is rewritten.
"""
