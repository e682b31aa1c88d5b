"""The promises that concern the whole program: no network, nothing readable, nothing lost."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they watch the program with Linux's own tools")


def run(folder, *command, **variables):
    for name in ("work", "home", "temporary"):
        (folder / name).mkdir(exist_ok=True)
    usual = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    private = {"HOME": str(folder / "home"), "TMPDIR": str(folder / "temporary"), "PYTHONPATH": str(HERE.parent)}
    done = subprocess.run(command, cwd=folder, env=usual | private | variables, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return done


def tracing(folder):
    """Records every socket that a program or its children make, whether from Python or from C."""
    command = [
        "strace",
        "-f",
        "-qq",
        "--seccomp-bpf",
        "-e",
        "trace=socket",
        "-e",
        "signal=none",
        "-o",
        folder / "trace",
    ]
    if not shutil.which("strace") or subprocess.run([*command, "true"]).returncode:
        pytest.skip("strace cannot run here")
    return command


def test_a_whole_matter_opens_no_network_socket_and_with_a_passphrase_leaves_nothing_readable(tmp_path):
    done = run(
        tmp_path, *tracing(tmp_path), sys.executable, HERE / "whole_matter.py", TARAPP_PASSPHRASE="correct horse"
    )
    assert "AF_INET" not in (tmp_path / "trace").read_text()
    assert json.loads(done.stdout) == []
    assert "zanzibar" not in done.stderr.lower()
    kinds = {path.suffix for path in (tmp_path / "work").rglob("*")}
    assert kinds >= {".tarproj", ".tarback", ".tarpack", ".tarwork"}


def test_those_checks_would_notice_a_socket_and_a_plain_matter(tmp_path, write_mail):
    mail = write_mail([{"subject": "zanzibar"}])
    script = f"""
import runpy, socket
socket.socket().close()
whole = runpy.run_path({str(HERE / "whole_matter.py")!r})
whole["tarapp"]("import", whole["CASE"], {str(mail)!r})
print(*whole["found"])
"""
    found = run(tmp_path, *tracing(tmp_path), sys.executable, "-c", script).stdout
    assert "AF_INET" in (tmp_path / "trace").read_text()
    assert "work/case.tarproj " in found.replace("\n", " ")
    assert ".tarback" in found


def test_kills_during_coding_import_merge_and_production_lose_nothing(tmp_path):
    assert "4 kills" in run(tmp_path, sys.executable, HERE / "benchmarks/kills.py", "--rounds", "4").stdout


def test_a_full_disk_gives_a_clear_message_and_loses_nothing(tmp_path):
    alone = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*alone, "mount", "-t", "tmpfs", "none", tmp_path]).returncode:
        pytest.skip("no small disk can be made here")
    command = *alone, sys.executable, HERE / "benchmarks/kills.py", "--rounds", "4", "--full-disk"
    assert "4 full disks" in run(tmp_path, *command).stdout
