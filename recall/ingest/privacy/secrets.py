"""Finding secrets, by their issuers' formats or by what they are assigned to.

Randomness alone is no evidence, so hashes and UUIDs stay unless something calls them a secret.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from recall.ingest.privacy import named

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
_TABLE = re.compile(
    r"(?im)^(\|(?:[^|\n]*\|)*?) *(?:password|secret|token|api key) *\|.*\n\|[ :|-]+((?:\n\|.*)+)"
)


@dataclass(frozen=True)
class _Rule:
    kind: str
    cues: tuple[str, ...]  # lower-case; a text without any is spared the pattern
    pattern: str
    holds: Callable[[re.Match[str]], bool] = named.is_literal
    opens_with_cue: bool = False  # so it is tried only there, which is many times quicker

    def matches(self, text: str, lower: str) -> Iterator[re.Match[str]]:
        cues, end = [cue for cue in self.cues if cue in lower], 0
        if not cues:
            return
        pattern = re.compile(self.pattern)
        if not self.opens_with_cue:
            yield from pattern.finditer(text)
            return
        for start in sorted(it.start() for cue in cues for it in re.finditer(cue, lower)):
            if start >= end and (found := pattern.match(text, start)):
                end = found.end()
                yield found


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
    _Rule(
        "password",
        ("identified ", "securestring ", "setpassword(", "withpassword(", "set_password("),
        r"(?i:identified (?:with \w+ )?by |-securestring (?:-string )?|(?:set_?|with)password\()"
        r"""["'](?P<secret>[^"'\n]{4,200})["']""",
    ),
    _Rule("password", ("requirepass ",), rf"(?m)^[ \t]*requirepass {_BARE}"),
    _Rule("authorization", ('"auth"',), r'"auth": ?"(?P<secret>[A-Za-z0-9+/]{16,}=*)"'),
    _Rule(
        "signature in a URL",
        ("sig=", "signature="),
        r"[?&;](?i:sig|(?:x-\w{1,8}-)?signature)=(?P<secret>[\w%+/=-]{32,})",
    ),
    _Rule(
        "recovery phrase",
        ("phrase", "mnemonic"),
        rf"""(?i:(?:seed|recovery)[_ ]phrase|mnemonic){named.ASSIGNED}["'`]?"""
        r"""(?P<secret>[a-z]{3,8}(?: [a-z]{3,8}){11,23})(?=["'`.]|[ \t]*(?:\n|\Z))""",
    ),
    # After nothing but a space, only a long run of letters and digits is evidence enough.
    _Rule(
        "key or token",
        named.KEY_CUES,
        rf"(?i:{named.KEY})(?P<quote>) "
        r"(?P<secret>(?=[A-Za-z+/]*\d)[A-Za-z0-9+/]{32,}+=*)(?![\w.-])",
        named.is_key,
        opens_with_cue=True,
    ),
    *(
        _Rule(
            kind,
            cues,
            f"(?i:{name}{named.ASSIGNED}){named.VALUE}"
            if assigned
            else f"(?i:{name}){named.BESIDE}{named.VALUE}",
            holds,
            opens_with_cue=True,
        )
        for kind, cues, name, holds in [
            ("password", named.PASSWORD_CUES, named.PASSWORD, named.is_password),
            ("key or token", named.KEY_CUES, named.KEY, named.is_key),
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
    lower = text.replace("İ", "i").lower()  # the one letter that would grow
    for rule in _RULES:
        for found in filter(rule.holds, rule.matches(text, lower)):
            yield (
                found.start("secret"),
                found.start("secret") + len(named.value_of(found)),
                rule.kind,
            )
    if "|" in text:
        yield from _in_tables(text)


def _in_tables(text: str) -> Iterator[tuple[int, int, str]]:
    """The cells of a Markdown table's column of passwords. A bare word there is a description."""
    for table in _TABLE.finditer(text):
        cell = re.compile(
            rf"(?m)^\|(?:[^|\n]*\|){{{table[1].count('|') - 1}}}"
            r"[ `]*(?P<secret>[^|\s`]{6,})[ `]*(?:\||$)"
        )
        for found in filter(named.is_literal, cell.finditer(text, *table.span(2))):
            if not found["secret"].replace("_", "").isalpha():
                yield *found.span("secret"), "password in a table"
