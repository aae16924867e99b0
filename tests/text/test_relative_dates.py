from datetime import date

import pytest

from recall.text.relative_dates import find_relative_period

WEDNESDAY = date(2024, 3, 13)


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("Yesterday's call", "03-12", "03-12"),
        ("last week", "03-04", "03-10"),
        ("上周的会议", "03-04", "03-10"),
        ("this month", "03-01", "03-31"),
        ("지난달에", "02-01", "02-29"),
        ("two weeks ago", "02-25", "03-02"),
        ("a couple of days ago", "03-11", "03-11"),
        ("3일 전에", "03-10", "03-10"),
        ("in the past week", "03-06", "03-13"),
        ("the last 10 days", "03-03", "03-13"),
        ("last Wednesday", "03-06", "03-06"),
        ("last weekend", "03-09", "03-10"),
    ],
)
def test_relative_times(text, start, end):
    period = find_relative_period(text, WEDNESDAY)
    assert (str(period.start), str(period.end)) == (f"2024-{start}", f"2024-{end}")


def test_text_without_one():
    assert find_relative_period("the last commit of this project", WEDNESDAY) is None
