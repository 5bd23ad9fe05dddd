"""What each statement of a `.concept` file means, however the file is typed or saved."""

import os
import pickle
from pathlib import Path

import pytest

from induce.errors import InduceError
from induce.export.concept import concept_text
from induce.model.instances import encode, instance_json, instance_text
from induce.model.languages import Dnf
from induce.model.languages.clauses import HornClauses
from induce.read.concept import load_concept, parse_concept, parse_instance, with_language

CAR = """\
# A comment runs to the end of the line.
concept family_car

attributes {
  fuel: petrol, diesel, "plug-in hybrid"      # quoted
  body: tall(van, suv), low(sedan, coupe)
  trim: base < comfort < luxury
  doors: integer 2..5
  price: real -10..100000
}

language conjunctive

examples {
  + petrol, van, comfort, 5, 27000
  - "plug-in hybrid", coupe, ?, 2, -1.50
}

queries {
  diesel, suv, base, 5, ?
}
"""


def problem_of(attributes, rest=""):
    return parse_concept(f"concept c\nattributes {{\n{attributes}\n}}\n{rest}")


def rows(problem, which="examples"):
    table = getattr(problem, which)
    return [instance_text(problem, table, i) for i in range(len(table))]


def test_every_kind_of_attribute():
    problem = parse_concept(CAR)
    fuel, body, trim, doors, price = problem.attributes
    assert fuel.values == ("petrol", "diesel", "plug-in hybrid")
    assert body.groups == (("tall", ("van", "suv")), ("low", ("sedan", "coupe")))
    assert (trim.kind, trim.values) == ("ordered", ("base", "comfort", "luxury"))
    assert (doors.kind, doors.low, doors.high) == ("integer", 2, 5)
    assert (price.kind, price.low, price.high) == ("real", -10, 100000)
    assert rows(problem) == [
        "petrol, van, comfort, 5, 27000",
        '"plug-in hybrid", coupe, ?, 2, -1.50',
    ]
    assert rows(problem, "queries") == ["diesel, suv, base, 5, ?"]
    assert (problem.labels.tolist(), problem.lines.tolist()) == ([1, 0], [15, 16])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n\n"),
        ("\n", " # it's \"a}, (comment\n"),
        ("# A", "\ufeff# A"),
        ("  ", "\t"),
        (", ", ",\xa0"),
        (", ", ","),
        (", ", " , "),
        (" < ", "<"),
        ("2..5", "2 .. 5"),
        ('"plug-in hybrid"', "“plug-in hybrid”"),
        (" -", " −"),
        ("  - ", "  – "),
        ("+ petrol", "+Petrol"),
        ("27000", "27000,"),
        ("coupe)", "coupe),"),
        ("suv), ", "suv),  # more\n    "),
        ("(van, suv)", "(\n    van,\n    suv,\n  )"),
        ("< luxury", "<\n    luxury"),
        ("attributes", "Attributes"),
        ("language conjunctive", "LANGUAGE Conjunctive"),
        ("language conjunctive", ""),
        ("integer", "Integer"),
        (" {", "\n{"),
        (" {\n", " {"),
        ("\n}", " }"),
        ("?\n}\n", "?\n}"),
        ("27000\n", "27000\n}\nexamples {\n"),
        ("5, ?", "5, NA"),
    ],
)
def test_a_file_as_people_type_it_reads_like_the_clean_one(old, new):
    assert old in CAR
    assert concept_text(parse_concept(CAR.replace(old, new))) == concept_text(parse_concept(CAR))


def test_statements_come_in_any_order():
    head, *statements = CAR.split("\n\n")
    backwards = "\n".join([head, *reversed(statements)])
    assert concept_text(parse_concept(backwards)) == concept_text(parse_concept(CAR))


def test_a_bare_value_stays_as_spelled():
    values = ("integer", "real", "3.10", "3.1", "x86-64", "examples", "<=50K", "16:9", "晴れ", "+")
    problem = problem_of(f"language: {', '.join(values)}", "examples {\n+ 3.10\n- +\n+ 16:9\n}")
    assert problem.attributes[0].values == values
    assert rows(problem) == ["3.10", "+", "16:9"]


def test_only_a_bare_question_mark_is_unknown():
    problem = problem_of('a: x, "?"\nb: ...', 'examples {\n+ ?, ?\n+ "?", "?"\n}')
    assert [column.tolist() for column in problem.examples.columns] == [[-1, 1], [-1, 0]]


def test_an_open_domain_takes_new_values_whatever_their_order():
    for order in (["zos", "bsd", "BSD", "Linux"], ["Linux", "BSD", "bsd", "zos"]):
        examples = "".join(f"+ {value}\n" for value in order)
        problem = problem_of("os: linux, ...", f"examples {{\n{examples}}}\nqueries {{ hurd }}")
        assert problem.attributes[0].values == ("linux", "bsd", "zos")
        assert problem.origin.notices == ("attribute `os`: read `BSD` as `bsd`",)
        assert problem.queries.cells(0) == [3]
        assert instance_json(problem, problem.queries, 0) == {"os": "hurd"}


def test_spellings_of_numbers_survive_pickling_and_ignore_order():
    for first, second in (("2.500", "2.50"), ("2.50", "2.500")):
        problem = problem_of("x: real", f"examples {{\n+ {first}\n+ {second}\n- 1e3\n}}")
        assert rows(pickle.loads(pickle.dumps(problem))) == ["2.50", "2.50", "1e3"]


def test_classes_and_their_languages():
    text = "classes soft, hard\nlanguage dnf terms=2 sets for Hard\ntolerate 1\n"
    problem = problem_of("a: x, y", text + "examples {\nhard: x\nSoft : y\n}")
    assert (problem.multiclass, problem.classes) == (True, ("soft", "hard"))
    assert (problem.labels.tolist(), problem.tolerate) == ([1, 0], 1)
    assert problem.class_languages == {"hard": Dnf(sets=True, terms=2)}
    assert len(problem.queries.columns) == 1


def test_objects_share_their_domains():
    text = 'language objects count=2\nexamples {\n+ (p, 1) ("q)", 2)\n- (r,3),(p,4),\n}'
    problem = problem_of("a: ...\nn: integer", text.replace("4),", "4,)"))
    assert rows(problem) == ['(p, 1) ("q)", 2)', "(r, 3) (p, 4)"]
    assert len(problem.queries.columns) == 4


CLAUSES = """\
concept t
language clauses
modes {
  east(+train)
  wheels(+car, =count, -axle).
}
background {
  p --> {
     q }.
}
background { q. }
abducibles rain/0, broken/1
examples {
  + east('#1 }')  # a comment
  - east(t2).
}
queries { east(t3) }
"""


def test_prolog_stays_unread_and_keeps_its_place():
    problem = parse_concept(CLAUSES)
    assert problem.language == HornClauses()
    assert problem.bias.modes[1][:2] == ("wheels", (("+", "car"), ("=", "count"), ("-", "axle")))
    assert problem.abducibles == (("rain", 0), ("broken", 1))
    assert problem.labels.tolist() == [1, 0]
    snippets = problem.background + problem.atoms + problem.query_atoms
    assert [(text, place.line, place.column) for text, place in snippets] == [
        ("  p --> {\n     q }.\n", 8, 1),
        ("q.", 11, 14),
        ("east('#1 }')", 14, 5),
        ("east(t2)", 15, 5),
        ("east(t3)", 17, 11),
    ]
    assert parse_instance(problem, "east(t9)") == "east(t9)"


def test_abduction_needs_no_attributes():
    problem = parse_concept("concept c\nbackground { wet :- rain. }\nabducibles rain/0")
    assert (problem.attributes, problem.abducibles) == ((), (("rain", 0),))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("diesel, van, ?, 5, −2", "diesel, van, ?, 5, -2"),
        ("Fuel=diesel, doors = 3", "diesel, ?, ?, 3, ?"),
        ('fuel="plug-in hybrid"', '"plug-in hybrid", ?, ?, ?, ?'),
        ("price=1, doors=2, trim=base, body=suv, fuel=petrol", "petrol, suv, base, 2, 1"),
    ],
)
def test_an_instance_is_read_in_order_or_by_name(text, expected):
    problem = parse_concept(CAR)
    assert instance_text(problem, encode(problem, [parse_instance(problem, text)]), 0) == expected


def test_an_instance_may_hold_equals_signs_and_objects():
    problem = problem_of("income: <=50K, a=b")
    assert parse_instance(problem, "<=50K") == {"income": "<=50K"}
    assert parse_instance(problem, "a=b") == {"income": "a=b"}
    assert parse_instance(problem, "income=<=50K") == {"income": "<=50K"}
    pair = problem_of("a: x, y\nb: p, q", "language objects count=2")
    assert parse_instance(pair, "(x, p) (y, ?)") == [{"a": "x", "b": "p"}, {"a": "y", "b": None}]
    assert parse_instance(pair, "(b=p) (a=y)") == [{"b": "p"}, {"a": "y"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("feul=diesel", "did you mean `fuel`"),
        ("doors=2, doors=3", "given twice"),
        ("diesel, van", "expected 5 values, found 2"),
        ("body=tall", "is a group"),
        ("", "expected a value"),
    ],
)
def test_a_bad_instance_is_explained(text, message):
    with pytest.raises(InduceError, match=message):
        parse_instance(parse_concept(CAR), text)


def test_another_language_gets_the_checks_of_a_file():
    problem = parse_concept(CAR)
    assert with_language(problem, "dnf max=1 terms=3").language == Dnf(max=1, terms=3)
    for text in ("objects count=2", "clauses"):
        with pytest.raises(InduceError, match="does not suit these examples"):
            with_language(problem, text)
    with pytest.raises(InduceError, match="needs a background"):
        with_language(problem, "custom")


def test_a_language_for_one_class_leaves_the_others():
    problem = with_language(
        problem_of("a: x", "classes p, q\nlanguage unbiased"), "conjunctive for q"
    )
    assert (problem.language.family, list(problem.class_languages)) == ("unbiased", ["q"])
    assert not with_language(problem, "dnf terms=2").class_languages


@pytest.fixture
def load(tmp_path):
    """Load some statements from `work/c.concept`, with a table in `data/runs.csv`."""
    for folder in ("work", "data"):
        (tmp_path / folder).mkdir()
    (tmp_path / "data/runs.csv").write_text("db,result,os\npg,fail,mac\nmy,pass,bsd\npg,pass,bsd\n")

    def run(text, encoding="utf-8", **options):
        (tmp_path / "work/c.concept").write_text(f"concept c\n{text}", encoding=encoding)
        return load_concept(tmp_path / "work/c.concept", **options)

    return run


RUNS = 'examples from "../data/runs.csv" label result'


def test_a_table_and_inline_rows_add_up(load):
    rest = "examples { + aix, lite }\nqueries { mac, new }"
    problem = load(f"attributes {{ os: mac, ... }}\n{RUNS} positive fail\n{rest}")
    assert rows(problem) == ["mac, pg", "bsd, my", "bsd, pg", "aix, lite"]
    assert (problem.labels.tolist(), problem.lines.tolist()) == ([1, 0, 0, 1], [2, 3, 4, 0])
    assert rows(problem, "queries") == ["mac, new"]
    assert problem.origin.notices[-1].endswith("runs.csv`, outside its own folder")
    assert Path(problem.origin.path).name == "c.concept"
    assert Path(problem.origin.examples_path).name == "runs.csv"


def test_options_go_to_the_table(load):
    assert load(f"{RUNS} positive fail", positive="pass").labels.tolist() == [0, 1, 1]
    assert load(f"classes pass, fail\n{RUNS}".replace("/", "\\")).labels.tolist() == [1, 0, 0]
    with pytest.raises(InduceError, match="`label` is an option for tables"):
        load("attributes { a: x }", label="a")


def test_another_encoding_must_be_named(load, tmp_path):
    with pytest.raises(InduceError, match=r"(?s)not UTF-8 text.*c\.concept:2.*--encoding"):
        load("attributes { a: café }", "cp1252")
    problem = load_concept(tmp_path / "work/c.concept", encoding="cp1252")
    assert problem.attributes[0].values == ("café",)


def test_a_background_file_is_read_beside_the_concept(load, tmp_path):
    (tmp_path / "work/facts.pl").write_bytes(b"a.\r\nb.\r\n")
    ((text, place),) = load('attributes { a: x }\nbackground from "facts.pl"').background
    assert (text, Path(place.file).name, place.line) == ("a.\nb.\n", "facts.pl", 1)
    with pytest.raises(InduceError, match=r"did you mean `facts\.pl`"):
        load('attributes { a: x }\nbackground from "fact.pl"')


@pytest.mark.parametrize("statement", ["examples", "background"])
def test_a_strangers_file_cannot_read_private_or_endless_files(load, tmp_path, statement):
    suffix = ".csv" if statement == "examples" else ".pl"
    (tmp_path / ".private").mkdir()
    for name in ("key", "notes.txt", "work/key", f".private/keys{suffix}"):
        (tmp_path / name).write_text("SECRET,SECRET\n")
    (tmp_path / f"work/link{suffix}").symlink_to(tmp_path / "key")
    os.mkfifo(tmp_path / f"work/pipe{suffix}")
    for name, message in {
        "key": "not named like",
        "../notes.txt": "not named like",
        str(tmp_path / "key"): "not named like",
        f"link{suffix}": "not named like",
        f"../.private/keys{suffix}": "is hidden",
        f"pipe{suffix}": "not a regular file",
    }.items():
        with pytest.raises(InduceError, match=message) as caught:
            load(f'attributes {{ a: x }}\n{statement} from "{name}"')
        assert "SECRET" not in str(caught.value)
