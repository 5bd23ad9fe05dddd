"""No output replaces an input, and a file that is replaced keeps what it was."""

import os
from pathlib import Path

import pytest

import induce
from induce import pictures

FILES = {
    "runs.concept": "concept c\nbackground from facts.txt\nexamples from runs.csv\n",
    "runs.csv": "os,db,result\nmac,pg,yes\nmac,my,no\nbsd,pg,yes\nbsd,my,no\n",
    "facts.txt": "unix(mac).\n",
    "new.csv": "# Collected on Monday\nos,db\nmac,pg\n",
}
WRITERS = {
    "out.csv": ["classify", "runs.concept", "new.csv", "-o"],
    "out.json": ["classify", "runs.concept", "new.csv", "--json", "-o"],
    "out.sql": ["export", "runs.concept", "--to", "sql", "-o"],
    "out.html": ["report", "runs.concept", "-o"],
    "out.svg": ["compare", "runs.concept", "--plot"],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    yield
    assert {name: Path(name).read_text() for name in FILES} == FILES


@pytest.mark.parametrize("output", WRITERS)
def test_no_command_writes_on_an_input_under_any_name(cli, output):
    for name in (name for name in FILES if name != "new.csv" or name in WRITERS[output]):
        assert "which is an input" in cli(*WRITERS[output], name).err
        for link in (os.link, os.symlink):
            link(name, output)
            status, _, err = cli(*WRITERS[output], output)
            assert (status, "which is an input" in err) == (2, True)
            os.remove(output)


def test_nor_does_python():
    result = induce.learn(induce.load("runs.concept"))
    page = pictures.page(result)
    os.symlink("runs.csv", "figure.svg")
    for drawn in (page, pictures.lattice(result), *page.figures.values()):
        with pytest.raises(induce.InduceError, match="which is an input"):
            drawn.save("figure.svg")


def test_a_read_only_file_is_refused(cli):
    (out := Path("out.sql")).write_text("old")
    out.chmod(0o444)
    status, _, err = cli(*WRITERS[out.name], out)
    assert (status, "read-only" in err, out.read_text()) == (2, True, "old")


@pytest.mark.parametrize("change", ["link", "owner", "mode"])
def test_a_replaced_file_keeps_its_links_owner_and_permissions(cli, change):
    (out := Path("out.sql")).write_text("old")
    out.chmod(0o640)
    if change == "link":
        os.link(out, "twin.sql")
    elif change == "owner":
        if os.geteuid():
            pytest.skip("only the superuser can give a file away")
        os.chown(out, 1234, 4321)
    before = out.stat()
    assert cli(*WRITERS[out.name], out).status == 0
    assert "CASE" in out.read_text()
    for field in ("st_mode", "st_uid", "st_gid", "st_nlink"):
        assert getattr(out.stat(), field) == getattr(before, field)
