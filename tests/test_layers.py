"""Imports run one way, as docs/architecture.md says, and the limits are as docs/limits.md says."""

import ast
import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from induce import limits

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "engine" / "induce"
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


def layers():
    page = (ROOT / "docs" / "architecture.md").read_text()
    table = page[page.index("## Layers") : page.index("## Ways")]
    rows = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    return {name: depth for depth, row in enumerate(rows) for name in re.findall(r"`(\w+)`", row)}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_a_package_imports_only_from_the_layers_before_it():
    depths, backwards = layers(), []
    for path in SOURCE.glob("[!_]*/**/*.py"):
        own = path.relative_to(SOURCE).parts[0]
        used = {name.split(".")[1] for name in imported(path) if name.startswith("induce.")}
        backwards += [(path.name, name) for name in used - {own} if depths[name] >= depths[own]]
    assert backwards == []


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    paths = {
        ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts): path
        for path in SOURCE.rglob("*.py")
    }
    modules = {name.removesuffix(".__init__"): path for name, path in paths.items()}
    graph = {
        module: {name if name in modules else name.rpartition(".")[0] for name in imported(path)}
        for module, path in modules.items()
    }
    TopologicalSorter(graph).prepare()  # a CycleError names the circle


def test_only_one_module_imports_pyswip():
    importing = re.compile(r"(from |import |import_module\(.)pyswip")
    users = [path.name for path in SOURCE.rglob("*.py") if importing.search(path.read_text())]
    assert users == ["embedding.py"]


def stated_limits():
    """Read each figure that is followed by a name, as in `128 MiB<!--CONCEPT_BYTES-->`."""
    page, stated = (ROOT / "docs" / "limits.md").read_text(), defaultdict(set)
    figure = r"(\d[\d,]*(?:\.\d+)?)(?:\^(\d+))?(?: ([KMG]iB))? ?<!-- ?(\w+) ?-->"
    for base, power, unit, name in re.findall(figure, page):
        stated[name].add(float(base.replace(",", "")) ** int(power or 1) * UNITS[unit])
    return stated


@pytest.mark.parametrize("name", sorted({*filter(str.isupper, vars(limits)), *stated_limits()}))
def test_a_limit_is_stated(name):
    assert stated_limits()[name] == {getattr(limits, name)}, (
        f"docs/limits.md should give its figure, and then <!--{name}-->"
    )
