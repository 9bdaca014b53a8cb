"""The order of the tests, their division among processes, and the model that several files use."""

import gc
import os
import sys

import pytest

# The slowest come first, so that no process is left with one of them at the end.
# Files of one group run in one process, since they share trained models and exports.
SLOW_GROUPS = {
    "default": ["test_default_network.py", "export/test_tflite.py", "export/test_verification.py"],
    "family": ["test_family.py"],
    "cluster": ["training/test_cluster.py"],
    "resuming": ["training/test_resuming.py"],
    "stored": ["export/test_stored_model.py"],
    "devices": ["training/test_devices.py"],
    "model": ["test_model.py"],
    "serving": ["export/test_saved_model.py"],
}

# Tracing makes millions of objects that stay, and each collection walks them all.
gc.set_threshold(100_000)
# JAX would spend far longer on optimising a tiny model's step than on running it.
os.environ.setdefault("JAX_DISABLE_MOST_OPTIMIZATIONS", "1")


@pytest.fixture(scope="session", autouse=True)
def quick_tracing():
    """TensorFlow records the Python stack for each op that it traces, and pytest's is deep."""
    with pytest.MonkeyPatch.context() as patch:
        if stacks := sys.modules.get("tensorflow.python.util.tf_stack"):
            empty = stacks.extract_stack(stacklevel=1000)
            patch.setattr(stacks, "extract_stack", lambda stacklevel=1: empty)
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    groups = {file: group for group, files in SLOW_GROUPS.items() for file in files}
    places = {file: place for place, file in enumerate(groups)}

    def file_of(item):
        return item.path.relative_to(config.rootpath / "tests").as_posix()

    items.sort(key=lambda item: places.get(file_of(item), len(places)))
    if config.pluginmanager.hasplugin("xdist"):
        for item in items:
            item.add_marker(pytest.mark.xdist_group(groups.get(file_of(item), item.path.stem)))


@pytest.fixture(scope="session")
def default_model():
    """Today's default network, with a pointer, a shortlist and a calibration."""
    from tests import dictionary

    return dictionary.trained()


@pytest.fixture(scope="session")
def default_files(default_model, tmp_path_factory):
    """Its int8 and float32 exports, with every signature."""
    from tests.exports import int8_and_float32

    return int8_and_float32(default_model, tmp_path_factory.mktemp("default"), n_best=3)
