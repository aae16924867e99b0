from pathlib import Path

import pytest

import recall.embed
from recall.embed.language import foreign_share

ENGLISH = [
    "The chain needs oil after every wet ride.",
    "Dinner with José Müller in São Paulo; he wrote 谢谢 on the bill.",
    "kubectl apply, then grep nginx logs via tmux",
    "https://example.org/de/die-kette-braucht-nach-jeder-nassen-fahrt-etwas-oel",
    "def lade_datei(pfad_zur_datei):\n    return oeffneDatei(pfad_zur_datei).lies()",
    "Run this:\n```\necho die Kette braucht nach jeder nassen Fahrt etwas Öl\n```",
    "2024-06-01 | 17.50 | 3f9a0c",
    "",
]
FOREIGN = [
    "Die Kette braucht nach jeder nassen Fahrt etwas Öl.",
    "La cadena necesita aceite después de cada paseo con lluvia.",
    "Avec `git rebase`, on rejoue les modifications sur une autre branche.",
    "Цепь нужно смазывать после каждой поездки под дождём.",
    "docker 컨테이너를 다시 시작한다",
    "雨天骑车后要给链条上油。",
]


@pytest.mark.parametrize("text", ENGLISH + FOREIGN)
def test_only_prose_in_another_language_is_foreign(text):
    assert foreign_share([text]) == (text in FOREIGN)


def test_source_code_is_english():
    code = "".join(it.read_text("utf-8") for it in Path(recall.embed.__file__).parent.glob("*.py"))
    assert foreign_share([code[start : start + 600] for start in range(0, len(code), 600)]) < 0.03


def test_the_sample_spans_all_the_texts():
    assert foreign_share([ENGLISH[0]] * 30_000 + [FOREIGN[0]] * 10_000) == pytest.approx(0.25)
    assert foreign_share([]) == 0
