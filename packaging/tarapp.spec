# The self-contained folder. Build it with: python3 packaging/start.py freeze
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
from bundling import UNUSED_MODULES, tesseract_files, without_unused_qt
from notices import write_notices

ROOT = Path(SPECPATH).parent
ICON = str(ROOT / "resources/icons/tarapp.png") if sys.platform != "linux" else None
FILE_KINDS = {"tarproj": "matter", "tarpack": "work packet", "tarwork": "returned work", "tarback": "backup"}

analysis = Analysis(
    [str(ROOT / "tarapp/__main__.py")],
    pathex=[str(ROOT)],
    # Commands and steps are imported by name.
    hiddenimports=[*collect_submodules("tarapp"), *collect_submodules("chardet")],
    datas=[
        (str(ROOT / "resources"), "tarapp/resources"),
        (str(ROOT / "docs"), "tarapp/docs"),
        *collect_data_files("tarapp"),
        *collect_data_files("chardet"),
        *collect_data_files("tzdata"),
        *copy_metadata("tarapp"),
    ],
    excludes=UNUSED_MODULES,
    runtime_hooks=[str(ROOT / "packaging/frozen_start.py")],
)
archive = PYZ(analysis.pure)
files = without_unused_qt([*analysis.binaries, *analysis.datas]) + tesseract_files(Path(workpath))


def program(name, console):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=ICON, upx=False)


# A program without a console has no standard output, so Windows and macOS get one of each.
programs = [program("tarapp", console=True)]
if sys.platform != "linux":
    programs.insert(0, program("tarapp-window", console=False))
folder = COLLECT(*programs, files, name="tarapp", upx=False)

built = Path(DISTPATH) / "tarapp"
write_notices(built / "THIRD-PARTY-NOTICES.txt", [Path(source) for _, source, kind in files if kind != "SYMLINK"])
shutil.copy(ROOT / "LICENSE", built / "LICENSE.txt")
if sys.platform != "darwin":
    shutil.copy(ROOT / "packaging/associate" / ("associate.cmd" if sys.platform == "win32" else "associate.sh"), built)
else:
    kinds = [
        {"CFBundleTypeName": f"tarapp {name}", "CFBundleTypeExtensions": [suffix], "CFBundleTypeRole": "Editor"}
        for suffix, name in FILE_KINDS.items()
    ]
    BUNDLE(
        folder,
        [(name, str(built / name), "DATA") for name in ("THIRD-PARTY-NOTICES.txt", "LICENSE.txt")],
        name="tarapp.app",
        icon=ICON,
        bundle_identifier="org.tarapp.tarapp",
        version=version("tarapp"),
        info_plist={"CFBundleDocumentTypes": kinds, "LSBackgroundOnly": False, "NSHighResolutionCapable": True},
    )
