"""Pickles that outlive the code that wrote them.

A problem, a result or an estimator pickles as `induce.stored.restore(VERSION, data)`. The data
names no module of induce, so classes may move. In it, an object is `{"class": name, "fields":
{...}}` and a mapping is `{"items": [(key, value), ...]}`. All else stands for itself: text,
numbers, lists, tuples and arrays.
"""

from functools import cache
from typing import Any

from induce.errors import InduceError
from induce.stored.classes import Fields, build, constructor, stored_name
from induce.stored.released import Migrated

VERSION = 1  # raise it, and convert older data in `restore`, when a field is renamed or changes

_SCALARS = {str, int, float, bool, type(None)}
_Seen = dict[int, tuple[Any, Any]]  # by identity, each value and what it became


class Stored(Migrated):
    """An object that pickles as plain data.

    Its fields are the parameters of its constructor, each kept in an attribute of the same name.
    A class that is better rebuilt from something else defines a static or class method `restored`,
    whose parameters are then the fields.
    """

    def stored(self) -> Fields:
        """Return the fields from which this object can be rebuilt."""
        return _fields(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (VERSION, _plain(self, {}))


def restore(version: int, data: Any) -> Any:
    """Rebuild what was pickled. Users' pickles hold this function's name, so it never moves."""
    if version > VERSION:
        raise InduceError(
            f"this pickle has format {version}, and this induce reads formats up to {VERSION}",
            help="upgrade induce",
        )
    return _rebuilt(data, {})


def _plain(value: Any, seen: _Seen) -> Any:
    if type(value) in _SCALARS:
        return value
    if id(value) not in seen:
        data: Any = value
        cls: type = type(value)
        name = stored_name(cls)
        if cls in (list, tuple) and not _SCALARS.issuperset(map(type, value)):
            data = cls(_plain(item, seen) for item in value)
        elif cls is dict:
            data = {"items": _plain([*value.items()], seen)}
        elif name or isinstance(value, Stored):  # pickle finds a user's subclass by itself
            fields = value.stored() if isinstance(value, Stored) else _fields(value)
            fields = {key: _plain(field, seen) for key, field in fields.items()}
            data = {"class": name or cls, "fields": fields}
        seen[id(value)] = value, data
    return seen[id(value)][1]


def _rebuilt(data: Any, seen: _Seen) -> Any:
    if type(data) not in (list, tuple, dict):
        return data
    if id(data) not in seen:
        value: Any
        if not isinstance(data, dict):
            flat = _SCALARS.issuperset(map(type, data))
            value = data if flat else type(data)(_rebuilt(item, seen) for item in data)
        elif "items" in data:
            value = dict(_rebuilt(data["items"], seen))
        else:
            value = build(data["class"], {k: _rebuilt(v, seen) for k, v in data["fields"].items()})
        seen[id(data)] = data, value
    return seen[id(data)][1]


def _fields(value: object) -> Fields:
    cls: type = type(value)
    return {name: getattr(value, name) for name in _parameters(cls)}


@cache
def _parameters(cls: type) -> tuple[str, ...]:
    from inspect import signature  # `import induce` comes this way, and should stay quick

    return tuple(signature(constructor(cls)).parameters)
