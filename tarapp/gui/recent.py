"""The matters that were opened last, latest first."""

from pathlib import Path

from tarapp.gui.theme import preferences


def recent_matters() -> list[Path]:
    return [Path(name) for name in str(preferences().value("recent", "")).splitlines()]


def add_recent(path: Path) -> None:
    preferences().setValue("recent", "\n".join(map(str, list(dict.fromkeys([path, *recent_matters()]))[:6])))
