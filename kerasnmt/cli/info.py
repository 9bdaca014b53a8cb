from kerasnmt.cli import options


def info(model: options.Model) -> None:
    """Print a model's languages, limits, size and card, as JSON."""
    import dataclasses
    import json

    from kerasnmt.loading import open_engine

    facts = dataclasses.asdict(open_engine(model).info)
    # These are for hosts, and run to many pages.
    facts.pop("rules", None)
    facts["glossary_terms"] = len(facts.pop("glossary"))
    facts["memory_sentences"] = len(facts.pop("memory"))
    text = json.dumps(facts, indent=2, ensure_ascii=False)
    # A card is a stranger's text, and JSON itself escapes only some control characters.
    print("".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text))
