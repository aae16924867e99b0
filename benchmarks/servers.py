"""Throwaway PostgreSQL servers on loopback, from the programs on PATH. The tests use them too."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql

OWNER, PASSWORD = "owner", secrets.token_hex(8)
# PostgreSQL refuses to run as root.
_ACCOUNT = "nobody" if os.name == "posix" and not os.geteuid() else None


class Server:
    def __init__(self, folder: Path, settings: Sequence[str]) -> None:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.folder = folder
        self._settings = [
            *("listen_addresses=127.0.0.1", f"port={self.port}", "unix_socket_directories="),
            *settings,
        ]

    def url(self, role: str = OWNER, database: str = "postgres") -> str:
        return f"postgresql://{role}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def run(self, statement: Any, role: str = OWNER) -> list[Any]:
        with psycopg.connect(self.url(role), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def add_role(self, name: str) -> None:
        """With the owner's SCRAM secret, which is the same on every server of a set."""
        ((secret,),) = self.run("SELECT rolpassword FROM pg_authid WHERE rolname = current_user")
        self.run(sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}").format(sql.Identifier(name), secret))

    def start(self) -> None:
        options = [part for it in self._settings for part in ("-c", it)]
        with (log := self.folder.with_suffix(".log")).open("ab") as output:
            self._process = subprocess.Popen(
                ["postgres", "-D", self.folder, *options], stderr=output, user=_ACCOUNT, cwd="/"
            )
        while psycopg.pq.PGconn.ping(self.url().encode()) != psycopg.pq.Ping.OK:
            if self._process.poll() is not None:
                raise RuntimeError(log.read_text())
            time.sleep(0.02)

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """It accepts connections, and never answers them."""
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def crash(self) -> None:
        """Every process ends at once and saves nothing; the next start recovers from the log."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()


@contextmanager
def running(count: int, *settings: str) -> Iterator[list[Server]]:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        (password := Path(scratch, "password")).write_text(PASSWORD)
        if _ACCOUNT:
            shutil.chown(scratch, _ACCOUNT)
            shutil.chown(password, _ACCOUNT)
        servers = [Server(Path(scratch, str(number)), settings) for number in range(count)]
        first = str(servers[0].folder)
        options = ["--no-sync", "--no-locale", "-E", "UTF8", "-A", "scram-sha-256", "-U", OWNER]
        for command in (
            ["initdb", *options, f"--pwfile={password}", first],
            *(["cp", "-Rp", first, str(it.folder)] for it in servers[1:]),
        ):
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, user=_ACCOUNT, cwd="/")
        for server in servers:
            server.start()
            stack.callback(server.crash)
        yield servers
