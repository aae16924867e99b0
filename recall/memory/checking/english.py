"""What `check` knows of English and of the world."""

from functools import cache
from importlib import resources

from spellchecker import SpellChecker

from recall.text import analyzer

# Predicates that mean the same. The first word of each is how the group is known.
SYNONYMS = (
    ("live in", "reside in", "live at", "city", "residence"),
    ("work at", "work for", "employed by", "employed at", "employer"),
    ("born", "born in", "born on", "born at", "birthplace", "birthday", "birth date", "birth year"),
    ("died", "died in", "died on", "died at", "death date"),
    ("married to", "spouse", "wife", "husband"),
    ("report to", "manager", "boss"),
    ("located in", "based in", "headquartered in", "location"),
    ("owned by", "owner"),
    ("written in", "implemented in"),
    ("eyes", "eye colour", "eye color", "eyes colour", "eyes color"),
    ("hair", "hair colour", "hair color"),
    ("age", "aged", "years old"),
    ("is", "are", "is a", "is an"),
)
# Verbs that take one object at a time. Whoever "uses" or "knows" one thing may have others.
EXCLUSIVE = (
    *("live in", "work at", "born", "died", "married to", "engaged to", "report to", "located in"),
    *("owned by", "led by", "managed by", "founded in", "written in", "hosted on", "assigned to"),
)
# Nouns of which one often has several.
PLURAL = ("friend", "sister", "brother", "son", "daughter", "child", "cousin", "aunt", "uncle")
PLACES = ("live in", "born", "died", "located in")
MUTUAL = ("married to", "engaged to")
# What was so still is, so that the past tense speaks of it too.
LASTING = ("born", "died", "founded", "founded in", "created", "eyes", "hair", "mother", "father")

PREPOSITIONS = "in|on|at|to|of|for|by|with|from|as|under"
HONORIFIC = r"(?:Mr|Mrs|Ms|Dr|Prof|Professor|Sir|Lady|Lord|Captain|King|Queen|Aunt|Uncle)\b\.?"
SHADE = "(?:pale|light|dark|deep|bright)"
_HUES = {
    "black": "raven ebony",
    "white": "",
    "grey": "gray silver",
    "red": "auburn ginger copper crimson scarlet",
    "brown": "chestnut brunette",
    "yellow": "blond blonde gold golden",
    "green": "emerald jade",
    "blue": "azure sapphire navy",
    "purple": "violet",
    "orange": "",
    "pink": "",
    "hazel": "",
    "amber": "",
}
_HUE_OF = {word: hue for hue, others in _HUES.items() for word in (hue, *others.split())}
COLOUR = f"(?:{'|'.join(_HUE_OF)})"

FUNCTION_WORDS = (
    rf"{PREPOSITIONS}|and|but|or|so|now|today|since|when|while|until|because|which|not|any|anymore"
    r"|these|this|the|a|an|after|before|during|if|unless|instead|rather|again|too"
)
_RARE = 50  # the count that the dictionary gives a word which it has not met in use
_LONG_WORD = 7


def is_word(word: str) -> bool:
    """Whether it is an ordinary word or a common name. The rarest long ones pass for slips."""
    count = _dictionary()[word]
    return count > _RARE or (count > 0 and len(word) < _LONG_WORD)


def hues(text: str) -> tuple[str, ...]:
    return tuple(_HUE_OF[word] for word in analyzer.tokens(text) if word in _HUE_OF)


def region_size(name: tuple[str, ...]) -> int:
    """0 for most names, and more for a state, a country and a continent."""
    return _regions().get(name, 0)


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker()


@cache
def _regions() -> dict[tuple[str, ...], int]:
    tiers = resources.files(__package__).joinpath("regions.txt").read_text("utf-8").split("\n\n")
    return {
        tuple(analyzer.tokens(name)): size
        for size, tier in enumerate(tiers, 1)
        for name in tier.split(",")
    }
