import pytest


@pytest.fixture
def case(cli, tmp_path, write_mail):
    cli("import", tmp_path / "case.tarproj", write_mail(["one", "two", "three", "four"]))
    return tmp_path / "case.tarproj"


def code(cli, matter, calls):
    file = matter.with_suffix(".csv")
    file.write_text("id,call\n" + "".join(f"DOC{at:07},{call}\n" for at, call in enumerate(calls, 1)))
    cli("code", matter, file, "--read")


def test_a_team_works_from_the_command_line(cli, case, tmp_path):
    assert [hand["double_coded"] for hand in cli("assign", case, "Bob", "Cy", "--double", "100")] == [4, 4]
    for name, responsive in (("Bob", 2), ("Cy", 1)):
        copy = tmp_path / f"{name}.tarproj"
        cli("open-packet", cli("packet", case, name, tmp_path / name)["path"], copy)
        assert cli("reviewer", copy) == {"reviewer": name, "outstanding": 4}
        code(cli, copy, ["responsive"] * responsive + ["not-responsive"] * (4 - responsive))
        work = cli("return", copy, tmp_path / name)["path"]
        assert [merged["calls"] for merged in cli("merge", case, work, work)] == [4, 0]
    assert [one["id"] for one in cli("conflicts", case)] == ["DOC0000002"]
    assert [(one["kappa"], one["overlap"]["estimate"]) for one in cli("team", case)] == [(0.5, 0.5)] * 2
    assert "no documents to recall" in cli("recall-assignment", case, "Bob", fails=True)
    assert "at least two" in cli("assign", case, "Bob", "--double", "10", fails=True)


def test_backups_copies_and_the_passphrase_from_the_command_line(cli, case, tmp_path, monkeypatch):
    backup = cli("backup", case)[0]["path"]
    code(cli, case, ["responsive"])
    assert cli("restore", case, backup, "--turn-back")["documents"] == 1
    assert cli("export-all", case, tmp_path / "out")["documents"] == 4
    assert "TARAPP_NEW_PASSPHRASE" in cli("passphrase", case, fails=True)
    monkeypatch.setenv("TARAPP_NEW_PASSPHRASE", "correct horse")
    cli("passphrase", case)
    assert "needs its passphrase" in cli("restore", tmp_path / "new.tarproj", backup, fails=True)
    monkeypatch.setenv("TARAPP_PASSPHRASE", "correct horse")
    assert cli("verify", cli("copy", case, tmp_path / "safe")["copy"])["ok"]
