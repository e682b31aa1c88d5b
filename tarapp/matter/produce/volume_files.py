"""A volume's folder, with its load files and manifest. It takes its name only when it is whole."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from tarapp.domain.errors import TarappError
from tarapp.domain.productions import Treatment
from tarapp.loadfile.writing import DAT_ENCODING, dat_line, opt_lines, windows_path
from tarapp.matter.produce.field_profiles import DATE_STYLES, Profile
from tarapp.matter.produce.outgoing import Outgoing
from tarapp.matter.produce.printing import was_sent
from tarapp.output.report import Report, write_report
from tarapp.output.volume import Written, hash_of
from tarapp.pages.office import suffix_of

UNFINISHED = ".unfinished"
_LISTS = (".dat", ".opt", ".sha256")


class VolumeFiles:
    """Until `finish`, the folder and the load files all end in .unfinished, so not even a crash leaves a volume."""

    def __init__(self, folder: Path, name: str, profile: Profile):
        self.name, self.final, self.root = name, folder / name, folder / (name + UNFINISHED)
        self._profile, self._open = profile, ExitStack()

    def begin(self) -> None:
        self.root.mkdir(parents=True)
        self._dat, self._opt, self._manifest = (
            self._open.enter_context(self._list(suffix).open("w", encoding=encoding, errors="replace", newline=""))
            for suffix, encoding in zip(_LISTS, (DAT_ENCODING, "ascii", "ascii"), strict=True)
        )
        self._dat.write(dat_line(heading for _, heading in self._profile.columns))

    def _list(self, suffix: str) -> Path:
        return self.root / f"{self.name}{suffix}{UNFINISHED}"

    def add(self, row: Mapping[str, str], written: Written) -> None:
        row = {**row, "NATIVEPATH": windows_path(written.native), "TEXTPATH": windows_path(written.text)}
        self._dat.write(dat_line(row.get(field, "") for field, _ in self._profile.columns))
        self._opt.writelines(opt_lines(self.name, written.images, int(row["PAGECOUNT"])))
        self._manifest.writelines(f"{digest}  {path}\n" for digest, path in written.hashes)

    def seal(self, cover: Report) -> str:
        """Close the lists, and give the manifest's own hash."""
        self._dat.close()
        self._opt.close()
        write_report(cover, path := self.root / f"{self.name}_cover.pdf")
        for file in (self._list(".dat"), self._list(".opt"), path):
            self._manifest.write(f"{hash_of(file)}  {file.name.removesuffix(UNFINISHED)}\n")
        self._open.close()
        return hash_of(self._list(".sha256"))

    def finish(self) -> None:
        for suffix in _LISTS:
            self._list(suffix).rename(self.root / f"{self.name}{suffix}")
        self.root.rename(self.final)

    def discard(self) -> None:
        with suppress(OSError):  # closing flushes, and the disk may be full
            self._open.close()
        shutil.rmtree(self.root, ignore_errors=True)


@contextmanager
def volume_files(folder: Path, name: str, profile: Profile) -> Iterator[VolumeFiles]:
    files = VolumeFiles(folder, name, profile)
    if files.final.exists():
        raise TarappError(f"{files.final} exists already, and a volume never replaces anything. Choose another folder.")
    files.discard()  # what a crash left
    try:
        files.begin()
        yield files
    finally:
        files.discard()


def described(item: Outgoing, profile: Profile, zone: ZoneInfo) -> dict[str, str]:
    """The DAT's fields that describe a document. Of a withheld one they say only whose it is."""
    document, fields, treatment = item.document, item.fields, item.treatment
    row = {
        "CUSTODIAN": next(iter(item.custodians), ""),
        "ALLCUSTODIANS": "; ".join(item.custodians),
        "REDACTED": "Yes" if treatment is Treatment.REDACTED else "No",
        "WITHHELD": "Yes" if treatment is Treatment.WITHHELD else "No",
    }
    if treatment is Treatment.WITHHELD:
        return row
    names = {"FROM": "sender", "TO": "to", "CC": "cc", "BCC": "bcc", "SUBJECT": "subject", "FILENAME": "file_name"}
    row |= {column: fields[name] for column, name in names.items()}
    row |= {"DOCTYPE": document.kind, "FILEEXT": suffix_of(fields["file_name"])[1:], "TIMEZONE": zone.key}
    dates = {"SENT" if was_sent(document) else "MOD": fields["date"]}
    if treatment is not Treatment.REDACTED:
        dates["CREATED"] = document.fields.get("Created", "")
        row |= {"MESSAGEID": document.header.message_id, "FILESIZE": str(document.size)}
    for name, written in dates.items():
        with suppress(ValueError, OverflowError):  # blank, or redacted
            date = datetime.fromisoformat(written)
            date = date.astimezone(zone) if date.tzinfo else date
            row |= {f"DATE{name}": DATE_STYLES[profile.dates].format(date), f"TIME{name}": f"{date:%H:%M:%S}"}
    return row
