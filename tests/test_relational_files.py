"""Popper's folders and Aleph's files are read as they are, and work in every command."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import induce

ROUTES = Path(__file__).parents[1] / "examples" / "routes"
FAMILY = "parent(a,b). parent(b,c). parent(c,d).\n"


def written(folder, **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text)
    return folder


def test_a_popper_folder_gives_modes_bounds_and_constants(tmp_path):
    bias = """max_vars(3). max_body(2). enable_recursion.  % a comment.
    head_pred(f,2). body_pred(parent,2). type(f,(who,who)). direction(parent,(in,out)).
    constant(ada,who). body_pred(P,1):-constant(P,_). type(P,(T,)):-constant(P,T).
    :- clause(C), #count{V : var_type(C,V,state)} != 1.
    :- body_literal(C,parent,_,_), recursive(C).
    """
    examples = "pos(f(a,c)).\n% neg(f(a,a)).\nneg(f(a,\n 'b. c')).\n"
    written(tmp_path, bk_pl=FAMILY + "ada(a).", exs_pl=examples, bias_pl=bias)
    problem = induce.load(tmp_path)
    assert [mode[:2] for mode in problem.bias.body] == [
        ("parent", (("+", "_"), ("-", "_"))),
        ("ada", (("-", "who"),)),
        ("f", (("-", "who"), ("-", "who"))),
    ]
    assert (problem.bias.max_vars, problem.max_body, problem.tolerate) == (3, 2, None)
    assert problem.bias.single_types == ("state",)
    assert (problem.labels.tolist(), problem.lines.tolist()) == ([1, 0], [1, 3])
    assert ["body_literal" in notice for notice in problem.origin.notices] == [True]


def test_aleph_files_give_modes_settings_and_consulted_files(tmp_path):
    declarations = """:- set(clauselength,3), set(nodes,10), set(evalfn,entropy).
    :- modeh(1,f(+who,-who)). :- modeb(*,parent(+who,-who)). :- modeb(2,parent(+who,#who)).
    :- modeb(1,unused(+who)). :- determination(f/2,parent/2). :- [family].
    """
    written(tmp_path, f_b=declarations, family_pl=FAMILY, f_f="f(a,c). f(b,d).", f_n="f(a,b).")
    problem = induce.load(tmp_path / "f.b")
    assert [(mode.arguments[1][0], mode.recall) for mode in problem.bias.body] == [
        ("-", None),
        ("=", 2),
    ]
    assert ["evalfn" in notice for notice in problem.origin.notices] == [True]
    assert induce.learn(problem).clauses == ["f(A, B) :- parent(A, C), parent(C, B)."]


def test_a_line_that_is_no_example_is_an_error_with_its_place(tmp_path):
    written(tmp_path, bk_pl=FAMILY, exs_pl="pos(f(a)).\nf(b).", bias_pl="head_pred(f,1).")
    with pytest.raises(induce.InduceError, match=r"not an example\n --> .*exs.pl:2"):
        induce.load(tmp_path)


def errors_of(path):
    with pytest.raises(induce.InduceError) as caught:
        induce.load(path)
    found = getattr(caught.value, "errors", [caught.value])
    return [(e.place and (Path(e.place.file).name, e.place.line), e.message) for e in found]


def bare(bias):
    return [mode._replace(place=None) for mode in bias.modes], replace(bias, head=None, body=())


GRANDPARENT = ["f(A, B) :- parent(A, C), parent(C, B)."]
POPPER = {
    "bk_pl": FAMILY,
    "exs_pl": "pos(f(a,c)).\npos(f(b,\n  % why not\n d)).\nneg(f(a,b)).\nneg(f(a,d)).\n",
    "bias_pl": "%* head_pred(g,1).\nmax_body(1). *%\nhead_pred(f,2).\nbody_pred(parent,2).\n",
}
ALEPH = ":- modeh(1,f(+who,+who)).\n:- modeb(*,parent(+who,-who)).\n"


def test_files_saved_on_windows_read_the_same(tmp_path):
    saved = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in POPPER.items()}
    problem = induce.load(written(tmp_path, **saved))
    assert (induce.learn(problem).clauses, problem.origin.notices) == (GRANDPARENT, ())


def test_every_mistake_in_a_popper_folder_is_reported_at_once(tmp_path):
    bias = "head_pred(f,2).\nmax_vars(0).\nbody_pred(p,2).\ntype(p,(a,)).\ndirection(f,(in,up))."
    written(tmp_path, exs_pl="pos(f(a,b)).\nf(b,c).", bias_pl=bias)
    places = [place for place, _ in errors_of(tmp_path)]
    assert places == [None, ("bias.pl", 2), ("bias.pl", 4), ("bias.pl", 5), ("exs.pl", 2)]


@pytest.mark.parametrize(
    ("declaration", "named"),
    [
        (":- not body_var(_,1).", "body_var"),
        ("bad_body(parent,V) :- vars(2,V).", "bad_body"),
        ("body_pred(P,2) :- relation(P), not hidden(P). relation(q).", "not hidden"),
        ("functional(f).", "functional/1"),
        ("body_pred(f,2).", "enable_recursion"),
    ],
)
def test_a_declaration_without_effect_is_named(tmp_path, declaration, named):
    written(tmp_path, **POPPER | {"bias_pl": POPPER["bias_pl"] + declaration})
    (notice,) = induce.load(tmp_path).origin.notices
    assert named in notice
    assert "bias.pl:5" in notice


def test_types_may_be_several_or_given_one_argument_at_a_time(tmp_path):
    bias = """head_pred(f,1). type(f,0,a). direction(f,0,in).
    body_pred(p,1). type(p,(a,)). type(p,(b,)). body_pred(p,2)."""
    modes = induce.load(written(tmp_path, **POPPER | {"bias_pl": bias})).bias.modes
    assert [[kind for _, kind in x.arguments] for x in modes] == [["a"], ["a"], ["b"], ["_", "_"]]


def test_rules_of_a_bias_that_grow_without_end_are_refused(tmp_path):
    bias = "head_pred(f,2). p(a).\n" + "p(g(X,X,X,X)) :- p(X).\n" * 30
    with pytest.raises(induce.LimitError, match="too long"):
        induce.load(written(tmp_path, **POPPER | {"bias_pl": bias}))


def test_a_loaded_file_is_read_in_its_place_and_only_once(tmp_path):
    (tmp_path / "data").mkdir()
    written(tmp_path / "data", links_pl="a to b. b to c. c to d.\n:- ensure_loaded('../bk').")
    background = ":- op(700, xfx, to).\n:- [data/links].\nparent(X, Y) :- X to Y."
    written(tmp_path, **POPPER | {"bk_pl": background})
    assert induce.learn(induce.load(tmp_path)).clauses == GRANDPARENT
    written(tmp_path, bk_pl=background + "\nparent(X, X) :- shell(ls).")
    assert [place for place, _ in errors_of(tmp_path)] == [("bk.pl", 4)]


@pytest.mark.parametrize("way", [":- consult('../secret').", ":- include(link).", "exs.pl"])
def test_a_folder_reads_nothing_outside_itself(tmp_path, way):
    (folder := tmp_path / "problem").mkdir()
    written(tmp_path, secret_pl="password(swordfish")
    written(folder, **POPPER | {"bk_pl": way * way.startswith(":-")})
    (folder / "link.pl").symlink_to(tmp_path / "secret.pl")
    if way == "exs.pl":
        (folder / "link.pl").replace(folder / way)
    ((_, message),) = errors_of(folder)
    assert "outside the problem's folder" in message


def test_aleph_may_lack_negatives_or_name_its_example_files(tmp_path):
    written(tmp_path, f_b=ALEPH + FAMILY, f_f="f(a,c). f(b,d).", more_n="f(a,b).")
    problem = induce.load(tmp_path)
    assert (problem.labels.tolist(), len(problem.origin.notices)) == ([1, 1], 1)
    written(tmp_path, f_b=ALEPH + FAMILY + ":- set(train_neg, more).")
    assert induce.load(tmp_path / "f.b").labels.tolist() == [1, 1, 0]


def test_the_single_file_of_aleph_for_swi_prolog(tmp_path):
    text = f""":- use_module(library(aleph)).
    :- if(current_predicate(use_rendering/1)). :- use_rendering(prolog). :- endif.
    :- aleph. {ALEPH} :- aleph_set(i, 2).
    :- begin_bg. {FAMILY} :- end_bg.
    :- begin_in_pos. f(a,c). f(b,d). :- end_in_pos.
    :- begin_in_neg. f(a,b). f(a,d). :- end_in_neg. :- aleph_read_all."""
    problem = induce.load(written(tmp_path, f_pl=text) / "f.pl")
    assert (induce.learn(problem).clauses, problem.origin.notices) == (GRANDPARENT, ())


ALEPH_BIAS = """:- set(noise,1), set(minpos,2), set(minacc,0.75), set(i,3), set(clauselength,3).
:- modeh(1,big(+box)). :- modeb(2,weight(+box,-kg)). :- modeb(1,(+kg) >= (#kg)).
:- modeb(1,+kg =< #kg). :- modeb(1,not(empty(+box))). :- modeb(1,(+box) = [-kg|-box]).
:- determination(big/1,weight/2), determination(big/1,(>=)/2), determination(big/1,'=<'/2).
:- determination(big/1,not/1).
prune((_ :- Body)) :- long(Body).
cost(Box, Euros) :- weight(Box, Euros).
empty(b9).
"""


def boxes(folder):
    weights = "".join(f"weight(b{n},{10 * n}).\n" for n in range(1, 10))
    atoms = [f"big(b{n})." for n in range(1, 10)]
    files = {"box_f": " ".join(atoms[4:8]), "box_n": " ".join(atoms[:4] + atoms[8:])}
    return written(folder, box_b=ALEPH_BIAS + weights, **files) / "box.b"


def test_aleph_modes_may_be_negated_or_comparisons(tmp_path):
    problem = induce.load(boxes(tmp_path))
    assert [(mode.name, mode.negated) for mode in problem.bias.body] == [
        *[("weight", False), (">=", False), ("=<", False), ("empty", True)]
    ]
    assert [notice.split(": ")[1].split(" is not")[0] for notice in problem.origin.notices] == [
        "a rule for `prune`"
    ]


LISTS = """:- modeh(1,mem(+any,+list)). :- modeb(*,mem(+any,+list)).
:- modeb(1,((+list) = ([-any|-list]))). :- modeh(1,mem(+any,[+any|+list])).
:- determination(mem/2,mem/2). :- determination(mem/2,'='/2).
"""


def test_a_mode_may_take_a_term_apart(tmp_path):
    positives = "mem(0,[0]). mem(2,[0,2]). mem(3,[4,2,3]). mem(4,[4,2,3]). mem(1,[5,6,7,1])."
    negatives = "mem(0,[1,2]). mem(1,[3]). mem(3,[]). mem(2,[1,3,4])."
    problem = induce.load(written(tmp_path, m_b=LISTS, m_f=positives, m_n=negatives) / "m.b")
    result = induce.learn(problem)
    assert result.clauses == ["mem(A, B) :- B=[A|_].", "mem(A, B) :- B=[_|C], mem(A, C)."]
    assert ["a mode of the target" in notice for notice in problem.origin.notices] == [True]


@pytest.mark.parametrize("constant", ["red", "'Dark red'", "-1", "[]", "rgb(1, 0.5)", "[a, b]"])
def test_a_mode_may_hold_a_constant(tmp_path, constant):
    modes = f":- modeh(1,f(+a)). :- modeb(1,p(+a,{constant})). :- modeb(1,not(q(+a,{constant})))."
    facts = f" p(a,{constant}). p(b,{constant}). p(c,blue). q(b,{constant}). q(a,blue)."
    written(tmp_path, f_b=modes + facts, f_f="f(a).", f_n="f(b). f(c).")
    problem = induce.load(tmp_path / "f.b", tolerate=0)
    result = induce.learn(problem)
    assert result.clauses == [f"f(A) :- p(A, {constant}), \\+ q(A, {constant})."]
    assert result.bottom_clause("f(a)") == f"f(A) :- p(A, {constant})."
    assert induce.learn(induce.parse(induce.export_text(problem, "concept"))).errors == 0


def test_a_mode_with_a_constant_needs_no_clauses(tmp_path):
    modes = ":- modeh(1,f(+a)). :- modeb(1,absent(+a,-set(a),red)). :- modeb(1,p(+a)). p(a). p(c)."
    result = induce.learn(induce.load(written(tmp_path, f_b=modes, f_f="f(a). f(c).", f_n="f(b).")))
    assert result.clauses == ["f(A) :- p(A)."]
    assert ["`absent/3`" in note for note in result.as_dict()["notes"]] == [True]


@pytest.mark.parametrize("background", ["q(a b).", "r(X) :- shell(X)."])
def test_the_mistakes_of_a_background_come_with_those_of_the_bias(tmp_path, background):
    bias = "head_pred(f,1). body_pred(r,1).\nmax_vars(x)."
    written(tmp_path, bk_pl=background, exs_pl="pos(f(a)).", bias_pl=bias)
    places = [place for place, _ in errors_of(tmp_path)]
    assert places == [("bias.pl", 2), ("bk.pl", 1)]


def test_an_atom_with_a_number_sign_converts(tmp_path):
    atoms = ["f(#)", "f([a, #, ')', ##])", "f(0'#)", "f(g('(', #))"]
    examples = "".join(f"pos({atom}).\n" for atom in atoms)
    written(tmp_path, bk_pl=FAMILY, exs_pl=examples, bias_pl="head_pred(f,1).")
    text = induce.export_text(induce.load(tmp_path), "concept").replace("(#)", "(#)  # 1) a note")
    assert [atom.text for atom in induce.parse(text).atoms] == atoms


def test_from_positives_alone_no_program_is_called_shortest(cli, tmp_path):
    written(tmp_path, **POPPER | {"exs_pl": "pos(f(a,c)). pos(f(b,d))."})
    report = cli("learn", tmp_path).out
    assert "With no negative examples" in report
    assert "shortest" not in report


def test_no_mode_is_advised_for_an_atom_with_both_labels(cli, tmp_path):
    written(tmp_path, **POPPER | {"exs_pl": POPPER["exs_pl"] + "\nneg(f(a,c))."})
    report = cli("learn", tmp_path).out
    assert report.endswith("with the other label\n\nWhat to relax\n  check these labels\n")


def test_every_mistake_in_aleph_files_is_reported_at_once(tmp_path):
    text = ":- modeh(1,f(+a)).\n:- set(i,deep).\n:- modeb(0,p(+a)).\n:- [absent].\n"
    written(tmp_path, f_b=text, f_f="f(a).\nf(b)")
    places = [place for place, _ in errors_of(tmp_path / "f.b")]
    assert places == [("f.b", 2), ("f.b", 3), ("f.b", 4), ("f.f", 2)]


def inventing(folder):
    chain = [("mother", "father")[n // 2 % 2] + f"(p{n},p{n + 1}).\n" for n in range(16)]
    examples = [
        f"{('neg', 'pos')[k == 2]}(f(p{n},p{n + k})).\n" for n in range(13) for k in (1, 2, 3)
    ]
    bias = """head_pred(f,2). body_pred(mother,2). body_pred(father,2). enable_pi. max_body(2).
    type(f,(who,who)). max_vars(4). :- clause(C), #count{V : var_type(C,V,none)} != 1."""
    return written(folder, bk_pl="".join(chain), exs_pl="".join(examples), bias_pl=bias)


@pytest.mark.parametrize("made", [boxes, inventing, lambda _: ROUTES])
def test_a_converted_problem_is_the_same_and_its_export_runs_alone(tmp_path, made):
    problem = induce.load(made(tmp_path))
    converted = induce.parse(induce.export_text(problem, "concept"))
    assert bare(converted.bias) == bare(replace(problem.bias, single_types=()))
    result = induce.learn(problem)
    assert induce.learn(converted).clauses == result.clauses
    (tmp_path / "out.pl").write_text(induce.export_text(result, "prolog"))
    atoms = ", ".join(atom.text for atom in problem.atoms)
    goal = f"forall((member(X, [{atoms}]), classify(X, V)), writeln(V))"
    command = ["swipl", "--on-warning=status", "-g", goal, "-t", "halt", tmp_path / "out.pl"]
    verdicts = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert verdicts == [("negative", "positive")[label] for label in result.predict(problem)]


CONCEPT = "concept c\nlanguage clauses\nbackground { p(a, b). }\nmodes {\nf(who)\n%s\n}\n%s"


def test_a_concept_file_states_the_whole_bias():
    modes = "p(who, _) recall=2\nnot p(+who, =who)\nnot(+who)\n>=(+n, =n)\n=(+n, =n)"
    text = CONCEPT % (modes, "bias max_vars=3 invention\nbias single=who min_precision=0.5")
    bias = induce.parse(text).bias
    assert [(m.name, "".join(s + t for s, t in m.arguments), *m[3:5]) for m in bias.modes] == [
        ("f", "+who", None, False),
        ("p", "-who-_", 2, False),
        ("p", "+who=who", None, True),
        ("not", "+who", None, False),
        (">=", "+n=n", None, False),
        ("=", "+n=n", None, False),
    ]
    assert (bias.max_vars, bias.invention, bias.single_types) == (3, True, ("who",))
    assert bare(induce.parse(induce.export_text(induce.parse(text), "concept")).bias) == bare(bias)


@pytest.mark.parametrize(
    ("mode", "statement", "words"),
    [
        ("p(+who, who)", "", "`who` has no sign"),
        ("p(who, who) recall=0", "", "at least 1"),
        ("", "bias max_var=3", "did you mean `max_vars`"),
        ("", "bias max_vars=many", "takes a whole number"),
        ("", "bias single=what", "takes a type"),
        ("", "bias invention invention", "twice"),
    ],
)
def test_a_mistake_in_the_bias_is_explained(mode, statement, words):
    with pytest.raises(induce.InduceError, match=words):
        induce.parse(CONCEPT % (mode, statement))


@pytest.mark.parametrize(
    "text", ["f(a,c).\nf(a,b).", "% two\nf(a,c)\r\n\nf(a,b)", "f(a,c). f(a,b)."]
)
def test_classify_takes_a_file_of_atoms(cli, tmp_path, text):
    done = cli("classify", written(tmp_path, **POPPER, new_txt=text), tmp_path / "new.txt")
    assert done.out == 'atom,verdict\n"f(a,c)",positive\n"f(a,b)",negative\n'


def test_classify_keeps_the_labels_of_examples(cli, tmp_path):
    done = cli("classify", written(tmp_path, **POPPER), tmp_path / "exs.pl")
    assert done.out.splitlines()[::2][:2] == ["atom,label,verdict", '"f(b, d)",positive,positive']


def test_a_negative_explanation_names_the_literal_that_fails(tmp_path):
    result = induce.learn(induce.load(written(tmp_path, **POPPER)))
    assert [line.strip() for line in str(result.explain("f(a,d)")).splitlines()[2:]] == [
        "fails at parent(C, B)",
        "parent(a, b), but not parent(b, d)",
    ]
    assert "parent(d, C) is false" in str(result.explain("f(d,a)"))


def test_the_repl_calls_invented_predicates_and_loads_other_folders(tmp_path):
    queries = f"""learned((_H :- mother(_, _))), _H =.. [_, p0, X], call(_H). misclassified(_).
    load_concept('{ROUTES}'), example(1, _X, _), bottom_clause(_X, (H :- _)), call(_X)."""
    command = [sys.executable, "-m", "induce", "repl", inventing(tmp_path)]
    done = subprocess.run(command, input=queries, capture_output=True, text=True)
    assert (done.stdout.splitlines(), done.stderr) == (["X = p1", "false", "H = route(_A, _B)"], "")


def test_compare_knows_the_learner_as_clauses(tmp_path):
    problem = induce.load(written(tmp_path, **POPPER))
    assert induce.compare(problem, folds=2).scores["clauses"].failed == 0
    with pytest.raises(induce.InduceError, match="`rules` cannot learn"):
        induce.compare(problem, "clauses,rules")


@pytest.mark.parametrize("command", ["diagnose", "next", "ask"])
def test_commands_that_need_rows_refuse_atoms(cli, tmp_path, command):
    status, _, err = cli(command, written(tmp_path, **POPPER))
    assert (status, err[:6]) == (2, "error:")
