"""Every setting and its default, the presets, and the reading of config files."""

import dataclasses
import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from kerasnmt.errors import InputError

Share = Annotated[float, Field(ge=0, lt=1)]
_settings = pydantic.dataclasses.dataclass(
    frozen=True, kw_only=True, config=pydantic.ConfigDict(extra="forbid", allow_inf_nan=False)
)


@_settings
class TextConfig:
    """How text becomes pieces. A vocabulary, and so every model and export, remembers it."""

    units: Literal["pieces", "characters"] = "pieces"
    vocabulary_size: Annotated[int, Field(gt=0, le=32000)] | None = None  # None: follow the corpus
    protect_spans: bool = True
    sentences: bool = True
