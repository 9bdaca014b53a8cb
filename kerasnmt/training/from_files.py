"""`train`: from files of sentence pairs to a run folder."""

import contextlib
import logging
import math
import os
import platform
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kerasnmt.config import Config
from kerasnmt.corpus import Corpus
from kerasnmt.errors import InputError, argument
from kerasnmt.loading import locate_keras
from kerasnmt.training.cluster import joined
from kerasnmt.training.run_data import RunData
from kerasnmt.training.run_folder import RunFolder
from kerasnmt.training.settings import Choices, fine_tuning_config, fresh_config, resumed_config

if TYPE_CHECKING:
    from kerasnmt.model import Seq2Seq

log = logging.getLogger(__name__)

Data = Corpus | str | Path | Sequence[str | Path]


def train(
    data: Data | None = None,
    *,
    out: str | Path,
    source: str | None = None,
    target: str | None = None,
    valid: Data | None = None,
    test: int | None = None,
    synthetic: Data | None = None,
    human_share: float | None = None,
    epochs: int | None = None,
    minutes: float | None = None,
    preset: str | None = None,
    config: Config | Mapping[str, Any] | str | Path | None = None,
    seed: int | None = None,
    resume: bool = False,
    init: str | Path | None = None,
    specialize: bool = False,
    callbacks: Sequence[Any] = (),
    columns: str | None = None,
    encoding: str = "utf-8",
    chinese_script: str | None = None,
) -> Path:
    """Do all that `kerasnmt train` does, and return the path of the best model.

    `data`, `valid` and `synthetic` are corpora, or what `Corpus.read` takes. `synthetic` pairs
    are a machine's; those of `data` are repeated to make up about `human_share` of an epoch.
    `test` is a number of pairs to set aside, and to score at the end.

    `init` is a model to fine-tune. It keeps what it knew, unless `specialize` is true. `callbacks`
    are Keras's; they come after validation, so their logs have `val_bleu`.

    `config` changes the preset: it is a file, or a mapping such as `{"model": {"dropout": 0.3}}`;
    a `Config` replaces the preset. Progress goes to the logger "kerasnmt", at level INFO.
    """
    _check_arguments(data or synthetic, minutes, test, human_share)
    deadline = time.monotonic() + 60 * (minutes or math.inf)
    options = {"epochs": epochs, "seed": seed, "specialize": specialize or None}
    given = {name: value for name, value in options.items() if value is not None}
    choices = Choices(preset or "default", config or {}, given)
    if specialize and init is None and not resume:
        raise InputError(f"{argument('specialize', True)} needs a model: give {argument('init')}.")
    parent_path = None if init is None else locate_keras(init)
    folder = RunFolder(Path(out), preset)

    def read(what: Data | None, **options: Any) -> Corpus | None:
        nonlocal source, target
        if what and not isinstance(what, Corpus):
            if not (source and target):
                raise InputError("To read files, train needs the source and target language codes.")
            options |= {"source": source, "target": target, "chinese_script": chinese_script}
            what = Corpus.read(what, **options)
        if isinstance(what, Corpus) and not (source and target):
            source, target = what.source, what.target
        return what if isinstance(what, Corpus) else None

    with joined() as cluster, contextlib.ExitStack() as stack:
        folder.check(resume, bool(test))
        if started := folder.started():
            settings = resumed_config(choices, started)
        else:  # with a parent, the config has to wait for Keras
            settings = Config.preset(choices.preset) if parent_path else fresh_config(choices)
        layout = {"columns": columns, "encoding": encoding}
        human = read(data, **layout)
        machine = read(synthetic)  # as `distill` writes them: in UTF-8, with a header
        pairs = RunData.divide(
            human, machine, read(valid, clean=False, **layout), test, human_share
        )
        del human, machine  # a mixture is a copy
        if not (started or parent_path):
            settings = fresh_config(choices, pairs.training)
        if cluster.first:
            stack.enter_context(folder.locked())
            folder.check(resume, bool(test))  # another process may have finished meanwhile

        _prefer_onednn()
        # Keras is imported only now, so that a mistake is reported at once.
        from kerasnmt.training import devices, final_test, fit_loop

        devices.share_cores()
        parent = _parent(parent_path, pairs.training) if parent_path else None
        if parent and not started:
            if _languages(parent.vocabulary.profile) != _languages(pairs.training):
                choices = Choices(choices.preset, choices.config, given | {"specialize": True})
            settings = fine_tuning_config(choices, parent)
        fit_loop.fit(pairs, settings, folder, parent, deadline, cluster, callbacks)
        if pairs.test and cluster.first:
            final_test.score(pairs.test, folder)
        cluster.gather()
    return folder.best


def _check_arguments(
    pairs: Data | None, minutes: float | None, test: int | None, human_share: float | None
) -> None:
    if not pairs:
        raise InputError(
            f"Name at least one file of sentence pairs, or give {argument('synthetic')}."
        )
    if not isinstance(test, int | None):
        raise InputError(f"{argument('test')} is a number of pairs, such as 1000, not {test}.")
    for name, value in (("minutes", minutes), ("test", test)):
        if value is not None and not value > 0:
            raise InputError(f"{argument(name)} must be more than 0, not {value}.")
    if human_share is not None and not 0 <= human_share < 1:
        raise InputError(
            f"{argument('human_share')} must be at least 0 and less than 1, not {human_share}."
        )


def _parent(path: Path, corpus: Corpus) -> "Seq2Seq":
    from kerasnmt.saving import load_model

    parent = load_model(path)
    profile = parent.vocabulary.profile
    if _languages(profile) != _languages(corpus):
        log.warning(
            f"{path} translates {profile.source} to {profile.target}, and is being tuned for "
            f"{corpus.source} to {corpus.target}."
        )
    if parent.exported_as and (parent.exported_as.glossary or parent.exported_as.memory):
        log.warning(
            f"{path} holds a glossary or stored sentences, which are not part of its model. "
            "Give them again when you export the tuned model."
        )
    return parent


def _languages(of: Any) -> tuple[str, str]:
    return of.source, of.target


def _prefer_onednn() -> None:
    """TensorFlow turns oneDNN on only with AVX-512, but it saves a fifth of the time without.

    Once TensorFlow is imported, the setting would change only the processes started later.
    """
    if (sys.platform, platform.machine()) == (
        "linux",
        "x86_64",
    ) and "tensorflow" not in sys.modules:
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
