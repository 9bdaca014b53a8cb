"""The model card: what an export says of itself, and whom it credits."""

import json
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import pydantic

from kerasnmt.errors import InputError

MOST_BYTES = 20_000

Text = Annotated[str, pydantic.StringConstraints(strip_whitespace=True)]
CardSource = str | os.PathLike[str] | Mapping[str, Any]


class _Card(pydantic.BaseModel, extra="forbid", allow_inf_nan=False):
    description: Text = ""
    license: Text = pydantic.Field("", validation_alias=pydantic.AliasChoices("license", "licence"))
    credits: list[Text] = []
    scores: dict[str, pydantic.JsonValue] = {}


def updated_card(card: Mapping[str, Any], changes: CardSource | None) -> dict[str, Any]:
    """The card with the given fields replaced. Credits are added, since a licence may need them."""
    kept = json.loads(json.dumps(card))  # Keras wraps a model's lists and dictionaries
    if changes is None:
        return kept
    name = "The card" if isinstance(changes, Mapping) else str(changes)
    fields = dict(changes) if isinstance(changes, Mapping) else _read(Path(changes))
    if isinstance(fields.get("credits"), str):
        fields["credits"] = [fields["credits"]]
    try:
        given = _Card(**fields).model_dump(exclude_unset=True)
        credits = dict.fromkeys(filter(None, [*kept.get("credits", []), *given.get("credits", [])]))
        updated = kept | given | ({"credits": list(credits)} if credits else {})
        size = len(json.dumps(updated, ensure_ascii=False, allow_nan=False).encode())
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{name}: {first['loc'][0]!r}: {first['msg']}. A card may have description (text), "
            "license (text), credits (a list of texts) and scores (names with their values)."
        ) from None
    except (ValueError, TypeError) as error:
        raise InputError(f"{name} cannot be stored as JSON: {error}.") from None
    if size > MOST_BYTES:
        raise InputError(f"{name} is over the limit of {MOST_BYTES:,} bytes. Shorten it.")
    return updated


def _read(path: Path) -> dict[str, Any]:
    parsers: dict[str, Any] = {".json": json.loads, ".toml": tomllib.loads}
    if (parse := parsers.get(path.suffix.lower())) is None:
        raise InputError(f"{path} is not a card. Give a .toml or .json file.")
    try:
        if path.stat().st_size > 10 * MOST_BYTES:
            raise ValueError(f"it is over the limit of {MOST_BYTES:,} bytes")
        fields = parse(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read as a card: {error}.") from None
    if not isinstance(fields, dict):
        raise InputError(f'{path} must hold one object, such as {{"license": "CC BY 4.0"}}.')
    if not fields:
        raise InputError(f"{path} is empty. Give it a description, license, credits or scores.")
    return fields
