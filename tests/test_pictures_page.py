"""The report's page in real browsers from PATH, on local files only.

Chromium runs every test. Firefox runs those where browsers differ, if it and geckodriver are there.
"""

import io
import os
import shutil
from base64 import b64decode
from functools import cache

import numpy as np
import pytest
from pypdf import PdfReader
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

import induce
from induce import limits, pictures
from induce.model.hypotheses import quoted
from test_pictures import ROOT, learned

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage"""
MARKUP = [
    "<script>document.title='run'</script>",
    "\"><img src=x onerror=document.title='run'>",
    "</title></style></svg><!--&amp;",
]
VISIBLE = (
    "return [...document.querySelectorAll(arguments[0])]"
    ".filter(e => e.checkVisibility()).map(e => e.innerText)"
)
in_both = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    chromium, driver = map(shutil.which, ("chromium", "chromedriver"))
    assert chromium and driver, "run `make chromium`"
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    profile = f"--user-data-dir={tmp_path_factory.mktemp('profile')}"
    for flag in [*FLAGS.split(), profile, *["--no-sandbox"] * root]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
        yield running


@pytest.fixture(scope="module")
def firefox():
    firefox, driver = (
        shutil.which("firefox-esr") or shutil.which("firefox"),
        shutil.which("geckodriver"),
    )
    if not (firefox and driver):
        pytest.skip("needs Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = firefox
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as running:
        yield running


@pytest.fixture
def browser(request):
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture
def visit(browser, tmp_path):
    """Open some HTML, and return a function from a selector to the visible texts that it finds."""
    emulates = browser.name != "firefox"

    def visit(html, width=1100, theme="light"):
        (path := tmp_path / "page.html").write_text(html, "utf-8")
        if emulates:
            size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
            browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
            features = [{"name": "prefers-color-scheme", "value": theme}]
            browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        browser.get(path.as_uri())
        return lambda selector: browser.execute_script(VISIBLE, selector)

    yield visit
    if emulates:
        assert browser.get_log("browser") == []  # no error, and nothing that the policy blocked


@cache
def enjoy_sport():
    return pictures.page(learned("enjoy_sport"))


def click(browser, selector):
    browser.find_element("css selector", selector).click()


@pytest.mark.parametrize(
    ("name", "learner", "sections", "words"),
    [
        ("enjoy_sport", "version-space", "lattice verdicts next trace", "6 concepts fit"),
        ("red_circle", "version-space", "lattice verdicts next trace", "One concept fits"),
        ("red_circle_collapsed", "version-space", "verdicts trace", "These examples conflict"),
        ("rectangle", "version-space", "plane lattice verdicts next trace", "4 <= x <= 6"),
        ("taxonomy", "version-space", "lattice verdicts next trace", "shape = polygon"),
        ("two_faults", "version-space", "lattice verdicts next trace", "or os = windows"),
        ("unordered_pair", "version-space", "lattice verdicts next trace", "19 concepts fit"),
        ("toys", "version-space", "lattice verdicts next", "Class ball against the rest"),
        ("trains", "version-space", "verdicts", "eastbound(A) :- has_car(A, B)"),
        ("family_car", "rules", "plane coverage verdicts", "the first that matches"),
        ("enjoy_sport", "find-s", "verdicts trace", "The most specific hypothesis"),
    ],
)
def test_each_kind_of_page_is_whole_on_a_phone(browser, visit, name, learner, sections, words):
    page = pictures.page(learned(name, learner))
    shown, ask = visit(page.html, width=380), browser.execute_script
    found = ask("return [...document.querySelectorAll('section')].map(s => s.id)")
    assert found == ["result", *sections.split(), "examples"]
    assert words in shown("#result")[0] and "Left out" not in shown("main")[0]
    assert shown("h2, h3").count("Predictions") <= 1
    drawn = ask("return [...document.images].map(i => i.naturalWidth > 0 && i.alt > '')")
    assert drawn == [True] * len(page.figures)
    assert ask("return performance.getEntriesByType('resource').length") == 0
    assert ask("const e = document.documentElement; return e.scrollWidth - e.clientWidth") == 0


def test_stepping_through_the_trace(browser, visit):
    shown = visit(enjoy_sport().html)
    click(browser, "#back")
    assert (shown("#steps h3"), shown("#place")) == (["Start"], ["Step 0 of 4"])
    for _ in range(3):
        click(browser, "#forward")
    assert shown("#steps h3") == ["Example 3, negative: rainy, cold, high, strong, warm, change"]
    assert "G added    forecast = same" in shown("#steps > li")[0]
    ActionChains(browser).send_keys(Keys.RIGHT, Keys.RIGHT).perform()
    assert shown("#place") == ["Step 4 of 4"]
    assert shown("#steps figcaption")[0].startswith("6 concepts fit")
    browser.find_element("id", "step").send_keys(Keys.LEFT, Keys.LEFT)
    assert shown("#place") == ["Step 2 of 4"]


def test_a_verdict_opens_to_its_reasons(browser, visit):
    shown = visit(enjoy_sport().html)
    assert shown("summary b") == ["positive", "negative", "doubt", "doubt"]
    assert len(shown("details > .reasons")) == 1
    click(browser, "details:nth-of-type(3) summary")
    assert "the hypotheses that fit the examples disagree" in shown("details > .reasons")[1]


@pytest.mark.parametrize("learner", ["version-space", "rules"])
@pytest.mark.parametrize("text", MARKUP)
def test_users_text_stays_text(browser, visit, learner, text):
    rows = [{text: value} for value in (text, text, "plain", "plain", text)]
    problem = induce.from_data(rows, [text, text, "no", "no", None], positive=text, name=text)
    shown = visit(pictures.page(induce.learn(problem, learner)).html)
    assert browser.title == f"{text} · induce"
    assert shown("h1") == shown("#rows th")[-1:] == [text]
    assert shown("#rows tr:first-child td")[-2:] == [text, text]
    assert quoted(text) in shown("#result")[0] and quoted(text) in shown("summary")[0]
    assert browser.execute_script("return document.scripts.length") == 2  # the code and its data
    assert browser.execute_script("return [...document.images].every(i => i.naturalWidth > 0)")


@in_both
def test_the_page_works_in_a_notebooks_frame(browser, visit):
    shown = visit(enjoy_sport()._repr_html_())
    browser.switch_to.frame(0)
    browser.find_element("id", "forward").send_keys(Keys.ENTER)
    assert shown("#place") == ["Step 1 of 4"]
    browser.find_element("link text", "The examples").send_keys(Keys.ENTER)
    top = browser.execute_script("return examples.getBoundingClientRect().top")
    assert 0 <= top < 640 and shown("h1") == ["enjoy_sport"]
    browser.find_element("link text", "air = warm").send_keys(Keys.ENTER)
    assert shown("#status") == ["3 examples."]
    browser.switch_to.default_content()


def numbers(shown, rows="tr"):
    return [int(cell.split()[-1]) for cell in shown(f"#rows {rows} td:first-child")]


@pytest.fixture(scope="module")
def noisy():
    """Rules on 10,000 rows, with the rows that meet the first, and those that it gets wrong."""
    random = np.random.default_rng(0)
    columns = {"size": random.integers(0, 99, 10_000), "os": random.choice([*"abcd"], 10_000)}
    met = columns["os"] == "c"
    bad = met & (random.random(10_000) > 0.01)
    rules = induce.learn(induce.from_data(columns, bad), "rules")
    return rules, *((np.flatnonzero(flags) + 1).tolist() for flags in (met, met & ~bad))


def test_choosing_a_rule_shows_its_rows_with_the_errors_first(browser, visit, noisy):
    rules, met, wrong = noisy
    shown = visit(pictures.page(rules).html)
    assert numbers(shown) == [*range(1, 51)]
    browser.find_element("link text", "os = c").send_keys(Keys.ENTER)
    assert shown("#status") == [
        f"{len(met):,} examples, {len(wrong)} of them wrong. Shown: 1 to 50."
    ]
    assert numbers(shown, ".wrong") == wrong and shown("#rows b") == ["✗ wrong"] * len(wrong)
    assert shown("#rows th") == ["example", "rule", "label", "os", "size"]
    assert set(shown("#rows td:nth-child(4)")) == {"c"}
    ActionChains(browser).send_keys(Keys.TAB * 3, Keys.ENTER).perform()  # menu, Earlier, Later
    assert numbers(shown) == [*wrong, *(n for n in met if n not in wrong)][50:100]
    browser.find_element("id", "selection").send_keys(Keys.UP)
    assert numbers(shown) == numbers(shown, ".wrong") == wrong
    browser.find_element("link text", "no rule matches").send_keys(Keys.ENTER)
    assert numbers(shown) == [n for n in range(1, 200) if n not in met][:50]


def test_past_its_limit_the_page_keeps_the_errors_and_says_so(browser, visit, noisy, monkeypatch):
    rules, met, wrong = noisy
    monkeypatch.setattr(limits, "PICTURED_ROWS", 200)
    shown = visit(pictures.page(rules).html)
    assert "The page holds 200 of these." in shown("#status")[0]
    click(browser, "#result a.rule")
    assert numbers(shown, ".wrong") == wrong and shown("#status")[0].startswith(f"{len(met):,} ")


@pytest.mark.parametrize(
    ("name", "learner", "link", "rows", "marks"),
    [
        ("trains", "clauses", "eastbound(A)", [1, 2, 3, 4], []),
        ("red_circle_collapsed", "version-space", "The conflict", None, []),
        ("red_circle_collapsed", "best-fit", "The errors", None, ["✗ wrong"]),
    ],
)
def test_choosing_another_part(browser, visit, name, learner, link, rows, marks):
    result = learned(name, learner)
    shown = visit(pictures.page(result).html)
    browser.find_element("partial link text", link).send_keys(Keys.ENTER)
    assert numbers(shown) == (rows or result.conflict or result.misclassified) != []
    assert shown("#rows b") == marks


def test_choosing_a_cause(browser, visit):
    runs = (ROOT / "examples" / "flaky_runs.csv").read_text().splitlines()
    result = induce.learn(induce.load(ROOT / "examples" / "flaky_runs.csv"), "causes")
    shown = visit(pictures.page(result).html)
    browser.find_element("link text", "db = pg and tls = off").send_keys(Keys.ENTER)
    db, tls = map(runs[0].split(",").index, ("db", "tls"))
    cells = [line.split(",") for line in runs]
    assert numbers(shown) == [n for n, c in enumerate(cells) if (c[db], c[tls]) == ("pg", "off")]


@in_both
def test_back_returns_to_the_step_and_the_rows(browser, visit, tmp_path):
    shown = visit(enjoy_sport().html)
    browser.find_element("id", "step").send_keys(Keys.RIGHT * 3)
    Select(browser.find_element("id", "selection")).select_by_visible_text("sky = sunny")
    (other := tmp_path / "other.html").write_text("<title>other</title>")
    browser.get(other.as_uri())
    for come_back in browser.back, browser.refresh:
        come_back()
        assert browser.find_element("id", "step").get_property("value") == "3"
        assert shown("#place") == ["Step 3 of 4"] and shown("#steps h3")[0].startswith("Example 3")
        assert numbers(shown) == [1, 2, 4]
        assert browser.find_element("id", "selection").get_property("value") == "sky = sunny"


@in_both
def test_a_wide_table_prints_whole(browser, visit):
    rows = [{f"column{at:02}": f"{word}{at:02}" for at in range(40)} for word in ("p", "q")]
    rows[1] = rows[0] | {"column39": "q39"}
    result = induce.learn(induce.from_data(rows * 2, ["yes", "no"] * 2), "simplest")
    shown = visit(pictures.page(result).html)
    pages = PdfReader(io.BytesIO(b64decode(browser.print_page()))).pages
    words = " ".join(page.extract_text() for page in pages)
    for at in *range(29), 39:  # the first columns, and the one that was learned
        assert f"column{at:02}" in words and f"p{at:02}" in words
    assert "q39" in words and len(shown("table")) == 1


def test_on_a_phone_a_figure_is_readable_or_whole(browser, visit):
    page = pictures.page(learned("rectangle", "find-s"))
    visit(page.html, width=380)
    points = page.figures["plane"].figure().get_figwidth() * 72
    width = "return document.images[0].getBoundingClientRect().width"
    assert browser.execute_script(width) / points * 10 >= 11  # pixels, for type of 10 points
    click(browser, "figure input")
    assert browser.execute_script(width) < 380


@pytest.mark.parametrize(("theme", "ground"), [("light", "ffffff"), ("dark", "1a2029")])
def test_a_figure_has_the_ground_of_the_page(browser, visit, theme, ground):
    from matplotlib.image import imread

    visit(pictures.page(learned("red_circle", "rules")).html, theme=theme)
    pixels = imread(io.BytesIO(browser.find_element("tag name", "img").screenshot_as_png))
    assert [*pixels[3, 3, :3] * 255] == pytest.approx([*bytes.fromhex(ground)], abs=2)


def test_japanese_and_backticks_keep_their_shape(browser, visit, tmp_path):
    rows = "".join(f"{'w' * 90},これは日本語の説明です,{label}\n" for label in ("a`b", "no"))
    (path := tmp_path / "odd.csv").write_text(f"word,説明,ok\n{rows}", "utf-8")
    problem = induce.load(path, positive="a`b", nominal=["word", "説明"])
    shown = visit(pictures.page(induce.learn(problem)).html, width=380)
    assert "positive `a`b`" in shown("header p")[0]
    heights = browser.execute_script(
        "return [...document.querySelectorAll('td:last-child')].map(cell => {"
        "const range = new Range(); range.selectNodeContents(cell);"
        "return range.getBoundingClientRect().height })"
    )
    assert len(heights) == 4 and max(heights) < 30
