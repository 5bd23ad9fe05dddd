"""The REPL: piped, in a terminal, and as a library in a plain swipl."""

import os
import signal
import subprocess
import sys
import time
from itertools import combinations, product
from pathlib import Path

import pexpect
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from brute import cases
from induce.logic.order import Order
from induce.model.instances import encode
from induce.repl import membership
from induce.repl.terms import hypothesis_from, hypothesis_term
from induce.version_space.list_then_eliminate import consistent
from interfaces import atom, repl, swipl

EXAMPLES = Path(__file__).parents[1] / "examples"
SPORT = EXAMPLES / "enjoy_sport.concept"
CASES = Path(__file__).parent / "cases"


def loading(path, options="[]"):
    return f"load_concept({atom(str(path))}, {options})."


def check(dialogue, *arguments):
    """Run `query => answer | answer` lines."""
    turns = [line.strip().split(" => ") for line in dialogue.strip().splitlines()]
    done = repl("\n".join(query for query, _ in turns), *arguments)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [x for _, answers in turns for x in answers.split(" | ")]


def test_the_textbook_example():
    check(
        """
        g_boundary(H). => H = [sky=sunny] | H = [air=warm]
        s_boundary(H), find_s(H). => H = [sky=sunny, air=warm, wind=strong]
        classify([sky=rainy, air=cold], V). => V = negative
        vote([sky=sunny, air=warm, wind=light], V). => V = 0.5
        example(N, [sky=rainy|_], L). => N = 3, L = negative
        example(5, _, _). => false
        aggregate_all(count, in_version_space(_), N). => N = 6
        in_version_space([wind=strong, sky=sunny]). => true
        in_version_space([sky=[sunny, cloudy]]). => false
        in_version_space(or([[sky=sunny], [air=warm]])). => false
        covers([sky=sunny], [air=warm]). => false
        covers(or([[air=warm], [air\\=warm]]), []). => true
        more_general([sky=sunny], [air=warm, sky=sunny]). => true
        more_general(nothing, [sky=[]]). => true
        next_question(_X), vote(_X, V). => V = 0.5
        add_example([sky=cloudy, air=warm, wind=light], positive). => true
        s_boundary(H). => H = [air=warm]
        next_question(X). => false
        add_example([sky=sunny, air=warm], negative), s_boundary(H). => false
        undo, undo, g_boundary(H). => H = [sky=sunny] | H = [air=warm]
        """,
        SPORT,
    )


def test_backgrounds_and_other_languages():
    check(
        f"""
        s_boundary(H). => H = [area>=40, area=<120, rent>=550, rent=<1700, good_value=true]
        roomy([area=80]). => true
        {loading(EXAMPLES / "lamps.concept")} => true
        current_predicate(roomy/1). => false
        abduce(dark(hall), A). => A = [blown(ground_floor)] | A = [dead_bulb(hall)]
        feeds(X, hall). => X = ground_floor
        dark(hall). => false
        {loading(EXAMPLES / "night_outage.concept")} => true
        g_boundary(H), in_version_space(H), covers(H, [hour=4]). => H = hours(21, 5)
        more_general(hours(23, 1), hours(22, 1)). => false
        {loading(EXAMPLES / "grandparent.concept")} => true
        example(1, X, _), call(X), classify(X, V). => X = grandparent(ada, dan), V = positive
        {loading(CASES / "unordered_pair.concept")} => true
        forall(g_boundary(_H), (_H = objects([_, _]), in_version_space(_H))). => true
        """,
        EXAMPLES / "flats.concept",
    )


def test_a_table_with_several_classes_and_a_new_value(tmp_path):
    path = tmp_path / "runs.csv"
    path.write_text("result,os,py\n" + "ok,linux,3.9\nslow,mac,3.10\ncrash,bsd,3.10\n" * 4)
    options = "[label(result), positive(ok), nominal(py), language('conjunctive sets')]"
    check(
        f"""
        classify([os=mac, py='3.10'], C). => C = slow
        s_boundary(ok-H). => H = [os=linux, py='3.9']
        add_example([os=größe, py='3.9'], ok), example(13, X, _). => X = [os=größe, py='3.9']
        in_version_space(ok-[py='3.9']). => true
        g_boundary(_H), covers(_H, [py='3.9']), more_general(_H, _H), _H = C-_. => C = ok
        {loading(path, options)} => true
        g_boundary([py\\=V]). => V = '3.10'
        """,
        *(path, "--label", "result", "--learner", "rules"),
    )
    done = repl("classify([py=3.10], C).", path, "--label", "result")
    assert "write it in quotes, as in `py='3.10'`" in done.stderr


def test_the_learner_causes_follows_added_runs(tmp_path):
    runs = ["linux,pg,pass", "linux,lite,pass", "mac,lite,pass", "mac,pg,fail"] * 3
    (path := tmp_path / "runs.csv").write_text("\n".join(["os,db,result", *runs]))
    check(
        """
        classify([os=mac, db=pg], V). => V = positive
        classify([os=linux, db=pg], V). => V = negative
        forall(between(1, 9, _), add_example([os=linux, db=pg], positive)). => true
        classify([os=linux, db=pg], V). => V = positive
        """,
        *(path, "--label", "result", "--positive", "fail", "--learner", "causes"),
    )


def test_undo_takes_back_one_example_at_a_time(tmp_path):
    (path := tmp_path / "runs.csv").write_text("os,ok\nlinux,yes\nmac,no\nlinux,yes\n")
    check(
        """
        add_example([os=mac], negative), add_example([os=mac], negative). => true
        add_example([os=bsd], positive), add_example([os=dos], positive). => true
        s_boundary(H). => H = [os=[linux, bsd, dos]]
        add_example([os=mac], positive), s_boundary(H). => false
        undo, undo, example(6, X, L), \\+ example(7, _, _). => X = [os=bsd], L = positive
        undo, undo, g_boundary(H), \\+ example(5, _, _). => H = [os\\=mac]
        undo, s_boundary(H), \\+ example(4, _, _). => H = [os=linux]
        """,
        *(path, "--language", "conjunctive sets"),
    )


def test_a_mistake_gets_a_message_and_the_session_goes_on():
    mistakes = {
        "classify([sky=suny], V).": "did you mean `sunny`?",
        "classify([skies=sunny], V).": "`skies` is not an attribute",
        "classify(sunny, V).": "a list of Attribute=Value",
        "classify([sky=sunny|_], V).": "error: ",
        "classify([sky=1r3], V).": "only atoms, integers",
        "classify([sky=f(x)], V).": "`f(x)` is not a value",
        "classify([sky=sunny, sky=rainy], V).": "given twice",
        "covers(H, []).": "has to be given",
        "covers([sky>=sunny], []).": "have no order",
        "add_example([], maybe).": "`maybe` is not a label",
        "undo.": "no added example",
        "abduce(a, E).": "nothing to assume",
        "load_concept('absent.concept').": "absent.concept",
        loading(SPORT, "[colour(red)]"): "--colour",
        "clasify(X).": "`clasify/1` is not defined",
        "a b.": "Syntax error",
        loading(EXAMPLES / "flats.concept") + " good_value([area=0, rent=1]).": "flats.concept:15",
        loading(EXAMPLES / "family_car.concept") + " in_version_space(H).": "infinitely many",
        loading(EXAMPLES / "lamps.concept") + " add_example([], positive).": "no attributes",
    }
    text = "".join(f"{query}\nformat(user_error, '====', []).\n" for query in mistakes)
    done = repl(f"{text}{loading(SPORT)} classify([], V).", SPORT)
    for message, said in zip(mistakes.values(), done.stderr.split("===="), strict=False):
        assert message in said
    assert (done.returncode, done.stdout.splitlines()[-1]) == (2, "V = doubt")
    assert "Traceback" not in done.stderr


def test_a_background_cannot_take_over_the_top_level(tmp_path):
    path = tmp_path / "hooks.concept"
    path.write_text(
        SPORT.read_text()
        + "background {\nterm_expansion(_, halt).\nclassify(a, b).\n"
        + "loop(N) :- between(N, inf, _), fail.\n}\n"
    )
    done = repl("my_classify(a, X). expand_term(a, X). loop(0). classify([], X).", path)
    assert done.stdout.splitlines() == ["X = b", "X = a", "X = doubt"]
    assert "in a rule for `loop/1`" in done.stderr


@pytest.mark.parametrize("family", ["conjunctive", "dnf", "objects"])
@settings(max_examples=8)
@given(data=st.data())
def test_membership_agrees_with_brute_force(family, data):
    case = data.draw(cases(family))
    problem, members = induce.parse(case.text()), set(case.members())
    everything = [*consistent(Order(problem.take([])))]
    for hypothesis in everything[:: 1 + len(everything) // 15]:
        term = hypothesis_term(hypothesis)
        meaning = case.meaning(hypothesis.as_json())
        assert case.meaning(hypothesis_from(problem, term).as_json()) == meaning
        assert membership.is_member(problem, term) == (meaning in members)


def test_sets_of_instances_mean_what_they_say():
    problem = induce.parse(
        "concept c\nlanguage unbiased\nattributes {\na: x, y, z\n}\nexamples {\n+ x\n- y\n}"
    )
    sets = [
        ((name, [[("=", "a", value)] for value in some]), meaning)
        for size in range(4)
        for some in combinations("xyz", size)
        for name, meaning in (("only", set(some)), ("all_but", set("xyz") - set(some)))
    ]
    for (one, wide), (other, narrow) in product(sets, repeat=2):
        assert membership.more_general(problem, one, other) == (wide >= narrow)
    for term, meaning in sets:
        assert membership.is_member(problem, term) == (meaning & set("xy") == {"x"})
        for value in "xyz?":
            covered = membership.covers(problem, term, encode(problem, [[value]]))
            assert covered == (set(value.replace("?", "xyz")) <= meaning)


def test_ctrl_c_ends_piped_input_quietly():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-m", "induce", "repl", SPORT]
    with subprocess.Popen(command, **pipes, text=True, start_new_session=True) as child:
        print("true. repeat, fail.", file=child.stdin, flush=True)
        child.stdout.readline()
        os.killpg(child.pid, signal.SIGINT)
        assert (*child.communicate(timeout=60), child.returncode) == ("", "", 130)


def test_the_library_loads_in_a_plain_swipl(cli):
    folder = cli("repl", "--library").out.strip()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    goal = (
        f"use_module(library(induce)), {loading(SPORT)[:-1]}, forall(g_boundary(H), print(H)), nl"
    )
    lines = swipl(goal, "-p", f"library={folder}", env=os.environ | {"PATH": path})
    assert lines == ["[sky=sunny][air=warm]"]


def test_a_terminal_has_history_alternatives_help_and_ctrl_c(tmp_path):
    slow = tmp_path / "slow.concept"
    slow.write_text(
        (EXAMPLES / "night_outage.concept")
        .read_text()
        .replace("match(H, X) :-", "match(H, X) :- forall(between(1, 900000, _), true),")
    )
    child = pexpect.spawn(
        sys.executable,
        ["-m", "induce", "repl", str(SPORT)],
        env=os.environ | {"TERM": "xterm", "HOME": str(tmp_path), "NO_COLOR": "1"},
        cwd=tmp_path,
        encoding="utf-8",
        timeout=60,
    )

    def say(keys, *replies):
        child.send(keys)
        for reply in replies:
            child.expect_exact(reply)

    say("", "4 examples", "?- ")
    say("g_boundary(H).\r", "H = [sky=sunny]")
    time.sleep(0.2)
    say(";", "H = [air=warm].", "?- ")
    say("\x1b[A\x01once(\x05\x7f).\r", "H = [sky=sunny].", "?- ")  # history, then editing
    say("help.\r", "next_question(X)", "?- ")
    say("half a line\x03")
    time.sleep(0.2)
    say("classify([sky=suny], V).\r", "did you mean `sunny`?", "?- ")
    for endless in ("repeat, fail", f"{loading(slow)[:-1]}, repeat, vote([], _), fail"):
        say(f"X is 111 * 111, writeln(X), {endless}.\r", "12321")
        time.sleep(0.5)
        say("\x03", "interrupted", "?- ")
    say(f"{loading(SPORT)[:-1]}, classify([sky=rainy, air=cold], V).\r", "V = negative.", "?- ")
    child.sendeof()
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 0


def test_the_signs_that_files_and_reports_use():
    check(
        """
        add_example([sky=cloudy], -), example(5, _, L). => L = negative
        add_example([sky=sunny, air=warm], +), example(6, _, L). => L = positive
        """,
        SPORT,
    )
    cars = EXAMPLES / "family_car.concept"
    check("covers([price<=25], [price=25]), \\+ covers([price <= 25], [price=26]). => true", cars)
    done = repl("covers([20 <= price <= 25], []). help.", cars)
    assert "cores>=4, cores<=8" in done.stderr and "=< is the same as <=" in done.stdout


def test_versions_and_dates_that_no_example_has_are_in_order(tmp_path):
    path = tmp_path / "runs.csv"
    path.write_text("py,day,ok\n3.9,2026-01-02,no\n3.10,2026-01-02,yes\n3.12,2026-01-09,yes\n")
    check(
        """
        s_boundary([py>=V, _, day>=D, _]). => V = '3.10', D = '2026-01-02'
        classify([py='3.11', day='2026-01-05'], V). => V = positive
        covers([py>='3.10.2'], [py='3.10.1']). => false
        covers([py>'3.10.2', day<'2026-01-04'], [py='3.10.10', day='2026-01-03']). => true
        more_general([py>='3.10.2'], [py>='3.10.1']). => false
        more_general([py>='3.10.1'], [py>='3.10.2']). => true
        in_version_space([py>='3.9.5']). => true
        """,
        path,
    )
