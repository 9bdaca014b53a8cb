"""Models on the Hugging Face Hub, which are named as hf://USER/REPO/FILE."""

import os
import re
from pathlib import Path

from kerasnmt import extras
from kerasnmt.errors import InputError

# `pathlib.Path` turns the two slashes into one, which on Windows is a backslash.
_SCHEME = re.compile(r"hf:[/\\]+", re.IGNORECASE)
_FILE = re.compile(
    r"(?P<repo_id>[^/@]+/[^/@]+)(?:@(?P<revision>[^/]+))?/(?P<filename>.+\.(?:tflite|keras))",
    re.IGNORECASE,
)


def is_address(model: str | os.PathLike[str]) -> bool:
    return bool(_SCHEME.match(os.fspath(model)))


def download(model: str | os.PathLike[str]) -> Path:
    """The file in the Hub's cache. It is fetched only if the Hub has a newer one."""
    place = _SCHEME.sub("", os.fspath(model), count=1).replace("\\", "/")
    if not (parts := _FILE.fullmatch(place)):
        raise InputError(
            f"hf://{place} names no model file. Write hf://USER/REPO/FILE, where FILE ends in "
            ".tflite or .keras."
        )
    extras.require("hub", "huggingface_hub")
    from huggingface_hub import errors, hf_hub_download

    repository, revision, file = parts.groups()
    try:
        return Path(hf_hub_download(repository, file, revision=revision))
    except errors.GatedRepoError:
        reason = "Accept the terms on the repository's page, and run: hf auth login"
    except errors.RepositoryNotFoundError:
        reason = f"There is no repository {repository}. If it is private, run: hf auth login"
    except errors.RevisionNotFoundError:
        reason = f"{repository} has no branch, tag or commit {revision}."
    except errors.LocalEntryNotFoundError:
        reason = "The Hub cannot be reached, and the file is not in the cache."
    except errors.EntryNotFoundError:
        reason = f"{repository} has no file {file}."
    except Exception as error:  # the library and its HTTP client each have their own
        reason = " ".join(str(error).split())[:300] or type(error).__name__
    raise InputError(f"hf://{place} cannot be downloaded. {reason}")
