import re

import pytest

from kerasnmt.demo import dates, run_demo


def test_dates_are_distinct_days_written_rightly():
    pairs = dates.pairs(30000)
    assert len({chinese.partition("星期")[0] for _, chinese in pairs}) == 30000
    endings = {
        r"Dec\w* 21st": "年十二月二十一日",
        r"the 12th of Oct": "年十月十二日",
        r"^Sun\w* 30 Jan": "年一月三十日星期日",
        r"^2 Mar": "年三月二日",
    }
    for pattern, ending in endings.items():
        assert {zh[4:] for en, zh in pairs if re.search(pattern, en)} == {ending}
    assert {zh[:4] for en, zh in pairs if en.endswith("2019")} == {"二〇一九"}


@pytest.mark.exhaustive
def test_the_demo_learns_its_task(tmp_path):
    results = run_demo(tmp_path)
    assert sum(ours == answer for _, ours, answer in results) >= 0.97 * len(results)
