"""The report's page in a real browser: Chromium from PATH, on local files only."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

import induce
from induce import pictures
from induce.model.hypotheses import quoted
from test_pictures import learned

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage"""
MARKUP = [
    "<script>document.title='run'</script>",
    "\"><img src=x onerror=document.title='run'>",
    "</title></style></svg><!--&amp;",
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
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


@pytest.fixture
def visit(browser, tmp_path):
    """Open some HTML, and return a function from a selector to the visible texts that it finds."""

    def visit(html, width=1100):
        (path := tmp_path / "page.html").write_text(html, "utf-8")
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.get(path.as_uri())
        return lambda selector: browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter(e => e.checkVisibility()).map(e => e.innerText)",
            selector,
        )

    yield visit
    assert browser.get_log("browser") == []  # no error, and nothing that the policy had to block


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
    shown = visit(pictures.page(learned("enjoy_sport")).html)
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
    shown = visit(pictures.page(learned("enjoy_sport")).html)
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
    assert shown("h1") == shown("#examples th")[2:] == [text]
    assert shown("#examples td")[:3] == ["1", text, text]
    assert quoted(text) in shown("#result")[0] and quoted(text) in shown("summary")[0]
    assert browser.execute_script("return document.scripts.length") == 1
    assert browser.execute_script("return [...document.images].every(i => i.naturalWidth > 0)")


def test_the_page_works_in_a_notebooks_frame(browser, visit):
    shown = visit(pictures.page(learned("enjoy_sport"))._repr_html_())
    browser.switch_to.frame(0)
    browser.find_element("id", "forward").send_keys(Keys.ENTER)
    assert shown("#place") == ["Step 1 of 4"]
    browser.find_element("link text", "The examples").send_keys(Keys.ENTER)
    top = browser.execute_script("return examples.getBoundingClientRect().top")
    assert 0 <= top < 640 and shown("h1") == ["enjoy_sport"]
    browser.switch_to.default_content()
