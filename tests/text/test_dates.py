from datetime import date

import pytest

from recall.text.dates import Period, find_day, find_period


@pytest.mark.parametrize(
    "written",
    [
        *("2024-05-18", "2024_05_18", "2024/5/18", "2024.05.18", "20240518", "202405181230 idea"),
        *("18.05.2024", "18/05/2024", "5/18/2024", "May 18, 2024", "[[May 18th, 2024]]"),
        *("18 MAY 2024", "18-May-2024", "2024-May-18", "2024年5月18日", "2024년 5월 18일"),
        "Standup 2024-05-18 Saturday",
    ],
)
def test_spellings_of_one_day(written):
    assert find_day(written) == "2024-05-18"


def test_a_timestamp_keeps_its_time():
    assert find_day("2024-05-18 09:30") == "2024-05-18T09:30:00"


@pytest.mark.parametrize(
    "text", ["eip-2024", "2021-roadmap", "may I", "3.12.1", "May 2024", "May 18"]
)
def test_text_that_names_no_single_day(text):
    assert find_day(text) is None


@pytest.mark.parametrize(
    ("text", "cause"), [("01/02/2024", "day first"), ("2024-13-01", "calendar")]
)
def test_an_unsure_date_is_not_guessed(text, cause):
    with pytest.raises(ValueError, match=cause):
        find_day(text)


def test_months_and_years():
    assert find_period("2024-02") == Period(date(2024, 2, 1), date(2024, 2, 29))
    assert find_period("2023") == Period(date(2023, 1, 1), date(2023, 12, 31))
    for text in ("what did I do in March?", "3월에 한 일", "3月の予定"):
        period = find_period(text)
        assert (period.start.month, period.end.day, period.yearly) == (3, 31, True)
