"""A nominal attribute as a database holds it.

A loader turns `TRUE` into a boolean, `1` into 1.0 and `11:20` into a time. A form that can only
be one value is read as that value. A form that may or may not be one is invalid.
"""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from induce.errors import InduceError
from induce.export import sql_text as sql
from induce.export.sql_text import Sql
from induce.model.attributes import NUMBER, Attribute
from induce.model.values import AMOUNT, CURRENCIES, FLAGS, NO_NUMBER
from induce.read.tables.numbers import spelled_as

_TRUTHS = {word: truth for pair in FLAGS for truth, word in enumerate(pair)}
_BOOLEANS = (("false", "0", "0.0"), ("true", "1", "1.0"))  # as text
_TIME = re.compile(r"\d{1,4}([-/])\w{1,3}\1\d{2,4}\b|\d\d?\.\d\d?\.\d{4}|\d\d?:\d\d")
_ZONE = re.compile(r":\d\d(\.\d+)? ?[-+]\d")
_REPLACED = 12  # nested calls, which SQLite limits; past them, only the usual cases are listed
_DIGITS = "'-.0123456789'"
_NOTATION = f"'-.0123456789+eE, {CURRENCIES}()'"


class WordColumn:
    """A column of words. `operand` is its SQL, and `spellings` has the forms of each value."""

    def __init__(self, attribute: Attribute, column: str) -> None:
        self.attribute, self.column, values = attribute, column, attribute.values
        self._numbers = {v: _number_forms(v) for v in values if NUMBER.fullmatch(v)}
        self._truths = [v for v in values if v.isalpha() and v.lower() in _TRUTHS]
        self._times = [v for v in values if _TIME.match(v)]
        self._amounts = [v for v in values if v not in self._numbers and AMOUNT.fullmatch(v)]
        typed = self._numbers or self._truths or self._times or self._amounts
        self.operand = f"CAST({sql.name(column)} AS VARCHAR)" if typed else sql.name(column)
        self.spellings = [[value] for value in values]
        for form, code in (self._as_numbers() | self._as_booleans()).items():
            if form not in attribute.codes:
                self.spellings[code].append(form)

    def among(self, codes: list[int], truth: bool) -> Sql:
        return _among(self.operand, [x for code in codes for x in self.spellings[code]], truth)

    def invalid(self) -> Sql:
        """Test for a cell that cannot be trusted to be a value, known or new."""
        other = self.among([*range(len(self.spellings))], False)
        if self.attribute.open:
            other = sql.joined(True, [other, sql.joined(False, self._respellings())])
        return sql.joined(False, [other, *self._merged()])

    def _as_booleans(self) -> dict[str, int]:
        words = [value.lower().removesuffix(".0") for value in self.attribute.values]
        if tuple(sorted(words)) not in FLAGS and words not in (["false"], ["true"]):
            return {}
        return {form: code for code, w in enumerate(words) for form in _BOOLEANS[_TRUTHS[w]]}

    def _as_numbers(self) -> dict[str, int]:
        """Return the forms that one value has alone, and that induce too reads as that value."""
        attribute = replace(self.attribute, open=True)
        claims = Counter(form for forms in self._numbers.values() for form in forms)
        own = {x: v for v, forms in self._numbers.items() for x in forms if claims[x] == 1}
        texts = [*own]
        if len(self._numbers) == len(attribute.values):
            texts = spelled_as(attribute.codes, texts, decimal_comma=False)
        found = {}
        for (form, value), text in zip(own.items(), texts, strict=True):
            with suppress(InduceError):
                if attribute.encode(text) == attribute.codes[value]:
                    found[form] = attribute.codes[value]
        return found

    def _respellings(self) -> list[Sql]:
        """Test for a cell that looks new, but may be a known or missing value in another form."""
        text, forms = self.operand, [x for forms in self._numbers.values() for x in forms]
        # SQLite reads the name of a column that is not there as text.
        near = ["", "?", *loose_spellings(self.attribute), self.column, *forms]
        if self._truths:
            near += [*_BOOLEANS[0], *_BOOLEANS[1], "f", "t", "-1"]
            near += [value.lower() for value in self._truths]
        tests: list[Sql] = []
        if forms and len(self._numbers) == len(self.attribute.values):
            near += [*sorted(NO_NUMBER), "inf", "infinity", "false", "true"]
            notation = [f"LTRIM({text}, {_DIGITS}) <> ''", f"LTRIM({text}, {_NOTATION}) = ''"]
            tests.append(sql.joined(True, notation))
        tests += _in_any_case(f"TRIM({text})", near)
        if forms:  # a decimal column pads with zeros
            padded = [x.rstrip("0") for x in forms if "." in x]
            tests.append(_among(f"RTRIM({text}, '0')", padded, True))
        if self._amounts:
            tests.append(f"LTRIM({text}, {_DIGITS}) = ''")
        if self._times:  # a new one has the shape of the known ones, unless a zone may have moved
            shapes = {re.sub(r"\d", "_", v) for v in self._times if not _ZONE.search(v)}
            unlike = [f"{text} NOT LIKE {sql.text(shape)}" for shape in sorted(shapes)]
            tests.append(sql.joined(True, unlike))
        return tests

    def _merged(self) -> list[Sql]:
        """Test for a number that stands for two values, as 3.1 does for `3.1` and `3.10`.

        Text equals its own spelling and no other. A number equals both, or neither.
        """
        name, tests = sql.name(self.column), []
        for value, forms in self._numbers.items():
            for twin in (x for x in forms if x != value and x in self.attribute.codes):
                number = [f"{name} = {sql.text(value)}", f"{name} <> {sql.text(twin)}"]
                same = f"{self.operand} = {sql.text(twin)}"
                tests.append(sql.joined(True, [same, sql.joined(False, number)]))
        return tests


def _among(operand: str, texts: list[str], truth: bool) -> Sql:
    return sql.among(operand, [*map(sql.text, dict.fromkeys(texts))], truth)


def _in_any_case(operand: str, texts: list[str]) -> list[Sql]:
    """Test for some texts in any letter case. SQLite's `LOWER` changes only A to Z, so each
    text's other letters are replaced one by one."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for text in texts:
        capitals = sorted({c for c in text + text.upper() if c.isupper() and not c.isascii()})
        replaced = tuple(capitals[:_REPLACED])
        groups.setdefault(replaced, []).append(text.lower())
        for form in (text, text.upper(), text.title()) * (not text.isascii()):
            lowered = (c.lower() if c.isascii() or c in replaced else c for c in form)
            groups[replaced].append("".join(lowered))
    tests = []
    for replaced, forms in groups.items():
        lower = f"LOWER({operand})"
        for capital in replaced:
            lower = f"REPLACE({lower}, {sql.text(capital)}, {sql.text(capital.lower())})"
        tests.append(_among(lower, forms, True))
    return tests


def _number_forms(value: str) -> list[str]:
    """Return how a number may print once it is an integer or a float."""
    number = float(value) + 0.0
    if not abs(number) < 1e19:
        return [repr(number)]
    forms = [repr(number), repr(float(f"{number:.15g}"))]  # SQLite prints 15 digits
    if number.is_integer():
        forms.insert(0, str(int(Decimal(value))))
    return [*dict.fromkeys(forms)]


def loose_spellings(attribute: Attribute) -> dict[str, str]:
    """Return the lower-case spellings that stand for a value in any letter case."""
    found = {}
    for code, value in enumerate(attribute.values):
        lower = value.strip().lower()
        whole = lower.removesuffix(".0")
        for key in [whole, f"{whole}.0"] if whole.lstrip("+-").isdigit() else [lower]:
            with suppress(InduceError):
                if attribute.encode(key) == attribute.encode(key.upper()) == code:
                    found[key] = value
    return found
