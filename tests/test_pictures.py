"""The figures are read back from matplotlib or from their SVG, and set against the answers."""

import re
import sys
from itertools import pairwise, product
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, PathPatch

import induce
from induce import limits, pictures
from induce.learners.single_hypothesis import SingleHypothesis
from induce.pictures.members import MOST, covering_pairs, members
from induce.pictures.text import measure, wrap

ROOT = Path(__file__).parents[1]
SVG = "{http://www.w3.org/2000/svg}"
NUMBER = re.compile(r"-?\d+\.?\d*")


def learned(name, learner="version-space", **options):
    folder = "examples" if (ROOT / "examples" / f"{name}.concept").exists() else "tests/cases"
    return induce.learn(induce.load(ROOT / folder / f"{name}.concept", **options), learner)


def texts(picture):
    return [each.text for each in ElementTree.fromstring(picture.svg()).iter(f"{SVG}text")]


def boxes_and_arrows(picture):
    """Return the text in each box, and the boxes at the tail and the head of each arrow."""
    figure = picture.figure()
    frames = [a.get_bbox() for a in figure.artists if type(a) is FancyBboxPatch and a.get_lw()]
    assert not any(a.overlaps(b) for a, b in product(frames, frames) if a is not b)
    names = [
        " and ".join(t.get_text() for t in figure.texts if frame.contains(*t.get_position()))
        for frame in frames
    ]

    def near(point):
        return next((n for n, f in zip(names, frames, strict=True) if f.padded(2).contains(*point)))

    paths = [a._path_original.vertices for a in figure.artists if type(a) is FancyArrowPatch]
    return names, ((near(path[0]), near(path[-1])) for path in paths)


def legend(picture):
    return [text.get_text() for text in picture.figure().axes[0].get_legend().get_texts()]


@pytest.mark.parametrize(("figure", "name"), [("lattice", "enjoy_sport"), ("plane", "family_car")])
def test_the_figures_in_the_docs_are_what_the_code_draws(figure, name):
    def shapes(svg):
        every = [e for e in ElementTree.fromstring(svg).iter() if e.tag[len(SVG) :] != "g"]
        looks = [
            (e.tag, (e.text or "").strip(), re.findall("#\\w{6}\\b", e.get("style", "")))
            for e in every
        ]
        places = " ".join(e.get(key, "") for e in every for key in ("d", "x", "y"))
        return looks, [*map(float, NUMBER.findall(places))]

    looks, places = shapes(getattr(pictures, figure)(learned(name)).svg())
    kept = (ROOT / "docs" / f"{figure}.svg").read_text()
    redraw = f"copy {figure}.svg from `induce report examples/{name}.concept --figures DIR`"
    assert shapes(kept) == (looks, pytest.approx(places, abs=2)), redraw
    assert next(ElementTree.fromstring(kept).iter(f"{SVG}path")).get("style") == "fill: #ffffff"


def test_enjoy_sport_is_mitchells_figure():
    sunny, warm, strong = "sky = sunny", "air = warm", "wind = strong"
    pairs = [(sunny, warm), (sunny, strong), (warm, strong)]
    boxes, arrows = boxes_and_arrows(pictures.lattice(learned("enjoy_sport")))
    assert len(boxes) == 6
    assert sorted(arrows) == sorted(
        [(" and ".join(pair), f"{sunny} and {warm} and {strong}") for pair in pairs]
        + [(one, " and ".join(pair)) for pair in pairs for one in pair if one != strong]
    )


@settings(max_examples=30)
@given(
    st.sampled_from(["conjunctive", "conjunctive sets", "conjunctive max=2"]),
    st.lists(st.tuples(st.integers(0, 23), st.booleans()), min_size=3, max_size=5),
)
def test_the_members_and_their_order_are_those_of_their_instances(language, examples):
    instances = list(product("abcd", "lmh", "xy"))
    rows = "".join(f"{'-+'[label]} {', '.join(instances[i])}\n" for i, label in examples)
    domains = "p: left(a, b), right(c, d)\nq: l < m < h\nr: x, y"
    text = f"concept c\nattributes {{\n{domains}\n}}\nexamples {{\n{rows}}}"
    space = induce.learn(induce.parse(text, language=language))
    every = members(space)
    if every is None:
        assert space.size > MOST or not space.size or not space.problem.positive.any()
        return

    def covers(hypothesis, instance):
        return (
            SingleHypothesis(space.problem, (hypothesis,), "").classify(instance).verdict
            == "positive"
        )

    sets = [frozenset(i for i, x in enumerate(instances) if covers(h, x)) for h in every]
    assert len(set(sets)) == len(sets) == space.size
    assert all((i in some) == label for some in sets for i, label in examples)
    assert set(covering_pairs(space.space.order, every)) == {
        (i, j)
        for (i, low), (j, high) in product(enumerate(sets), repeat=2)
        if low < high and not any(low < between < high for between in sets)
    }


def test_a_large_space_is_summarised():
    first = {f"c{i}": "on" for i in range(30)}
    second = first | {f"c{i}": "off" for i in range(20)}
    picture = pictures.lattice(induce.learn(induce.from_data([first, second], ["yes", "no"])))
    boxes, _ = boxes_and_arrows(picture)
    assert boxes[0].endswith("… 22 more")
    assert boxes[1] == f"{2**30 - 2**10:,} concepts fit, from G up to S"
    assert (len(boxes[2:-1]), boxes[-1]) == (12, "and 8 more")


@pytest.mark.parametrize(
    ("name", "learner", "language"),
    [
        ("rectangle", "version-space", None),
        ("family_car", "version-space", None),
        ("family_car", "version-space", "dnf terms=2"),
        ("family_car", "find-s", None),
        ("rectangle", "rules", None),
    ],
)
def test_every_point_of_the_plane_lies_in_the_region_of_its_verdict(name, learner, language):
    result = learned(name, learner, language=language)
    axes = pictures.plane(result).figure().axes[0]
    key = axes.get_legend()
    verdicts = {
        patch.get_facecolor(): text.get_text().split()[-1]
        for patch, text in zip(key.legend_handles, key.get_texts(), strict=True)
        if hasattr(patch, "get_facecolor")
    }
    areas = [a for a in axes.get_children() if type(a) is PathPatch and a.get_fill()]
    random = np.random.default_rng(0)
    points = random.random((80, 2)) * (60, 220)
    for point in product(range(11), repeat=2) if name == "rectangle" else points.tolist():
        drawn = [verdicts[a.get_facecolor()] for a in areas if a.get_path().contains_point(point)]
        assert drawn == [result.classify(point).verdict], point


def test_the_plane_has_the_examples_and_the_outlines_of_s_and_g():
    axes = pictures.plane(learned("family_car")).figure().axes[0]
    assert axes.lines[0].get_xydata().tolist() == [[21.5, 85], [27, 120], [32, 100], [25, 95]]
    corners = [p.get_bbox().extents.tolist() for p in axes.patches if hasattr(p, "get_bbox")]
    assert corners == [[21.5, 85, 32, 120], [19, 60, 48, 190], [14, 60, 48, 150]]


def test_each_member_of_g_has_its_own_dash():
    picture = pictures.plane(learned("family_car"))
    outlines = [p for p in picture.figure().axes[0].patches if hasattr(p, "get_bbox")]
    assert len({outline.get_linestyle() for outline in outlines}) == 3
    assert {"G, most general (1 of 2)", "G, most general (2 of 2)"} < {*legend(picture)}


@pytest.mark.parametrize(
    ("x", "y", "ticks"),
    [
        (
            ["123456000001", "123456000003", "123456000009"],
            ["123456000.11", "123456000.15", "123456000.19"],
            {"123456000005", "123456000.15"},
        ),
        (
            ["14/01/2026", "20/03/2026", "28/05/2026"],
            ["3.9", "3.10", "3.11"],
            {"20/03/2026", "3.10"},
        ),
    ],
)
def test_axes_show_values_in_full_and_as_spelled(tmp_path, x, y, ticks):
    rows = "".join(f"{a},{b},{c}\n" for a, b, c in zip(x, y, ["no", "yes", "no"], strict=True))
    (path := tmp_path / "table.csv").write_text(f"x,y,ok\n{rows}")
    picture = pictures.plane(induce.learn(induce.load(path, positive="yes")))
    assert ticks < {*texts(picture)}
    axes = picture.figure().axes[0]
    assert axes.yaxis.get_tightbbox().x0 > 0
    labels = [label.get_window_extent() for label in axes.get_xticklabels()]
    assert not any(a.overlaps(b) for a, b in pairwise(labels))


def test_long_values_that_differ_in_the_middle_get_different_labels():
    values = [f"{'start/' * 30}{a}{'/middle' * 20}{b}{'/end' * 40}" for a, b in product("xy", "xy")]
    labels = {tuple(wrap(value, 190, among=values)) for value in values}
    assert len(labels) == 4 and max(map(len, labels)) <= 3
    points = [[n, n] for n in range(4)]
    names = legend(pictures.plane(induce.learn(induce.from_data(points, values))))
    assert len(set(names)) == len(names)
    rules = induce.learn(induce.from_data([[v] for v in values] * 9, [*"abcd"] * 9), "rules")
    conditions = re.findall(r"if (.*?)then", "".join(texts(pictures.coverage(rules))))
    assert len(set(conditions)) == 3


def test_a_collapse_rings_its_conflict_and_shades_nothing():
    space = induce.learn(induce.from_data([[1, 1], [9, 2], [5, 5], [3, 3]], [1, 0, 1, 0]))
    picture = pictures.plane(space)
    assert legend(picture)[2:] == ["in conflict"]
    assert picture.figure().axes[0].lines[2].get_xydata().tolist() == [[1, 1], [5, 5], [3, 3]]


def test_a_crowded_plane_says_what_it_leaves_out():
    points = np.random.default_rng(0).random((5_000, 2))
    inside = (points > 0.5).all(axis=1)
    points[np.flatnonzero(~inside)[:3], 0] = np.nan
    picture = pictures.plane(induce.learn(induce.from_data(points, inside)))
    assert "of the examples are drawn" in picture.caption
    assert "Not drawn: 3 examples with an unknown value" in picture.caption
    drawn = picture.figure().axes[0].lines[0].get_xydata()
    assert (drawn.min(axis=0) == points[inside].min(axis=0)).all() and len(drawn) < inside.sum()


def test_what_would_take_a_long_search_is_left_out_with_a_word(monkeypatch):
    monkeypatch.setattr(limits, "PICTURED_SEARCH", 9)
    page = pictures.page(learned("family_car", language="dnf terms=2"))
    assert "in doubt" not in legend(page.figures["plane"])
    assert "regions would take too long" in page.html and "<code>induce next</code>" in page.html
    assert "in doubt" in legend(pictures.plane(learned("family_car")))


def test_a_trace_whose_first_step_would_explode_is_refused():
    rows = [["a"] * 30, ["b"] * 30]
    space = induce.learn(induce.from_data(rows, ["no", "yes"], language="dnf terms=2"))
    with pytest.raises(induce.LimitError, match="too large to follow"):
        pictures.trace(space)


def test_the_bars_count_each_rules_errors():
    rows, labels = [["mac"]] * 10 + [["bsd"]] * 20, ["yes"] * 9 + ["no"] * 21
    found = texts(pictures.coverage(induce.learn(induce.from_data(rows, labels), "rules")))
    assert found == [
        "1.",
        "if x0 = mac",
        "then yes",
        "9 right, 1 wrong",
        "otherwise no",
        "20 right",
    ]


def test_a_trace_has_a_figure_for_each_step():
    figures = pictures.trace(learned("enjoy_sport"))
    sizes = [re.search(r"(\d+) concepts", figure.caption)[1] for figure in figures]
    assert sizes == ["973", "64", "32", "28", "6"]
    assert "Example 3, negative: rainy, cold, high, strong, warm, change" in texts(figures[3])
    assert len(pictures.trace(learned("enjoy_sport", "find-s"))) == 4
    assert "No concept fits" in pictures.trace(learned("red_circle_collapsed"))[-1].caption


@pytest.mark.parametrize(("most", "cut"), [(3, True), (4, False)])
def test_a_long_trace_shows_its_start_and_says_so(monkeypatch, most, cut):
    monkeypatch.setattr(limits, "PICTURED_STEPS", most)
    space, note = learned("enjoy_sport"), "The trace stops after example 3 of 4"
    figures = pictures.trace(space)
    assert len(figures) == most + 1
    assert (note in figures[-1].caption) == (note in pictures.page(space).html) == cut


def test_formats_are_the_same_on_every_run_whatever_the_users_settings(tmp_path):
    for kind, start in {"svg": b"<?xml", "png": b"\x89PNG", "pdf": b"%PDF"}.items():
        pictures.lattice(learned("enjoy_sport")).save(first := tmp_path / f"a.{kind}")
        with matplotlib.rc_context({"figure.facecolor": "black", "font.size": 30}):
            pictures.lattice(learned("enjoy_sport")).save(second := tmp_path / f"b.{kind}")
        assert first.read_bytes() == second.read_bytes()
        assert first.read_bytes().startswith(start)
    assert pictures.lattice(learned("enjoy_sport"))._repr_svg_() == (tmp_path / "a.svg").read_text()


def test_values_stay_text_in_a_figure():
    row = {"<b>": "</text>&", "$x^{$": "\x1b[2J\u202e"}
    picture = pictures.lattice(induce.learn(induce.from_data([row], ["yes"])))
    shown = " ".join(texts(picture))
    assert all(part in shown for part in ("<b>", "</text>&", "$x^{$", "[2J", "\\u202e"))
    assert picture.png().startswith(b"\x89PNG")


@given(st.text("abW 表…", max_size=120), st.integers(1, 3))
def test_wrapped_text_fits_its_room(text, most):
    lines = wrap(text, 200, most)
    assert len(lines) <= most and max(map(measure, lines)) <= 202
    assert measure(text) > 200 or lines == [text]


@pytest.mark.parametrize(
    ("draw", "name", "learner", "message"),
    [
        (pictures.lattice, "red_circle_collapsed", "version-space", "no concept fits"),
        (pictures.lattice, "enjoy_sport", "rules", "use the learner `version-space`"),
        (pictures.lattice, "toys", "version-space", "take one class"),
        (pictures.plane, "enjoy_sport", "version-space", "two numeric attributes"),
        (pictures.coverage, "enjoy_sport", "find-s", "use the learner `rules`"),
        (pictures.trace, "enjoy_sport", "rote", "only a version space and Find-S"),
        (lambda r: pictures.page(r.problem), "enjoy_sport", "rote", "what `induce.learn` returns"),
        (lambda r: pictures.plane(r).save("a.gif"), "rectangle", "find-s", "cannot save"),
    ],
)
def test_a_figure_that_does_not_apply_is_refused(draw, name, learner, message):
    with pytest.raises(induce.InduceError, match=message):
        draw(learned(name, learner))


def test_the_command_writes_the_page_and_the_figures(cli, tmp_path):
    file, page = ROOT / "examples" / "enjoy_sport.concept", tmp_path / "page.html"
    assert cli("report", file, "-o", page, "--figures", tmp_path / "f").status == 0
    assert page.read_text() == cli("report", file).out
    names = sorted(path.name for path in (tmp_path / "f").iterdir())
    assert names == ["lattice.svg", *(f"step-0{n}.svg" for n in range(5))]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "runs.csv"], "would replace"),
        (["-o", "other.xlsx"], "would replace"),
        (["-o", "page.png"], "the page is HTML"),
        (["-o", "missing/page.html"], "cannot write"),
        (["--format", "png"], "add `--figures DIR`"),
        (["--figures", "runs.csv"], "cannot make the folder"),
    ],
)
def test_bad_options_harm_no_file(cli, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    files = {"runs.csv": "os,fails\nmac,yes\nbsd,no\n", "other.xlsx": "data"}
    for name, text in files.items():
        Path(name).write_text(text)
    outcome = cli("report", "runs.csv", *options)
    assert outcome.status == 2 and message in outcome.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_without_matplotlib_the_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    outcome = cli("report", ROOT / "examples" / "enjoy_sport.concept")
    assert (outcome.status, outcome.out) == (2, "") and "pip install '.[plot]'" in outcome.err


@pytest.mark.parametrize(
    ("name", "learner"),
    [
        *product(["enjoy_sport", "taxonomy", "rectangle"], ["version-space", "find-s"]),
        ("red_circle_collapsed", "version-space"),
    ],
)
def test_the_steps_of_a_trace_have_one_size_and_fit_in_it(name, learner):
    figures = [picture.figure() for picture in pictures.trace(learned(name, learner))]
    assert len({tuple(figure.get_size_inches()) for figure in figures}) == 1
    for figure in figures:
        for artist in (*figure.artists, *figure.texts):
            assert all(figure.bbox.contains(*xy) for xy in artist.get_window_extent().corners())


def test_a_step_shades_what_it_adds_to_s_and_g():
    def shaded(picture):
        figure = picture.figure()
        boxes = [a for a in figure.artists if type(a) is FancyBboxPatch and a.get_lw() > 1]
        frames = [box.get_bbox() for box in boxes if box.get_facecolor() != (1, 1, 1, 1)]
        return {t.get_text() for t in figure.texts for f in frames if f.contains(*t.get_position())}

    start, _, _, third, fourth = map(shaded, pictures.trace(learned("enjoy_sport")))
    assert (start, third) == (set(), {"sky = sunny", "air = warm", "forecast = same"})
    assert fourth == {"sky = sunny", "air = warm", "wind = strong"}


def test_figures_left_from_an_earlier_run_are_named_and_kept(cli, tmp_path):
    for name in ("step-01.png", "step-07.svg", "notes.svg"):
        (tmp_path / name).write_text("old")
    done = cli("report", ROOT / "examples" / "enjoy_sport.concept", "--figures", tmp_path)
    assert done.err.endswith("still holds 1 earlier figure: `step-07.svg`\n")
    assert (tmp_path / "step-07.svg").read_text() == "old"


@pytest.mark.parametrize("language", ["unbiased", "dnf terms=2"])
def test_a_small_space_of_another_language_shows_its_boundaries(language):
    problem = induce.from_data([["a"], ["b"]], ["yes", "no"], language=language)
    assert "Only the boundaries" in pictures.lattice(induce.learn(problem)).caption


def test_the_unbiased_learner_has_steps():
    problem = induce.from_data([["a"], ["b"]], ["yes", "no"], language="unbiased")
    figures = pictures.page(induce.learn(problem)).figures
    assert {"only (a)", "anything"} <= {*texts(figures["step-01"])}
    assert {"only (a)", "all but (b)"} <= {*texts(figures["step-02"])}
