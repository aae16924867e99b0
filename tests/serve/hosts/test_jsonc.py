import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall.serve.hosts import jsonc

WORDS = st.sampled_from(["a", "b", "c", "// no comment", "/* nor this */", ",}", '"\\', "é\u2028"])
VALUES = st.recursive(
    st.none() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)
GAPS = st.sampled_from(["", " ", "\n  ", "\r\n\t", ' // remark, "}\n', " /* remark ,] */ "])


def scattered(value, draw):
    """Its text, with comments and trailing commas wherever they may stand."""
    if isinstance(value, dict):
        parts = [f"{json.dumps(key)}: {json.dumps(it)}{draw(GAPS)}" for key, it in value.items()]
    else:
        parts = [f"{json.dumps(it)}{draw(GAPS)}" for it in value]
    body = ",".join(draw(GAPS) + part for part in parts)
    body += draw(st.sampled_from(["", ","])) * bool(parts) + draw(GAPS)
    return f"{{{body}}}" if isinstance(value, dict) else f"[{body}]"


def remarks(text):
    return re.findall("(?://|/\\*) remark.{4}", text)


@given(st.dictionaries(WORDS, VALUES, max_size=4) | st.lists(VALUES, max_size=4), VALUES, st.data())
def test_an_edit_means_what_it_does_to_the_value_and_keeps_every_comment(held, new, data):
    text = f'// top\n{{"outer": {scattered(held, data.draw)}}}'
    key = data.draw(WORDS if isinstance(held, dict) else st.integers(0, len(held)))
    held = {**held, key: new} if isinstance(held, dict) else [*held[:key], new, *held[key + 1 :]]
    edited = jsonc.put(text, ["outer", key], new)
    assert jsonc.loads(edited) == {"outer": held}
    while held:
        key = data.draw(st.sampled_from([*held] if isinstance(held, dict) else range(len(held))))
        del held[key]
        edited = jsonc.drop(edited, ["outer", key])
        assert jsonc.loads(edited) == {"outer": held}
    assert remarks(edited) == remarks(text)


@pytest.mark.parametrize("text", ['{"a": 1', "{,}", '{"a": 1,,}', "{'a': 1}", "{} /* open", "{}{}"])
def test_it_takes_nothing_that_hosts_would_not(text):
    with pytest.raises(json.JSONDecodeError):
        jsonc.loads(text)
