"""Finds the commands: each module of `commands` is one, and is imported only when it is used."""

import pkgutil
from importlib import import_module
from typing import Any

import click

from tarapp.cli import commands
from tarapp.domain.errors import explain

_STEPS = {
    "Collect": "import collection unlock ocr deficiencies cull time-zone",
    "Search": "documents search saved-searches highlights terms related similar",
    "Review": "request next code export",
    "Validate": "certificate sample cutoff calibration plan protocol report stats",
    "Lab": "lab simulate demo",
    "Produce": "privilege-list privilege-queue privilege-log redact release legend field-profile produce volumes "
    "check-volume clawback sequester purge",
    "Team": "assign packet open-packet return merge conflicts team recall-assignment reviewer",
    "Keeping a matter": "backup restore copy export-all passphrase verify",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _modules().get(cmd_name)
        return import_module(f"{commands.__name__}.{module}").command if module else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """In the order of the work."""
        left = {name: found for name in self.list_commands(ctx) if (found := self.get_command(ctx, name))}
        for step, names in {**_STEPS, "Other": " ".join(left)}.items():
            if rows := [(name, left.pop(name).get_short_help_str(200)) for name in names.split() if name in left]:
                with formatter.section(step):
                    formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            if not isinstance(error, BrokenPipeError) and (message := explain(error)):
                raise click.ClickException(message) from error
            raise


def _modules() -> dict[str, str]:
    return {found.name.rstrip("_").replace("_", "-"): found.name for found in pkgutil.iter_modules(commands.__path__)}


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="tarapp")
def tarapp() -> None:
    """Technology-assisted review, offline. With no command, or only a matter's file, the window opens."""
