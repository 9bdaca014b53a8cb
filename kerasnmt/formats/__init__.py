"""What the files of each format mean. `corpus` reads pairs from them, and `documents` fills them.

The parsers remember how a file was written, so that one part can change and the rest stay.
"""

# Why an entry is not a finished translation.
FUZZY = "fuzzy or awaiting review"
UNTRANSLATED = "untranslated"
UNTRANSLATABLE = "marked as not to be translated"

# How the note on a machine's translation starts, in formats that have no state for review.
NEEDS_REVIEW = "needs review"
