import os

import pytest
from hypothesis import HealthCheck, settings

from tarapp.matter.matter import Matter

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "quick", derandomize=True, max_examples=50, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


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
