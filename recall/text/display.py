"""Texts and times, as a person is shown them."""

from datetime import datetime


def shortened(text: str, width: int) -> str:
    """On one line. It is cut at a space if one is near, since some scripts have none."""
    text = " ".join(text.split())
    if len(text) <= width:
        return text
    space = text.rfind(" ", width * 3 // 4, width)
    return text[: space if space > 0 else width - 1] + "…"


def local_time(moment: str | None) -> str:
    """To the minute. Empty for a time that is missing or out of range."""
    try:
        return f"{datetime.fromisoformat(moment or '').astimezone():%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError, OSError):
        return ""
