"""Popper's folders and Aleph's files are read as they are."""

import pytest

import induce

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
