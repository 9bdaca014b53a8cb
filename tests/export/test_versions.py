import pytest

from kerasnmt.errors import InputError
from kerasnmt.export.versions import next_version


def test_the_first_version_is_one_and_nothing_is_made(tmp_path):
    assert next_version(tmp_path / "new") == tmp_path / "new" / "1"
    assert not (tmp_path / "new").exists()


def test_versions_are_compared_as_numbers_and_other_names_ignored(tmp_path):
    for name in ["9", "0010", ".99.tmp", "v50", "²", "９９"]:
        (tmp_path / name).mkdir()
    assert next_version(tmp_path) == tmp_path / "11"


def test_a_file_or_a_saved_model_cannot_hold_versions(tmp_path):
    (tmp_path / "saved_model.pb").touch()
    with pytest.raises(InputError, match="itself a SavedModel"):
        next_version(tmp_path)
    with pytest.raises(InputError, match="Name a folder"):
        next_version(tmp_path / "saved_model.pb")
