<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name">kerasnmt</string>
    <string name="selection_menu">Translate offline</string>
    <string name="source_hint">Type or paste text</string>
    <string name="target_hint">Translation</string>
    <string name="source_label">From %1$s</string>
    <string name="target_label">To %1$s</string>
    <string name="copy">Copy</string>
    <string name="copied">Copied</string>
    <string name="share">Share</string>
    <string name="replace">Replace</string>
    <string name="open_model">Open a model…</string>
    <string name="languages">Languages…</string>
    <string name="built_in_models">Built-in models</string>
    <string name="direction">%1$s to %2$s</string>
    <string name="swap">Swap</string>
    <string name="credits">Credits</string>
    <string name="about_model">About this model</string>
    <string name="license">License: %1$s</string>
    <string name="credited">Credits:\n%1$s</string>
    <string name="scores">Scores:\n%1$s</string>
    <string name="timing">%1$.1f ms. Touch a word to see where it came from.</string>
    <string name="opening">Opening the model…</string>
    <string name="translating">Translating…</string>
    <plurals name="waiting">
        <item quantity="one">Translating: %1$,d sentence to go.</item>
        <item quantity="other">Translating: %1$,d sentences to go.</item>
    </plurals>
    <string name="guess">The model is guessing, so check this translation.</string>
    <string name="doubtful_words">Underlined words may be wrong: %1$s</string>
    <string name="missing_words">Words marked in red may be missing from the translation: %1$s</string>
    <string name="added">Added by the model, and not in the source: %1$s</string>
    <string name="origin">“%1$s” came from “%2$s”.</string>
    <string name="no_origin">The model does not say where “%1$s” came from.</string>
    <string name="incomplete">The model could not finish part of this text.</string>
    <string name="too_long">This demo translates up to %1$,d characters at a time. Shorten the text.</string>
    <string name="cannot_open">Cannot open the model: %1$s</string>
    <string name="cannot_translate">Cannot translate: %1$s</string>
    <string name="cannot_copy">This device did not allow copying. Try Share.</string>
    <string name="no_text">No text was sent. Share the text itself, not a file.</string>
    <string name="no_picker">This device has no app for choosing files.</string>
</resources>
