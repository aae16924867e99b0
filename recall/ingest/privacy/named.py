"""Secrets that are known by their names: how a value is given to one, and which values count."""

import re

# A value in quotes, or up to the next space or the next setting of a connection string.
# Its quotes may be escaped, as in JSON within JSON.
VALUE = (
    r"""(?:\\?(?P<quote>["'`])|\*\*)?(?P<secret>(?(quote)(?:(?!\\?(?P=quote)).){4,10000}+"""
    r"""|(?:(?!;\w{4,30}=)[^\s"'`\\]|(?<=\w)["'](?=\w)){4,10000}+))"""
)
_CLOSING = r"""[\\"'`*\]]{0,3}"""
_VARIANT = r"(?:[_-](?:data|value|prod|production|dev|test|staging|live|old|new|\d\d?))?"
# Between a name and its value: a type, a remark in brackets, or whose it is.
_QUALIFIER = (
    r":? ?&?(?:str|string)| [(\[][\w .*'-]{1,40}[)\]]"
    r"| (?:for|of|to|für|de|du|del|do|para|для) [\w .'-]{1,40}?"
)
ASSIGNED = (
    rf"{_VARIANT}{_CLOSING}(?:{_QUALIFIER})?[ \t]*"
    r"(?P<how>:=|=>|::(?= )|[=:：]|\bis\b:?)\**[ \t]*(?:\n+```\w*\n)?"
)
# getenv("NAME", "value"), PASSWORD 'value', <name>value, and a name whose value is a field.
BESIDE = (
    r"""(?P<how>(?<=[A-Z])["'], ?(?=["'])| (?=')|>(?=[^<\s]{1,500}+</)"""
    r"""|(?:["'][,\s{]{1,20}|\n[ \t]+)"?(?:value|default)"? ?[:=] ?)"""
)
_TRANSLATIONS = (
    *("kennwort", "wachtwoord", "mot de passe", "contraseña", "senha", "пароль"),
    *("비밀번호", "密码", "パスワード"),
)
PASSWORD = (
    r"(?:pass(?:word|wd|phrase|wort)|(?<=_)pass|\bp(?:ass|w|sk)(?=[:=])|pwd|"
    + "|".join(_TRANSLATIONS)
    + ")"
)
_KINDS_OF_KEY = (
    *("api", "access", "account", "private", "auth", "signing", "encryption"),
    *("client", "master", "shared"),
)
KEY = (
    r"(?:secret(?:[_ -]?(?:access[_ -]?)?key(?:_base)?)?|token|session_?id(?==)"
    rf"|(?:{'|'.join(_KINDS_OF_KEY)})[_ -]?key)"
)
PASSWORD_CUES = ("pass", "pw", "psk", *_TRANSLATIONS)
KEY_CUES = ("secret", "token", "session", *_KINDS_OF_KEY)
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


def is_literal(found: re.Match[str]) -> bool:
    return not (_STAND_IN.search(found["secret"]) or _SECRET_WORDS.fullmatch(found["secret"]))


def is_password(found: re.Match[str]) -> bool:
    value = value_of(found)
    if not is_literal(found) or not re.search("[A-Za-z0-9]", value) or _STAND_IN.search(value):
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


def is_key(found: re.Match[str]) -> bool:
    value, of_token = value_of(found), found[0].lower().startswith("token")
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


def value_of(found: re.Match[str]) -> str:
    """Without the punctuation of the sentence or the code around it."""
    secret = found["secret"]
    return secret if found.groupdict().get("quote") else secret.partition("</")[0].rstrip(".,;)}]*")
