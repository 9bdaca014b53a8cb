"""Translating files: catalogs, subtitles and documents.

Each format is a module with two functions. `fill(text, filler)` finds the entries in a file's
text, has the filler translate them, and writes the results into that same text. `outline(text,
filler)` reads a text's structure, which `verification` compares before anything is written.
"""
