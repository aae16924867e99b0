"""What one host's settings say of `recall` in one scope, and changing that."""

from collections.abc import Iterator
from typing import Any

from recall.errors import RecallError, UsageError
from recall.serve.hosts import launching
from recall.serve.hosts.catalog import Host, Scope
from recall.serve.hosts.jsonc import Keys
from recall.serve.hosts.launching import Launch
from recall.serve.hosts.settings import Settings

SERVER = "recall"
_HOOK_SECONDS = 10  # twice a hook's own deadline


class Setup:
    """Every file is parsed and edited before any is written, so a fault changes none."""

    def __init__(self, host: Host, scope: Scope) -> None:
        if scope not in host.files:
            raise UsageError(f"{host.title} has no settings for a project; use --scope user.")
        self.host, self.scope = host, scope
        hooks_path = host.hooks.files[scope] if host.hooks else host.files[scope]
        files = {path: Settings.open(path) for path in (host.files[scope], hooks_path)}
        self.server_file, self.hooks_file = files[host.files[scope]], files[hooks_path]
        self._files = files.values()

    def server(self) -> Launch | None:
        return launching.of_server(self._servers().get(SERVER))

    def hooks(self) -> dict[str, Launch]:
        """By their events."""
        return {event: launch for event in self.events for _, launch in self._handlers(event)}

    @property
    def events(self) -> list[str]:
        return list(self.host.hooks.events) if self.host.hooks else []

    def add_server(self, launch: Launch) -> None:
        """What the user added to an earlier entry, such as `env`, stays."""
        keys, entry = (self.host.servers, SERVER), {**self.host.extra, **launch.server()}
        if SERVER not in self._servers():
            self.server_file.put(keys, entry)
        elif self.server():
            for key, value in entry.items():
                self.server_file.put((*keys, key), value)
        else:
            raise RecallError(
                f"{self.server_file.path} has another server called {SERVER!r}; rename that first."
            )

    def add_hooks(self, launch: Launch) -> None:
        if not (hooks := self.host.hooks):
            raise UsageError(f"recall has no hooks for {self.host.title}; leave out --hooks.")
        timeout = _HOOK_SECONDS * hooks.ticks_a_second
        handler = {"type": "command", "command": launch.hook(), "timeout": timeout}
        for event, matcher in hooks.events.items():
            present = [keys for keys, _ in self._handlers(event)]
            for keys in present:
                self.hooks_file.put((*keys, "command"), handler["command"])
            if not present:
                group = {**({"matcher": matcher} if matcher else {}), "hooks": [handler]}
                self.hooks_file.put(("hooks", event, len(self._groups(event))), group)

    def remove(self) -> None:
        if self.server():
            self.server_file.drop((self.host.servers, SERVER))
        for event in self.events:
            while found := next(self._handlers(event), None):
                keys = found[0]
                group = keys[:-2]
                is_alone = len(self._groups(event)[group[-1]]["hooks"]) == 1
                self.hooks_file.drop(group if is_alone else keys)

    def changed(self) -> list[Settings]:
        return [file for file in self._files if file.changed]

    def _servers(self) -> Any:
        return self.server_file.get([self.host.servers])

    def _groups(self, event: str) -> Any:
        return self.hooks_file.get(["hooks", event], list)

    def _handlers(self, event: str) -> Iterator[tuple[Keys, Launch]]:
        for number, group in enumerate(self._groups(event)):
            match group:
                case {"hooks": list(handlers)}:
                    for place, launch in enumerate(map(launching.of_hook, handlers)):
                        if launch:
                            yield ("hooks", event, number, "hooks", place), launch
