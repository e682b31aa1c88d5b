from dataclasses import asdict
from pathlib import Path

import click

from tarapp.cli.common import emit, json_option, matter_argument, opened, run
from tarapp.matter.safety.verifying import Verdict, verify
from tarapp.matter.validation.audit import Finding, is_audit, verify_audit


@click.command("verify")
@matter_argument
@json_option
def command(path: Path, as_json: bool) -> None:
    """Check a matter's ledger and its stored originals. Given an audit file, repeat every draw and figure."""
    verdict: Finding | Verdict
    if is_audit(path):
        verdict = run(verify_audit(path))
    else:
        with opened(path) as matter:
            verdict = run(verify(matter))
    result = {"ok": verdict.ok, **asdict(verdict)}
    if not as_json and isinstance(verdict, Finding):
        del result["figures"]
        result |= verdict.claims
    emit(result, as_json)
    if not verdict.ok:
        raise click.ClickException(verdict.faults[0])
