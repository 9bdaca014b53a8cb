import numpy as np
import pytest

from kerasnmt.engines.protocol import Alignment, Candidate
from kerasnmt.info import Status
from kerasnmt.training.calibration import _in_reference


@pytest.mark.parametrize(
    ("text", "ends", "reference", "by_word", "right"),
    [
        ("an old man.", [2, 6, 10, 11], "The old man.", True, [0, 1, 1, 1]),
        ("A Dogs", [1, 5, 6], "a dog", True, [1, 0, 0]),
        ("我爱猫", [3, 6, 9], "我爱狗", False, [1, 1, 0]),
    ],
)
def test_a_piece_is_right_if_the_reference_has_its_whole_word(
    text, ends, reference, by_word, right
):
    found = Candidate(text, 0.0, Status.COMPLETE, Alignment(None, None, np.array(ends)))
    assert _in_reference(found, reference, by_word).tolist() == right
