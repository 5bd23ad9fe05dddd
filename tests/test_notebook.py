"""The notebook in examples/, the `%%concept` cell and the lexer, in an IPython in this process."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from pygments.token import Comment, Error, Keyword, Name, Number, Operator, String
from traitlets.config import Config

from induce.notebook.lexer import ConceptLexer

ROOT = Path(__file__).parents[1]
CELL = 'concept c\nattributes { x: "<b>", plain }\nexamples {\n+ "<b>"\n- plain\n}'


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    config = Config(HistoryManager={"enabled": False})
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it
        folder = str(tmp_path_factory.mktemp("ipython"))
        shell = InteractiveShell.instance(config=config, ipython_dir=folder, colors="nocolor")
        shell.display_formatter.active_types = shell.display_formatter.format_types
        shell.run_cell("%load_ext induce").raise_error()
        yield shell
        InteractiveShell.clear_instance()


def run(shell, cell):
    """Run a cell. Return its error, and what a notebook would show: printed text and markup."""
    with capture_output() as captured:
        done = shell.run_cell(cell)
    forms = [output.data for output in captured.outputs]
    if done.result is not None:
        forms.append(shell.display_formatter.format(done.result)[0])
    shown = [x.get("text/html") or x.get("image/svg+xml") or x["text/plain"] for x in forms]
    return done.error_in_exec, captured.stdout + captured.stderr + "".join(shown)


def test_the_notebook_shows_what_its_text_says(shell):
    notebook = json.loads((ROOT / "examples" / "concept_learning.ipynb").read_text())
    cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    expected = [
        "",
        "S: .*sky = sunny and air = warm and wind = strong.*It fits all 4 examples",
        '<span class="title">6 concepts fit',
        "<svg.*most general",
        "Start.*Example 1, positive.*Example 3, negative.*Example 4",
        "positive +vote 100%.*negative +vote 0%.*doubt +vote 50%.*doubt +vote 33%",
        "No concept fits",
        "sky = sunny or sky = cloudy|sky = cloudy or sky = sunny",
        f"{2**92:,} concepts fit",
        "(.*?doubt +vote 50%){4}",
    ]
    for cell, pattern in zip(cells, expected, strict=True):
        error, shown = run(shell, cell)
        assert error is None and re.search(pattern, shown, re.DOTALL), shown


def test_a_cell_keeps_its_result_and_shows_values_as_text(shell):
    error, shown = run(shell, f"%%concept kept --learner find-s\n{CELL}")
    assert error is None and "&lt;b&gt;" in shown and "<b>" not in shown
    assert shell.user_ns["kept"].classify(["plain"]).verdict == "negative"


def test_without_the_extra_a_cell_shows_text(shell, monkeypatch):
    monkeypatch.setitem(sys.modules, "induce.pictures.rendering", None)
    assert run(shell, f"%%concept\n{CELL}")[1].startswith("c: 2 examples")


@pytest.mark.parametrize(
    ("line", "cell", "message"),
    [
        ("", CELL.replace("- plain", "- plane"), "6 | - plane"),
        ("--learner find", CELL, "there is no learner `find`"),
        ("--colour", CELL, "the cell's first line is"),
        ('--language "dnf', CELL, "not closed"),
        ("a.concept", CELL, "cannot be the name of a variable"),
        ("--learner rules --trace", CELL, "have a trace"),
    ],
)
def test_a_mistake_in_a_cell_has_no_traceback(shell, line, cell, message):
    error, shown = run(shell, f"%%concept {line}\n{cell}")
    assert error and shown.startswith("error: ") and message in shown


def test_results_show_as_html_without_the_extension_and_load_nothing_early(tmp_path):
    script = f"""
import sys, IPython
shell = IPython.InteractiveShell.instance(ipython_dir={str(tmp_path)!r})
import induce
assert not {{"numpy", "jinja2", "lark"}} & sys.modules.keys()
result = induce.learn(induce.parse({CELL!r}))
shell.display_formatter.active_types = ["text/html"]
print(shell.display_formatter.format(result)[0]["text/html"])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "One concept fits" in done.stdout, done.stderr


def words(text, kind):
    return [word for token, word in ConceptLexer().get_tokens(text) if token in kind]


def test_the_lexer_knows_keywords_from_values():
    text = """concept examples  # a comment
attributes {
  label: real, language
  seats: integer 2..5
}
classes from, positive
language dnf terms=2 for hard
background {
  tall(X) :- X > 1 . % a } in Prolog
}
examples from "a b.csv" label ok
examples {
  - language, -5
}
"""
    keywords = "concept attributes integer classes language for background examples from label"
    assert words(text, Keyword) == [*keywords.split(), "examples"]
    assert words(text, Name.Attribute) == ["label", "seats"]
    assert words(text, Name.Variable) == ["X", "X"]
    assert words(text, Comment) == ["# a comment", "% a } in Prolog"]
    assert words(text, Number) == ["2", "5", "2", "1", "-5"]
    assert '"a b.csv"' in words(text, String) and words(text, Operator)[-1] == "-"


def test_the_lexer_reads_every_example_whole():
    for path in (ROOT / "examples").glob("*.concept"):
        text = path.read_text()
        assert "".join(word for _, word in ConceptLexer().get_tokens(text)) == text
        assert words(text, Error) == [] and words(text, Keyword)[0] == "concept", path


def test_pygments_is_told_of_the_lexer():
    points = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]
    assert resolve_name(points["pygments.lexers"]["concept"]) is ConceptLexer
