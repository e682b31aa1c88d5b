import itertools
import json
import os
from email.message import EmailMessage

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from tarapp.cli.main import tarapp
from tarapp.domain.jobs import finish
from tarapp.matter.matter import Matter

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "quick", derandomize=True, max_examples=50, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def one_application(qapp):
    """A test that only draws pages would otherwise start a Qt without widgets, and the window's tests would fail."""


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keeps preferences and temporary files away from the user's own."""
    home = tmp_path_factory.mktemp("home")
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(home / name.lower()))
    monkeypatch.delenv("TARAPP_PASSPHRASE", raising=False)


@pytest.fixture
def matter(tmp_path):
    """An empty matter."""
    with Matter.create(tmp_path / "case.tarproj", reviewer="Ada") as made:
        yield made


@pytest.fixture
def write_mail(tmp_path):
    """Writes a folder of emails. Each is its body, or a dict of `body`, `attachments` by name, and headers."""
    counter = itertools.count(1)

    def write(mails):
        folder = tmp_path / f"mail-{next(counter)}"
        folder.mkdir()
        for mail in mails:
            fields, at = {"body": mail} if isinstance(mail, str) else dict(mail), next(counter)
            message = EmailMessage()
            message.set_content(fields.pop("body", ""))
            for name, data in fields.pop("attachments", {}).items():
                message.add_attachment(data, "application", "octet-stream", filename=name)
            usual = {
                "from": "ann@example.com",
                "to": "bob@example.com",
                "subject": f"Message {at}",
                "date": "Mon, 03 Mar 2025 09:00:00 +0000",
            }
            for name, value in (usual | fields).items():
                message[name] = value
            (folder / f"{at:05}.eml").write_bytes(bytes(message))
        return folder

    return write


@pytest.fixture
def add_mail(write_mail):
    """Imports emails in the order given."""
    from tarapp.matter.collect.importing import import_sources

    return lambda matter, mails, custodian="Ann": finish(import_sources(matter, [write_mail(mails)], custodian))


@pytest.fixture
def cli():
    """Runs a command and gives its JSON, or with `fails` its error message."""

    def run(*arguments, fails=False):
        result = CliRunner().invoke(tarapp, [*map(str, arguments), "--json"], catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.stderr if fails else json.loads(result.stdout)

    return run
