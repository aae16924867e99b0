"""The tools that read. Their docstrings are what an agent is told of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from mcp.types import CallToolResult
from pydantic import Field

from recall.serve.tools import replies
from recall.serve.tools.desk import Desk, Names
from recall.serve.tools.replies import reply
from recall.types import BUDGET, PER_SOURCE, TOP_K, Hit, Kind

if TYPE_CHECKING:
    from recall.api import Recall

VIA = "mcp"
MOST_HITS = 50
MOST_BUDGET = 8000
_ROOMS_LISTED = 8


@dataclass(frozen=True)
class ReadingTools:
    desk: Desk

    def search(
        self,
        query: Annotated[
            str, Field(description='A question or keywords. A "quoted phrase" must match.')
        ],
        top_k: Annotated[int, Field(ge=1, le=MOST_HITS)] = TOP_K,
        per_source: Annotated[
            int, Field(ge=0, description="Most hits from one source; 0: any.")
        ] = PER_SOURCE,
        wing: Annotated[Names, Field(description="A vault or project; see `status`.")] = None,
        room: Annotated[Names, Field(description="A topic within a wing.")] = None,
        tag: Names = None,
        kind: Kind | None = None,
        speaker: Annotated[Names, Field(description="A name, user, assistant or tool.")] = None,
        agent: Annotated[Names, Field(description="Such as claude-code, codex or slack.")] = None,
        path: Annotated[Names, Field(description="A glob, such as src/*.py.")] = None,
        where: Annotated[
            dict[str, object] | Names, Field(description="Front matter: KEY=VALUE.")
        ] = None,
        since: Annotated[str | None, Field(description="YYYY-MM-DD, YYYY-MM or YYYY.")] = None,
        until: Annotated[str | None, Field(description="Likewise; inclusive.")] = None,
        deep: Annotated[bool, Field(description="Slower and more exact.")] = False,
    ) -> CallToolResult:
        """Find passages in the user's notes, code and conversations, by keywords and meaning."""
        with self.desk.opened() as memory:
            results = memory.search(
                query,
                top_k,
                per_source=per_source,
                prefer=self.desk.project(memory),
                wing=wing,
                room=room,
                tag=tag,
                kind=kind,
                speaker=speaker,
                agent=agent,
                path=path,
                where=where,
                since=since,
                until=until,
                deep=deep,
            )
            self._trace(memory, query, results)
        return reply(replies.excerpts(results, top_k))

    def show(
        self,
        id: Annotated[str, Field(description="A hit's id.")],
        neighbors: Annotated[int, Field(ge=0, description="Passages to add on each side.")] = 1,
        source: Annotated[bool, Field(description="The whole note or conversation.")] = False,
    ) -> CallToolResult:
        """Read a hit in full, with the passages around it."""
        with self.desk.opened() as memory:
            passage = memory.show(id, neighbors=neighbors, source=source)
            memory.trace.opened(VIA, passage.hit.id)
        return reply(replies.surroundings(passage))

    def status(self, of: Literal["index", "lessons", "review", "log"] = "index") -> CallToolResult:
        """List the wings and rooms (index), the lessons, possible and doubtful lessons (review), \
or the latest changes to memory (log)."""
        with self.desk.opened() as memory:
            if of == "lessons":
                return replies.listing("lessons", memory.lessons.list())
            if of == "log":
                return replies.listing("changes", memory.log())
            if of == "review":
                report = memory.review(wing=self.desk.project(memory), dry_run=True).to_json()
            else:
                report = memory.status().to_json()
        for wing in report.get("wings", ()):
            wing["rooms"] = sorted(wing["rooms"], key=lambda it: -it["sources"])[:_ROOMS_LISTED]
        lists = [name for name, it in report.items() if isinstance(it, list | tuple)]
        if "wings" in lists:  # what a search needs most
            report = replies.cut(
                report, [lists.pop(lists.index("wings"))], replies.DEFAULT_BYTES // 2
            )
        return reply(replies.cut(report, set(lists) - {"notes"}, replies.DEFAULT_BYTES // 3))

    def context(
        self,
        task: Annotated[str, Field(description="Leave it out to resume work.")] = "",
        budget: Annotated[int, Field(le=MOST_BUDGET, description="In tokens.")] = BUDGET,
        wing: Annotated[str | None, Field(description="Only this project.")] = None,
        since: Annotated[str | None, Field(description="A date; to resume, a timeline.")] = None,
        agent: Annotated[
            str | None, Field(description="To resume: the end of this agent's conversation.")
        ] = None,
    ) -> CallToolResult:
        """Get the lessons, facts and cited passages that bear on a task; or, with no task, where \
work on the project stopped."""
        desk = self.desk
        with desk.opened() as memory:
            if task:
                pack = memory.context(
                    task,
                    budget,
                    prefer=desk.project(memory),
                    folder=desk.folder,
                    wing=wing,
                    since=since,
                    agent=agent,
                )
                self._trace(memory, task, pack.hits)
                text, notes, weak = pack.text, pack.notes, pack.weak
            else:
                lost = not (wing or desk.project(memory))
                found = memory.resume(
                    wing, folder=desk.folder, since=since, all=lost, agent=agent, budget=budget
                )
                self._trace(memory, f"(resume {found.project or 'all'})", ())
                text, notes, weak = found.text, found.notes, not found.text
        return reply(
            {"text": text, "weak": weak, "notes": notes}, "\n".join([text, *notes]).strip()
        )

    def _trace(self, memory: "Recall", query: str, hits: Sequence[Hit]) -> None:
        if not self.desk.is_private:
            memory.trace.record(VIA, query, hits)
