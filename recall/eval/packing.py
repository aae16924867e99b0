"""How much of a question's evidence a context pack holds, against search results cut off."""

from collections.abc import Sequence
from itertools import takewhile

from recall import Hit, Recall
from recall.context import packs
from recall.context.framing import Frame
from recall.context.quotations import Quotation
from recall.eval.tasks import Question, turn_id

BUDGETS = (1000, 2000)


def shares(memory: Recall, question: Question) -> dict[str, float]:
    figures = {}
    for budget in BUDGETS:
        pack = memory.context(question.text, budget, now=question.now)
        found = memory.search(question.text, packs.depth(budget), per_source=0, now=question.now)
        figures[f"pack@{budget}"] = share_held(memory, question, pack.hits)
        figures[f"cut@{budget}"] = share_held(memory, question, cut_off(found, budget))
    return figures


def cut_off(hits: Sequence[Hit], budget: int) -> list[Hit]:
    """The first that fit, each framed, cited and counted as in a pack."""
    frame = Frame(budget)
    return list(takewhile(lambda hit: frame.add(Quotation().including(hit, []).text), hits))


def share_held(memory: Recall, question: Question, hits: Sequence[Hit]) -> float:
    """A turn counts only if all of it is there: the labels do not say which part matters."""
    evidence, held = question.relevant["turn"], {(hit.id, hit.text) for hit in hits}
    touched = {turn: hit for hit in hits if (turn := turn_id(hit.source, hit.turn)) in evidence}

    def is_whole(hit: Hit) -> bool:
        drawers = memory.show(hit.id, source=True).drawers
        return all((it.id, it.text) in held for it in drawers if it.turn == hit.turn)

    return sum(map(is_whole, touched.values())) / len(evidence)
