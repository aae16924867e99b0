"""What requests may hold. The OpenAPI document is made from these."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from recall.context.framing import SMALLEST_BUDGET
from recall.search.query import MAX_CHARACTERS
from recall.types import BUDGET, DRAWER_ID, PER_SOURCE, TOP_K, Kind, Mode

MOST_HITS = 1_000
MOST_NAMES = 100  # in one filter

Name = Annotated[str, Field(max_length=1_000, pattern=r"^[^\x00]*$")]
Names = Annotated[list[Name], Field(max_length=MOST_NAMES)]
Pair = Annotated[str, Field(max_length=1_000, pattern=r"^[^=\x00]+=[^\x00]+$")]
Text = Annotated[str, Field(min_length=1, max_length=MAX_CHARACTERS, pattern=r"\S")]
Count = Annotated[int, Field(ge=1, le=MOST_HITS)]
Budget = Annotated[int, Field(ge=SMALLEST_BUDGET, le=1_000_000, description="In tokens.")]
DrawerId = Annotated[str, Field(pattern=f"^{DRAWER_ID}$")]


class Strict(BaseModel):
    """An unknown parameter is refused, so that a misspelt filter cannot widen a search."""

    model_config = ConfigDict(extra="forbid")

    def given(self, *, but: str = "") -> dict[str, Any]:
        """As keyword arguments, which leaves the defaults to `Recall`."""
        return {name: getattr(self, name) for name in self.model_fields_set if name != but}


class Filtered(Strict):
    wing: Names = Field([], description="A vault or project; repeat for any of several.")
    room: Names = Field([], description="A topic within a wing.")
    tag: Names = Field([], description="Repeat for all of several.")
    kind: list[Kind] = Field([], max_length=MOST_NAMES)
    speaker: Names = Field([], description="A name, user, assistant or tool.")
    agent: Names = Field([], description="Such as claude-code, codex or slack.")
    path: Names = Field([], description="A glob, such as src/*.py.")
    where: list[Pair] = Field([], max_length=MOST_NAMES, description="Front matter: KEY=VALUE.")
    since: Name | None = Field(None, description="YYYY-MM-DD, YYYY-MM or YYYY.")
    until: Name | None = Field(None, description="Likewise; inclusive.")


class Search(Filtered):
    q: Text = Field(description='A question or keywords. A "quoted phrase" must match.')
    top_k: Count = TOP_K
    mode: Mode = "hybrid"
    deep: bool = Field(False, description="Let a second model read the best hits.")
    explain: bool = Field(False, description="Give the parts of each score.")
    per_source: int = Field(
        PER_SOURCE, ge=0, le=MOST_HITS, description="Most hits from one source; 0 for no limit."
    )


class Show(Strict):
    id: DrawerId
    neighbors: int = Field(1, ge=0, description="Drawers to add on each side.")
    source: bool = Field(False, description="The whole note or conversation.")


class Context(Filtered):
    task: Text = Field(description="What you are about to do, or want to know.")
    budget: Budget = BUDGET


class Resume(Strict):
    name: Name | None = Field(None, description="A project. Default: that of the server's folder.")
    since: Name | None = Field(None, description="Makes a timeline from that date.")
    all: bool = Field(False, description="List the projects, or cover them all.")
    agent: Name | None = Field(None, description="The end of this agent's latest conversation.")
    budget: Budget = BUDGET


class Related(Strict):
    id: DrawerId
    top_k: Count = TOP_K


class Remember(Strict):
    model_config = ConfigDict(strict=True)

    text: str = Field(min_length=1)
    wing: Name | None = None
    room: Name | None = None
    tags: Names = []
    importance: int | None = Field(None, description="From 1 to 5.")
    kind: Name | None = Field(None, description="Such as decision or preference.")
    replaces: DrawerId | None = None
