import importlib.util
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def start(tmp_path, monkeypatch):
    """The start script on a computer that has nothing. It lists what it says and runs in `ran`."""
    spec = importlib.util.spec_from_file_location("start", Path(__file__).parent.parent / "packaging/start.py")
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    script.ROOT, script.ENVIRONMENT, script.INSTALLER = tmp_path, tmp_path / ".venv", tmp_path / "uv"
    script.program.__defaults__ = (script.ENVIRONMENT,)
    script.ran, script.programs, script.apt_works = [], {"apt-get"}, True
    for name in ("uv.lock", "pyproject.toml"):
        (tmp_path / name).write_text("first")

    def call(command, **_):
        script.ran.append(" ".join(command))
        if "apt-get" in script.ran[-1] and script.apt_works:
            script.present = lambda _: True
        if "sync" in command:
            Path(script.program("python")).parent.mkdir(parents=True, exist_ok=True)
            Path(script.program("python")).touch()
        return 0

    script.present, script.find_spec, script.say = lambda _: False, lambda _: True, script.ran.append
    script.shutil = type("shutil", (), {"which": lambda name: name in script.programs})
    script.os = type("os", (), {"environ": {}, "geteuid": lambda: 1000})
    script.sys = type("sys", (), {**vars(script.sys), "platform": "linux"})
    monkeypatch.setattr(subprocess, "call", call)
    return script


def test_it_says_what_it_will_install_does_so_once_and_again_when_the_lock_changes(start):
    start.prepare("")
    _, packages, environment, apt, *_, sync, compiling = start.ran
    assert ("tesseract-ocr" in packages, "libreoffice" in packages, "uv.lock" in environment) == (True, False, True)
    assert apt.startswith("su ")
    assert ("--frozen" in sync, "compileall" in compiling) == (True, True)
    start.ran.clear()
    start.prepare("demo")
    assert not start.ran
    (start.ROOT / "uv.lock").write_text("second")
    start.prepare("")
    assert "--frozen" in start.ran[-2]


def test_without_an_administrator_it_names_the_command_and_stops(start):
    start.apt_works = False
    with pytest.raises(SystemExit):
        start.prepare("")
    assert "apt-get install libegl1" in start.ran[-1]


@pytest.mark.parametrize(
    ("platform", "installer", "step"), [("win32", "winget", "UB-Mannheim"), ("darwin", "brew", "brew.sh")]
)
def test_elsewhere_it_installs_tesseract_or_names_the_step_and_goes_on(start, platform, installer, step):
    start.sys.platform, start.WINDOWS, start.programs = platform, platform == "win32", set()
    start.prepare("")
    assert any(step in line for line in start.ran)
    assert "--frozen" in start.ran[-2]
    start.programs = {installer}
    start.prepare("")
    assert any(line.startswith(f"{installer} install") for line in start.ran)
