"""Takes a self-contained build from a scan to a production: python packaging/try_frozen.py dist/tarapp

On Linux the build runs in a namespace with no network, where the system's Python and Tesseract cannot be reached.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

FONT = Path(__file__).parent.parent / "resources/fonts/LiberationSans-Regular.ttf"
# The namespace's only interface is a loopback that is down. Empty folders are laid over the system's copies.
SEALED = """
for folder in /usr/lib/python3* /usr/share/tesseract-ocr /usr/share/tessdata "$PYTHON_HOME"; do
    if [ -d "$folder" ] && [ "$folder" != /usr ]; then mount -t tmpfs none "$folder"; fi
done
exec env -i HOME="$PWD" LANG=C.UTF-8 PATH=/nowhere TARAPP_PASSPHRASE="$TARAPP_PASSPHRASE" "$@"
"""


def write_sources(folder: Path) -> None:
    folder.mkdir()
    page = Image.new("L", (2550, 3300), "white")
    words = "Inspection report\nThe pipeline valve was leaking\nfor three weeks before the repair."
    ImageDraw.Draw(page).multiline_text((300, 300), words, font=ImageFont.truetype(FONT, 60), spacing=40)
    page.save(folder / "scan.pdf", resolution=300)
    for at in range(40):
        body = "The pipeline valve is leaking again." if at < 5 else "Lunch is at noon in the canteen."
        (folder / f"{at:02}.eml").write_text(f"From: ann@example.com\nSubject: Note {at}\n\n{body}\n")


def try_build(program: Path, folder: Path) -> None:
    sealed = (
        ["unshare", "--map-root-user", "--net", "--mount", "sh", "-c", SEALED, "sh"] if sys.platform == "linux" else []
    )
    variables = {**os.environ, "PYTHON_HOME": sys.base_prefix, "TARAPP_PASSPHRASE": "correct horse"}

    def tarapp(*arguments: str):
        command = [*sealed, program, *arguments, "--json"]
        result = json.loads(subprocess.check_output(command, cwd=folder, env=variables, stdin=subprocess.DEVNULL))
        print(f"tarapp {' '.join(arguments)}\n  {str(result)[:200]}")
        return result

    def calls(ids: list[str]) -> str:
        rows = "".join(f"{one},{'responsive' if one in responsive else 'not-responsive'}\n" for one in ids)
        (folder / "calls.csv").write_text(f"id,call\n{rows}")
        return "calls.csv"

    write_sources(folder / "sources")
    assert tarapp("import", "case.tarproj", "sources")["documents"] == 41
    responsive = {document["id"] for document in tarapp("documents", "case.tarproj", "--query", "valve")}
    assert len(responsive) == 6, "the scan was not read"
    tarapp("code", "case.tarproj", calls(["DOC0000001", "DOC0000020"]), "--read")
    ranked = tarapp("next", "case.tarproj", "--count", "5")
    assert set(ranked) <= responsive
    tarapp("code", "case.tarproj", calls(ranked), "--read")
    drawn = tarapp("sample", "draw", "case.tarproj", "elusion", "--size", "20")["waiting"]
    assert not tarapp("sample", "code", "case.tarproj", "S1", calls(drawn))["waiting"]
    tarapp("report", "case.tarproj", "report.pdf")
    assert (folder / "report.pdf").read_bytes().startswith(b"%PDF")
    tarapp("related", "case.tarproj", "valve")
    for kind in ("pdf", "tiff"):
        tarapp("copy", "case.tarproj", kind)
        assert tarapp("produce", f"{kind}.tarproj", kind, "--prefix", "ABC", "--format", kind)["documents"] == 6
    assert tarapp("verify", "case.tarproj")["ok"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        try_build(Path(sys.argv[1], "tarapp.exe" if sys.platform == "win32" else "tarapp").resolve(), Path(scratch))
    print("The build works.")
