import json
import random
from contextlib import closing

import pypdfium2
import pytest

from tarapp.domain.events import Event, next_event
from tarapp.domain.jobs import finish
from tarapp.matter import marking
from tarapp.matter.coding import CULLED
from tarapp.matter.matter import Matter
from tarapp.matter.validation import audit, sealing

SIZE, SECRETS = 700, ("kickback", "Zanzibar", "Secretissue", "lunch")


def is_responsive(name):
    return int(name.removeprefix("DOC")) % 7 == 0


class Commands:
    """A matter in which every seventh document is responsive, and a reviewer who knows it."""

    def __init__(self, cli, folder):
        self.cli, self.folder, self.path = cli, folder, folder / "seven.tarproj"
        chance = random.Random(0)
        rows = [
            f"d{at},{'kickback payment' if at % 7 == 0 else 'lunch menu'} "
            + " ".join(f"w{chance.randrange(300)}" for _ in range(6))
            for at in range(1, SIZE + 1)
        ]
        cli("import", self.path, self.file("mail.csv", "id,text", rows))

    def __call__(self, command, *arguments, **options):
        return self.cli(*command.split(), self.path, *arguments, **options)

    def file(self, name, header, rows):
        (self.folder / name).write_text("\n".join([header, *rows]))
        return self.folder / name

    def calls(self, ids):
        rows = [f"{name},{'responsive' if is_responsive(name) else 'not-responsive'}" for name in ids]
        return self.file("calls.csv", "id,call", rows)

    def sample(self, *arguments):
        drawn = self("sample draw", *arguments)
        return self("sample code", drawn["name"], self.calls(self("sample next", drawn["name"])))

    def certify(self):
        self("certificate start", "--target", "80")
        while not (status := self("certificate status"))["certified"]:
            self("code", self.calls(self("next", "--count", 40)), "--read")
        return status


@pytest.fixture
def run(cli, tmp_path):
    return Commands(cli, tmp_path)


def pdf_pages(path):
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return [" ".join(page.get_textpage().get_text_bounded().split()) for page in pdf]


def test_stats_gives_the_reference_values(cli):
    assert cli("stats", "interval", 200, 1000, "--population", 10_000) == {
        "estimate": 0.2,
        "low": 0.1769,
        "high": 0.2248,
    }
    recall = cli("stats", "elusion", "--found", 1200, "--unread", 8000, "--hits", 50, "--sample", 500)
    assert recall == pytest.approx({"estimate": 0.6, "low": 0.53812, "high": 0.66408}, abs=1e-5)
    assert "cannot hold 9" in cli("stats", "interval", 9, 5, fails=True)


def test_simulation_certifies_repeatably_and_saves_nothing(run):
    qrels = run.file("qrels.tsv", "", [f"t\td{at}" for at in range(7, SIZE + 1, 7)])
    arguments = "--qrels", qrels, "--topic", "t", "--start", "d7,d1", "--batch", "growing", "--until-certified"
    first, again, other = (run("simulate", *arguments, "--seed", seed) for seed in (1, 1, 2))
    assert first["certified"] and first["draws"] and len(first["order"]) < SIZE / 2
    assert first["order"] == again["order"] != other["order"]
    assert not run("simulate", *arguments, "--limit", 50)["certified"]
    assert run("certificate status")["found"] == 0


def test_a_whole_validation_is_served_and_checked_without_the_matter(qapp, run, cli, tmp_path):
    with Matter.open(run.path) as matter:
        matter.mark(CULLED, range(1, 6), True, name="first", reason="dated before 2020")
    run("protocol", tmp_path / "protocol.pdf")
    [page] = pdf_pages(tmp_path / "protocol.pdf")
    assert "80% recall at 95% confidence" in page and "dated before 2020 (5)" in page
    assert run.sample("richness", "--size", 200)["measures"]["richness"]["low"] < 1 / 7 + 0.05
    status = run.certify()
    assert status["draws"] and status["recall_at_least"] >= 0.8
    with Matter.open(run.path) as matter:
        marking.set_note(matter, 7, "Zanzibar")
        marking.set_tag(matter, 7, "Secretissue", True)
    assert run("cutoff", "--query", "kickback", "--record")["recall"]["estimate"] == 1
    assert run("cutoff", "--method", "target", "--record", "--rounds")["rounds"]
    scores = run.file("theirs.csv", "ID;Score", [f"d{at};{90 if at % 7 == 0 else 10},5" for at in range(1, SIZE + 1)])
    assert run("cutoff", "--scores", scores, "--at", 50)["precision"]["estimate"] == 1
    run.sample("precision", "--size", 5, "--tag", "secretissue")
    run.sample("audit-deciles", "--size", 30)
    run("sample abandon", run("sample draw", "elusion", "--wait-for-seed")["name"], "--reason", "Drawn too soon")
    assert "Recall" in json.dumps(run.sample("blind-check", "--size", 60)).title()

    written = run("report", tmp_path / "served.pdf")
    run("report", tmp_path / "own.html", "--private")
    text, audit_text = " ".join(pdf_pages(written["report"])), (tmp_path / "served.audit.json").read_text()
    for said in ("The target of 80% is met", "Drawn too soon", "not been peer reviewed", written["ledger_hash"]):
        assert said in text
    assert not [word for word in SECRETS if word.lower() in (text + audit_text).lower()]
    assert "kickback" in (tmp_path / "own.html").read_text("utf-8")
    run.path.unlink()
    finding = cli("verify", written["audit"])
    assert finding["ok"] and finding["ledger_hash"] == written["ledger_hash"] and finding["draws"] > 295


def test_a_search_that_culled_is_worded_only_in_the_private_report(qapp, run, tmp_path):
    run("search", 'w1 OR "zanzibar tag"', "--cull", "hits")
    run("search", "lunch OR kickback AND NOT\nw2", "--cull", "rest")
    run("protocol", tmp_path / "protocol.html")
    audit_file = run("report", tmp_path / "served.html")["audit"]
    run("report", tmp_path / "own.html", "--private")
    for served in (tmp_path / "protocol.html", tmp_path / "served.html", tmp_path / audit_file):
        assert not [word for word in SECRETS if word.lower() in served.read_text("utf-8").lower()]
    assert "Not found by a search" in (tmp_path / "served.html").read_text("utf-8")
    assert "zanzibar" in (tmp_path / "own.html").read_text("utf-8")


def test_a_report_in_a_second_format_leaves_the_first_its_audit_file(qapp, run, cli, tmp_path):
    for written in [run("report", tmp_path / name) for name in ("report.pdf", "report.html")]:
        assert cli("verify", written["audit"])["ledger_hash"] == written["ledger_hash"]


def test_a_stale_result_and_attested_calls_stand_beside_the_conclusion(run, tmp_path):
    run("code", run.calls(["DOC0000007"]), "--read")
    run.sample("elusion", "--size", 30)
    run("code", run.file("later.csv", "id,call", [f"d{at},not-responsive" for at in range(1, 41)]))
    run("report", tmp_path / "report.html")
    conclusion = (tmp_path / "report.html").read_text("utf-8").split('<p class="callout">')[1].split("</p>")[0]
    assert "S1 (now stale) estimates recall" in conclusion and "31 documents were imported" in conclusion


def test_a_control_set_refuses_to_measure_its_own_coding(run):
    run("search", "kickback", "--tag", "Keywords")
    run("sample draw", "control", "--size", 60)
    ids = run("sample next", "S1")
    run("sample code", "S1", run.calls(ids))
    with Matter.open(run.path) as matter:
        marking.set_tag(matter, int(ids[0].removeprefix("DOC")), "Hot", True)
    for selection in (("--query", "call:responsive"), ("--query", "w1 OR NOT is:READ"), ("--tag", "Hot")):
        assert "flatter" in run("cutoff", *selection, fails=True)
    assert (
        run("cutoff", "--tag", "Keywords")["extra"] == run("cutoff", "--query", "kickback NOT type:pdf")["extra"] == 0
    )


def test_a_wider_request_reopens_a_samples_rejections_and_the_audit_file_agrees(run, cli, tmp_path):
    run.certify()
    run.sample("elusion", "--size", 10)
    waiting = run("sample draw", "blind-check", "--size", 30)["waiting"]
    run("sample code", "S2", run.calls(waiting[:20]))
    run("certificate request", "wider")
    assert set(run("sample next", "S2")) == {*waiting} - {*filter(is_responsive, waiting[:20])}
    assert run("sample list")[0]["state"] == "stale" and not run("certificate status")["certified"]
    run("code", run.calls(run("next", "--count", 20)), "--read")
    assert cli("verify", run("report", tmp_path / "report.html")["audit"])["ok"]


def rechained(sealed, change):
    """A forger's file: the events are changed, and every hash and the seal are made to fit."""
    events, renamed = [], {}
    for old in map(Event.from_row, sealed["events"]):
        body = json.dumps(change(old.kind, dict(old.payload)))
        for before, after in renamed.items():
            body = body.replace(before[:16], after[:16]).replace(before[16:], after[16:])
        payload = json.loads(body)
        if old.kind == sealing.REPORTED:
            payload["seal"] = sealing.seal_of(events, {})
        earlier = [event for event in events if event.hash in map(renamed.get, old.supersedes)]
        events.append(next_event(old.copy, events[-1] if events else None, old.reviewer, old.kind, payload, earlier))
        renamed[old.hash] = events[-1].hash
    return {**sealed, "events": [event.as_row() for event in events]}


def test_verify_finds_what_was_changed_in_an_audit_file(run, cli, tmp_path):
    run.certify()
    run.sample("elusion", "--size", 20)
    run("report", tmp_path / "report.html")
    sealed = json.loads((tmp_path / "report.audit.json").read_text())

    def complaint(changed):
        (tmp_path / "changed.json").write_text(json.dumps(changed))
        return "".join(audit_faults(tmp_path / "changed.json"))

    def forged(kind, **changes):
        return complaint(rechained(sealed, lambda of, payload: payload | changes if of == kind else payload))

    flattering = {**sealed["figures"], "certificate": {**sealed["figures"]["certificate"], "recall_at_least": 0.99}}
    assert not complaint(sealed)
    assert "0.99 is stated" in complaint({**sealed, "figures": flattering})
    assert "does not follow" in complaint({**sealed, "events": sealed["events"][:5] + sealed["events"][6:]})
    assert "since the report was sealed" in complaint({**sealed, "events": sealed["events"][:-1]})
    assert forged("none") == "The ledger's hash is not the one stated."
    assert "does not give the draws" in forged("drawn", seed="luckier")
    assert "does not match its hash" in forged("pile", size=3)
    assert "matches no call" in forged("sample-end", answers="r" * 20)
    assert "not drawn from the population" in forged("sample", found=5000)
    for junk in ("[]", "{", json.dumps({**sealed, "events": [[1]]})):
        (tmp_path / "junk.json").write_text(junk)
        assert "not an audit file" in cli("verify", tmp_path / "junk.json", fails=True)


def audit_faults(path):
    return finish(audit.verify_audit(path)).faults


def test_audits_find_the_reviewers_mistakes(run):
    twins = run.file(
        "twins.csv", "id,text", [f"t{at},the same long paragraph about nothing much at all" for at in "ab"]
    )
    run("import", twins)
    ids = [f"DOC{at:07}" for at in range(1, 301)]
    run("code", run.calls(ids), "--read")
    run(
        "code",
        run.file(
            "slips.csv",
            "id,call",
            [f"d{at},not-responsive" for at in (70, 140, 210)] + ["ta,responsive", "tb,not-responsive"],
        ),
        "--read",
    )
    likely = run("sample draw", "audit-likely")["waiting"]
    assert len(likely) < 5 and sum(map(is_responsive, likely)) >= 2
    assert sorted(run("sample draw", "audit-duplicates")["waiting"]) == ["DOC0000701", "DOC0000702"]
    unlikely = run.sample("audit-unlikely")
    assert unlikely["size"] == 200 and unlikely["responsive"] < 200 / 7 / 2
    assert "not waiting" in run("sample code", "S2", run.calls(ids[:1]), fails=True)
    assert [sample["state"] for sample in run("sample list")] == ["being coded", "being coded", "finished"]
    assert run("plan cost", "--read", 2)["prices"]["read"] == 2 and run("plan sample", "control")["options"]
    assert len(run("calibration")) == 2
