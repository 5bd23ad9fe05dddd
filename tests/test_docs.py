"""The docs' examples and the files in examples/ are tests."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import induce

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def shell(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        command,
        shell=True,
        env=os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
    ).stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_shows_what_really_happens(page, tmp_path, monkeypatch):
    for folder in ("examples", "docs", "prolog", "tests/cases"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, text in blocks(page):
        if kind == "concept":
            assert induce.parse(text).name
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, page.name, 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs
        elif kind == "console":
            for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                command, _, expected = step.partition("\n")
                output = shell(command)
                assert doctest.OutputChecker().check_output(expected, output, FLAGS), output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize(
    "path", sorted((ROOT / "examples").glob("*.concept")), ids=lambda p: p.stem
)
def test_an_example_gives_what_it_expects(cli, path, monkeypatch):
    monkeypatch.chdir(ROOT)
    expected = re.findall(r"^# expect: (.*)", path.read_text(), re.MULTILINE)
    command = re.search(r"^# run: induce (.*)", path.read_text(), re.MULTILINE)
    status, out, err = cli(*(shlex.split(command[1]) if command else ["learn", path]))
    assert (status, err) == (0, "")
    assert expected
    assert [text for text in expected if text not in out] == []
