"""Finding secrets, by their issuers' formats or by what they are assigned to.

Randomness alone is no evidence, so hashes and UUIDs stay unless something calls them a secret.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

_KEY_BLOCK = (
    r"-----BEGIN[ A-Z0-9]{0,30} PRIVATE KEY(?: BLOCK)?-----"
    r"(?P<secret>(?:(?!-----)[\s\S]){40,20000}+(?=-----END)|(?:(?:[\s>]|\\n)++[\w+/=]{16,}+)++)"
)
_ISSUED = {
    "sk-": r"(?=[\w-]*[0-9A-Z])(?:(?:ant|proj|svcacct|admin|or)-[\w-]{16,}|[A-Za-z0-9]{20,}[\w-]*)",
    **dict.fromkeys(("AKIA", "ASIA"), r"[A-Z0-9]{16}\b"),
    **dict.fromkeys(
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "hf_", "npm_", "gsk_", "xai-", "pplx-"),
        r"[A-Za-z0-9]{20,}",
    ),
    **dict.fromkeys(
        ("github_pat_", "glpat-", "AIza", "ya29.", "GOCSPX-", "pypi-AgE"), r"[\w-]{20,}"
    ),
    **dict.fromkeys(("xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"), r"\d[\w-]{10,}"),
    **dict.fromkeys(
        ("sk_live_", "sk_test_", "rk_live_", "whsec_", "shpat_", "dop_v1_"), r"[A-Za-z0-9]{16,}"
    ),
    **dict.fromkeys(("lin_api_", "dckr_pat_", "hvs.", "AGE-SECRET-KEY-"), r"[\w-]{24,}"),
    "SG.": r"[\w-]{16,}\.[\w-]{16,}",
    "eyJ": r"[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}",
}
_QUOTED_OR_BARE = (
    r"""(?:\\?(?P<quote>["'`])|\*\*)?(?P<secret>(?(quote)[^\n"'`\\]{4,500}+|[^\s"'`\\]{4,500}+))"""
)
_ASSIGNED = (
    r"""[\\"'`*\]]{0,3}(?:: ?(?:str|string|String))?[ \t]*"""
    r"(?P<how>:=|=>|::(?= )|[=:：]|\bis\b:?)\**[ \t]*"
)
_PASSWORD = r"(?:pass(?:word|wd|phrase|wort)|(?<=_)pass|pwd|비밀번호|密码|パスワード)"
_KEY = (
    r"(?:secret(?:[_ -]?(?:access[_ -]?)?key(?:_base)?)?|token"
    r"|(?:api|access|account|private|auth|signing|encryption)[_ -]?key)"
)
_STAND_IN = re.compile(
    r"^[$<{\[(%&*]|^[\W_]*$|(.)\1{5}|\.\.\.|…|redacted|your|placeholder|path/to"
    r"|^(?:none|null|nil|true|false|str|string|text|bytes|required|optional|undefined|empty)$",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"[A-Za-z_][\w.:]*[(\[<].*|[A-Za-z_]\w*(?:(?:\.|::|->)[A-Za-z_]\w*)+|[A-Za-z]*_[A-Za-z_]+"
)
_SECRET_WORDS = re.compile(
    r"(?i)[\W_]*(?:[a-z]+[_-]?)?(?:pass(?:word|wd|phrase)?|pwd|secret|token)s?[\W_]*"
)


def _is_literal(found: re.Match[str]) -> bool:
    return not _STAND_IN.search(found["secret"])


def _is_password(found: re.Match[str]) -> bool:
    value = _value(found)
    if _STAND_IN.search(value) or _SECRET_WORDS.fullmatch(value) or not value.isascii():
        return False
    if found["quote"]:  # but not the gap between two strings, as in "Password: ", "next"
        return value == value.strip() and not value.startswith((",", ")", "+"))
    if _CODE.fullmatch(value):
        return False
    if not value.replace("-", "").isalpha():
        return True
    # A plain word is a password only where nothing else on its line could make it prose or code.
    rest = found.string[found.end("secret") : found.end("secret") + 200].partition("\n")[0]
    alone = value == found["secret"] and not rest.strip() and found["how"] != "is"
    return alone and len(value) >= 6 and " = " not in found[0]


def _is_key(found: re.Match[str]) -> bool:
    value = _value(found)
    if (
        len(value) < 12
        or _STAND_IN.search(value)
        or not re.fullmatch(r"[\w.+/=~!@#$%^&*:-]+", value, re.ASCII)
    ):
        return False
    if (not found["quote"] and _CODE.fullmatch(value)) or "://" in value:
        return False
    if value.startswith("0x") and found[0].lower().startswith("token"):
        return False  # the address of a token
    has_digits, mixed_case = re.search(r"\d", value), re.search(r"(?:[a-z][A-Z].*){4}", value)
    if not has_digits and re.search("(?i)key|secret|token", value):
        return False  # the name of one
    return bool(
        has_digits or mixed_case or (found["quote"] and not found[0].lower().startswith("token"))
    )


@dataclass(frozen=True)
class _Rule:
    kind: str
    cues: tuple[str, ...]  # lower-case; a text without any is spared the pattern
    pattern: str
    holds: Callable[[re.Match[str]], bool] = _is_literal


_RULES = [
    _Rule("private key", ("private key",), _KEY_BLOCK, lambda _: True),
    _Rule(
        "password in a URL",
        ("@",),
        r"://[^\s/:@]{0,100}:(?P<secret>[^\s/]{3,200})@[\w\[]",
        lambda it: _is_literal(it) and not _SECRET_WORDS.fullmatch(it["secret"]),
    ),
    _Rule(
        "webhook",
        ("hooks",),
        r"(?:hooks\.slack\.com/services|/api/webhooks)/(?P<secret>[\w/-]{30,})",
    ),
    _Rule(
        "authorization",
        ("bearer ", "basic "),
        r"(?:[Bb]earer|: Basic) (?P<secret>(?=[\w.~+/=-]*(?:[\d=]|[a-z][A-Z]))[\w.~+/=-]{16,})",
    ),
    _Rule(
        "password",
        (" -u ", " --user "),
        r"curl .{0,300}? (?:-u|--user) ['\"]?[\w.@-]+:(?P<secret>[^\s'\"]{4,})",
    ),
    _Rule("password", ("--password ",), r"--password (?P<secret>(?=\S*\d)[^\s'\"`]{4,})"),
    _Rule(
        "password",
        ("pass", "pwd", "비밀번호", "密码", "パスワード"),
        f"(?i){_PASSWORD}{_ASSIGNED}{_QUOTED_OR_BARE}",
        _is_password,
    ),
    _Rule(
        "key or token",
        ("secret", "token", "key"),
        f"(?i){_KEY}{_ASSIGNED}{_QUOTED_OR_BARE}",
        _is_key,
    ),
]


def find(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each secret. They may overlap."""
    for prefix, rest in _ISSUED.items():
        if prefix in text:
            for found in re.finditer(re.escape(prefix) + rest, text, re.ASCII):
                # Not the end of a word, as in "task-list", unless the word is an escaped "\n".
                if not re.search(
                    r"(?<!\\)[A-Za-z0-9]\Z", text[max(0, found.start() - 2) : found.start()]
                ):
                    yield *found.span(), "key or token"
    lower = text.lower()
    for rule in _RULES:
        if any(cue in lower for cue in rule.cues):
            for found in filter(rule.holds, re.finditer(rule.pattern, text)):
                yield found.start("secret"), found.start("secret") + len(_value(found)), rule.kind


def _value(found: re.Match[str]) -> str:
    """Without the punctuation of the sentence or the code around it."""
    secret = found["secret"]
    return secret if found.groupdict().get("quote") else secret.rstrip(".,;)}]*")
