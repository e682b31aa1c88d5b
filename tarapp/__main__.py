"""Chooses the window or the command line, and imports only that one."""

import multiprocessing
import sys
from pathlib import Path
from typing import Any, NoReturn


def _window(matter: Path | None, demo: dict[str, Any] | None) -> NoReturn:
    from tarapp.gui.app import run

    sys.exit(run(matter, demo))


def _names_a_file(argument: str) -> bool:
    """A file in this folder that happens to be called "import" must not stand in for the command."""
    path = Path(argument)
    return path.suffix.lower().startswith(".tar") or (path.is_file() and not argument.replace("-", "").isalpha())


def main() -> None:
    multiprocessing.freeze_support()
    match sys.argv[1:]:
        case []:
            _window(None, None)
        case ["demo"]:
            _window(None, {})
        case [argument] if _names_a_file(argument):
            _window(Path(argument), None)
    from tarapp.cli.main import tarapp

    tarapp(prog_name="tarapp", obj=_window)


if __name__ == "__main__":
    main()
