"""Chooses the window or the command line, and imports only that one."""

import multiprocessing
import sys
from pathlib import Path


def main() -> None:
    multiprocessing.freeze_support()
    arguments = sys.argv[1:]
    demo = arguments == ["demo"]
    matter = Path(arguments[0]) if len(arguments) == 1 and not demo else None
    if demo or not arguments or (matter and (matter.suffix.lower() == ".tarproj" or matter.is_file())):
        from tarapp.gui.app import run

        sys.exit(run(matter, demo))
    from tarapp.cli.main import tarapp

    tarapp(prog_name="tarapp")


if __name__ == "__main__":
    main()
