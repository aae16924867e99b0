"""The `recall` command: runs the app, and turns failures into a line and an exit status."""

import gc
import io
import os
import re
import sys

from recall.errors import RecallError, UsageError

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130


def run(arguments: list[str]) -> int:
    import typer

    from recall.commands.app import create_app
    from recall.commands.common import warn

    try:
        app = create_app(*arguments[:1])
        status: int = app(arguments, prog_name="recall", standalone_mode=False) or 0
    except typer.TyperException as error:
        status, message = error.exit_code, error.format_message()
    except UnicodeEncodeError:
        status, message = WRONG_USAGE, "An argument is not valid UTF-8."
    except (RecallError, OSError) as error:
        status, message = WRONG_USAGE if isinstance(error, UsageError) else FAILED, str(error)
    else:
        if status == INTERRUPTED:
            warn("Interrupted. Nothing is lost: the same command picks up from here.")
        return status
    message = re.sub(r"(://[^\s:/@]*:)\S*(?=@)|(password=)[^\s&]*", r"\1\2***", message)  # of a URL
    is_help = message.startswith("Usage:")  # of a group that was given no command
    warn(message if is_help else f"recall: {' '.join(message.splitlines())}")
    return status


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a legacy console cannot show every character
    # Together these save a quarter of a search's time: BLAS threads that would only idle, and
    # garbage collections during the imports and at exit that would find nothing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)
    arguments = sys.argv[1:]
    status = _hook(arguments) if _command(arguments) == "hook" else run(arguments)
    gc.freeze()
    sys.exit(status)


def _command(arguments: list[str]) -> str | None:
    rest = arguments[2:] if arguments[:1] == ["--home"] else arguments
    return next((word for word in rest if not word.startswith("--home=")), None)


def _hook(arguments: list[str]) -> int:
    """Apart from the app, whose usage errors exit with 2, which would block the agent."""
    from recall.serve.hooks import process

    arguments.remove("hook")
    process.main(arguments)
    return 0
