"""What a text costs an agent. Hosts' tokenizers differ, so this errs on the high side."""

import re

_TOKEN = re.compile(r"[A-Za-z]{1,7}|\d{1,3}|[\u0370-\u052f]{1,2}|\n|\S")
_CHARACTERS = 4  # the usual rule of thumb, as a floor


def tokens(text: str) -> int:
    return max(len(_TOKEN.findall(text)), -(-len(text) // _CHARACTERS))
