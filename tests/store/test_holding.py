import subprocess
import sys
from pathlib import Path

import pytest

from tarapp.domain.calls import Call
from tarapp.matter.coding import CALL

COUNT = """
import pathlib, sys
from tarapp.matter.matter import Matter
with Matter.open(pathlib.Path(sys.argv[1]), read_only=True) as matter:
    print(matter.coding.responsive.sum())
"""


@pytest.mark.skipif(sys.platform == "darwin", reason="The locks are not repeated on macOS.")
def test_a_glance_at_its_files_does_not_let_a_reader_delete_the_journal(matter, add_mail):
    add_mail(matter, ["one", "two"])
    journal = Path(f"{matter.path}-wal")
    for number in (1, 2):
        for ending in ("", "-shm"):  # as a file dialog does
            Path(f"{matter.path}{ending}").open("rb").close()
        matter.mark(CALL, [number], Call.RESPONSIVE)
        assert int(subprocess.check_output([sys.executable, "-c", COUNT, matter.path])) == number
        assert journal.exists()
    matter.close()
    assert not journal.exists()
