"""A part of window.py: assigning, packets, backups, exports and the processing report."""

from functools import partial


def run(bench):
    def save(name, entry, file):
        bench.choose(entry)
        bench.time(name, partial(bench.give_path, bench.folder / file))

    def show(name, entry):
        bench.time(name, partial(bench.choose, entry))

    show("ask to assign", "Assign documents")
    bench.dialog.names.setPlainText("Ann\nBen")
    bench.dialog.count.setValue(min(500, bench.session.matter.catalogue.size // 10))
    bench.time("assign to two reviewers", bench.dialog.yes.click)
    bench.dialog.yes.click()
    bench.time("write their packets", partial(bench.give_path, bench.folder))
    bench.dialog.close()
    for name, entry in (
        ("team", "Reviewers, pace"),
        ("conflicts", "Conflicts"),
        ("backups", "Backups"),
        ("cull", "Cull by date"),
    ):
        show(f"show the {name} dialog", entry)
        bench.dialog.close()
    save("processing report", "Save the processing report", "report.pdf")
    save("export calls", "Export calls", "calls.csv")
    show("verify", "Verify the matter")
    bench.dialog.close()
