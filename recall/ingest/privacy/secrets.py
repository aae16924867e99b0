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
    "sk-": r"(?=[\w-]{0,60}[0-9A-Z])"
    r"(?:(?:ant|proj|svcacct|admin|or)-[\w-]{16,}|[A-Za-z0-9]{20,}[\w-]*)",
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
    "eyJ": r"[\w-]{8,500}+\.[\w-]{8,}+\.[\w-]{8,}",
}
# A value in quotes, or up to the next space. Its quotes may be escaped, as in JSON within JSON.
_VALUE = (
    r"""(?:\\?(?P<quote>["'`])|\*\*)?(?P<secret>(?(quote)(?:(?!\\?(?P=quote)).){4,500}+"""
    r"""|(?:[^\s"'`\\]|(?<=\w)["'](?=\w)){4,500}+))"""
)
_CLOSING = r"""[\\"'`*\]]{0,3}"""
_ASSIGNED = (
    rf"{_CLOSING}(?:: ?(?:str|string)| (?:for|of|to) [\w .'-]{{1,40}}?)?[ \t]*"
    r"(?P<how>:=|=>|::(?= )|[=:：]|\bis\b:?)\**[ \t]*(?:\n+```\w*\n)?"
)
# getenv("NAME", "value"), PASSWORD 'value', <name>value, and name and value on two lines.
_BESIDE = r"""(?P<how>(?<=[A-Z])["'], ?(?=["'])| (?=')|>(?=[^<\s]+</)|["']?\n[ \t]+value: )"""
_PASSWORD = (
    r"(?:pass(?:word|wd|phrase|wort)|(?<=_)pass|\bp(?:ass|w)(?=[:=])|pwd|비밀번호|密码|パスワード)"
)
_KEY = (
    r"(?:secret(?:[_ -]?(?:access[_ -]?)?key(?:_base)?)?|token|session_?id(?==)"
    r"|(?:api|access|account|private|auth|signing|encryption)[_ -]?key)"
)
_PASSWORD_CUES = ("pass", "pw", "비밀번호", "密码", "パスワード")
_KEY_CUES = ("secret", "token", "key", "session")
_STAND_IN = re.compile(
    r"^(?:[<{\[(]|%[(s]|%\w+%|\$[{(]|[$&*]+[A-Za-z_]+$|\$(?-i:[A-Z_\d]+)$)|^[\W_]*$|(.)\1{5}|\.\.\.|…"
    r"|redacted|(?<![a-z\d])your|placeholder|path/to"
    r"|^(?:none|null|nil|true|false|str|string|text|bytes|required|optional|undefined|empty)$",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"[A-Za-z_][\w.:]*[(\[<](?!\w*[)\]>]\w).*"  # a call or an index
    r"|[a-z_]\w*(?:(?:\.|::|->)[A-Za-z_]\w*)+|[A-Za-z]+(?:(?:\.|::)[A-Za-z_]+)+|[A-Za-z]*_[A-Za-z_]+"
)
_SECRET_WORDS = re.compile(
    r"(?i)[\W_]*(?:[a-z]+[_-]?)?(?:pass(?:word|wd|phrase)?|pwd?|secret|token)s?[\W_]*"
)
_TABLE = re.compile(
    r"(?im)^(\|(?:[^|\n]*\|)*?) *(?:password|secret|token|api key) *\|.*\n\|[ :|-]+((?:\n\|.*)+)"
)


def _is_literal(found: re.Match[str]) -> bool:
    return not (_STAND_IN.search(found["secret"]) or _SECRET_WORDS.fullmatch(found["secret"]))


def _is_password(found: re.Match[str]) -> bool:
    value = _value(found)
    if not _is_literal(found) or not re.search("[A-Za-z0-9]", value) or _STAND_IN.search(value):
        return False
    if found["quote"]:  # but not the gap between two strings, as in "Password: ", "next"
        return value == value.strip() and not value.startswith((",", ")", "+"))
    if _CODE.fullmatch(value) or (not value.isascii() and not re.search(r"\d", value)):
        return False
    if not value.replace("-", "").isalpha():
        return True
    # A plain word is a password only where nothing else on its line could make it prose or code.
    text, start, end = found.string, found.start(), found.end("secret")
    alone = value == found["secret"] and not text[end : end + 200].partition("\n")[0].strip()
    before = text[max(0, start - 80) : start].rpartition("\n")[2]
    in_code = " = " in found[0] and before.startswith((" ", "\t"))
    is_named = found[0].lower().startswith(("passw", "passp")) or found["how"] == "="
    return alone and is_named and len(value) >= 6 and found["how"] != "is" and not in_code


def _is_key(found: re.Match[str]) -> bool:
    value, of_token = _value(found), found[0].lower().startswith("token")
    if (
        len(value) < 12
        or _STAND_IN.search(value)
        or not re.fullmatch(r"[\w.+/=~!@#$%^&*:-]+", value, re.ASCII)
    ):
        return False
    if (not found["quote"] and _CODE.fullmatch(value)) or "://" in value:
        return False
    if re.search(r"\d", value):
        return not (of_token and value.startswith("0x"))  # the address of a token
    if re.search("(?i)key|secret|token", value):
        return False  # the name of one
    return bool(re.search(r"(?:[a-z][A-Z].*?){4}", value) or (found["quote"] and not of_token))


@dataclass(frozen=True)
class _Rule:
    kind: str
    cues: tuple[str, ...]  # lower-case; a text without any is spared the pattern
    pattern: str
    holds: Callable[[re.Match[str]], bool] = _is_literal


_BARE = r"""["']?(?P<secret>[^\s"'`]{4,200})"""
_WITH_DIGIT = r"(?=\S{0,200}\d)"
_RULES = [
    _Rule("private key", ("private key",), _KEY_BLOCK, lambda _: True),
    _Rule("password in a URL", ("@",), r"://[^\s/:@]{0,100}:(?P<secret>[^\s/]{3,200})@[\w\[]"),
    _Rule("webhook", ("hooks",), r"(?:slack\.com/services|/api/webhooks)/(?P<secret>[\w/-]{30,})"),
    _Rule("key or token", (":aa",), r":(?<=\d{8}:)(?P<secret>AA[\w-]{30,})"),  # a Telegram bot's
    _Rule(
        "authorization",
        ("bearer ", "basic "),
        r"(?:[Bb]earer|: Basic) (?P<secret>(?=\S{0,200}(?:[\d=]|[a-z][A-Z]))[\w.~+/=-]{16,})",
    ),
    _Rule(
        "password", ("curl ",), rf"""curl (?:.{{0,300}}? )??(?:-u|--user) ["']?[\w.@-]+:{_BARE}"""
    ),
    _Rule(
        "password", ("mysql", "sshpass"), rf"(?:mysql\w* (?:.{{0,200}}? )??-p|sshpass -p ?){_BARE}"
    ),
    _Rule("password", ("password ",), rf"(?:--|login \S{{1,80}}\s+)password {_WITH_DIGIT}{_BARE}"),
    _Rule(
        "password", ("login:", "credentials:"), rf"(?i)(?:login|credentials): \S{{1,80}} ?/ {_BARE}"
    ),
    _Rule("password", ("auth=(",), rf"""auth=\(["'][^"']{{1,80}}["'], ?(?=["']){_BARE}"""),
    *(
        _Rule(
            kind,
            cues,
            f"(?i:{name}{_ASSIGNED}){_VALUE}" if assigned else f"(?i:{name}){_BESIDE}{_VALUE}",
            holds,
        )
        for kind, cues, name, holds in [
            ("password", _PASSWORD_CUES, _PASSWORD, _is_password),
            ("key or token", _KEY_CUES, _KEY, _is_key),
        ]
        for assigned in (True, False)
    ),
]


def find(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each secret. They may overlap."""
    for prefix, rest in _ISSUED.items():
        if prefix in text:
            # Not the end of a word, as in "task-list", unless the word is an escaped "\n".
            start = r"{0}(?:(?<![A-Za-z0-9]{0})|(?<=\\[nrt]{0}))".format(re.escape(prefix))
            yield from (
                (*it.span(), "key or token") for it in re.finditer(start + rest, text, re.ASCII)
            )
    lower = text.lower()
    for rule in _RULES:
        if any(cue in lower for cue in rule.cues):
            for found in filter(rule.holds, re.finditer(rule.pattern, text)):
                yield found.start("secret"), found.start("secret") + len(_value(found)), rule.kind
    if "|" in text:
        yield from _in_tables(text)


def _in_tables(text: str) -> Iterator[tuple[int, int, str]]:
    """The cells of a Markdown table's column of passwords. A bare word there is a description."""
    for table in _TABLE.finditer(text):
        cell = re.compile(
            rf"(?m)^\|(?:[^|\n]*\|){{{table[1].count('|') - 1}}}"
            r"[ `]*(?P<secret>[^|\s`]{6,})[ `]*(?:\||$)"
        )
        for found in filter(_is_literal, cell.finditer(text, *table.span(2))):
            if not found["secret"].replace("_", "").isalpha():
                yield *found.span("secret"), "password in a table"


def _value(found: re.Match[str]) -> str:
    """Without the punctuation of the sentence or the code around it."""
    secret = found["secret"]
    return secret if found.groupdict().get("quote") else secret.partition("</")[0].rstrip(".,;)}]*")
