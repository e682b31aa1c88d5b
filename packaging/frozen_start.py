"""Runs first in the self-contained build."""

import os
import sys
from pathlib import Path

_TESSERACT = Path(sys._MEIPASS, "tesseract")
os.environ["PATH"] = os.pathsep.join([str(_TESSERACT), os.environ.get("PATH", os.defpath)])
os.environ["TESSDATA_PREFIX"] = str(_TESSERACT / "tessdata")

if sys.platform == "linux":
    # The system's programs, such as LibreOffice, must not load our libraries. Our own workers find them afresh.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
