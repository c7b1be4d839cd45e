"""The base of all settings, and their errors in words that name the key and the fix."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import inspect

from urlhygiene.errors import UserError, did_you_mean
from urlhygiene.support.wording import listed

_WORDS: dict[type, str] = {
    inspect.BoolType: "true or false",
    inspect.IntType: "a whole number above 0",
    inspect.StrType: "text",
    inspect.VarTupleType: "a list",
    inspect.DictType: "a mapping",
    inspect.StructType: "a mapping",
}

Name = Annotated[str, msgspec.Meta(min_length=1)]


class Group(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A group of settings."""


_S = TypeVar("_S", bound=Group)


def as_data(raw: object) -> dict[str, Any]:
    """Settings as a user wrote them, as plain and nested data."""
    if raw is not None and not isinstance(raw, Mapping):
        raise UserError(
            "the settings must be a mapping of keys to values, such as {'slugs': False}."
        )
    return _nest(_plain(raw or {}))


def convert(data: Mapping[str, Any], schema: type[_S]) -> _S:
    try:
        return msgspec.convert(data, schema)
    except msgspec.ValidationError as error:
        raise UserError(_explain(error, schema, data)) from None


def _plain(value: Any, path: tuple[object, ...] = ()) -> Any:
    """Turn mappings into dicts and paths into text. A setting with no value has its default."""
    if isinstance(value, Mapping) and len(path) < 4:
        given = (each for each in value.items() if each[1] is not None or path == ("redirects",))
        return {str(key): _plain(each, (*path, key)) for key, each in given}
    return str(value) if isinstance(value, PurePath) else value


def _nest(data: dict[str, Any]) -> dict[str, Any]:
    """Turn a dotted key such as `slugs.headings`, which the manual uses, into nested ones."""
    for key in [key for key in data if re.fullmatch(r"\w+\.[\w-]+", key)]:
        group, _, name = key.partition(".")
        if isinstance(data.setdefault(group, {}), dict):
            data[group][name] = data.pop(key)
    return data


def _explain(error: msgspec.ValidationError, schema: type, data: Mapping[str, Any]) -> str:
    message, _, path = str(error).partition(" - at `$")
    kind, value, name = inspect.type_info(schema), data, ""
    for key, index in re.findall(r"\.([\w-]+)|\[(\d+|\.\.\.)\]", path):
        kind, value, step = _descend(kind, value, key, index)
        name += step
    name = name.lstrip(".")

    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", message, re.DOTALL):
        keys = [field.encode_name for field in _only(kind, inspect.StructType).fields]
        hint = did_you_mean(unknown[1], keys) or f" The keys are {listed(keys, len(keys))}."
        return f"there is no setting {f'{name}.' if name else ''}{unknown[1]}.{hint}"

    options = list(_options(kind))
    choices = [str(v) for o in options if isinstance(o, inspect.LiteralType) for v in o.values]
    words = dict.fromkeys([*choices, *(_WORDS[type(o)] for o in options if type(o) in _WORDS)])
    hint = did_you_mean(str(value), choices)
    if value is None:
        return f"{name} has no value. Give it one, in quotes if it starts with #."
    if "text" in words and isinstance(value, bool | int | float):
        hint = " Put it in quotes; YAML reads words such as on and no as true and false."
    elif "regex" in message:
        words = {"a path that starts with a slash, on one line": None}
    return f"{name} cannot be {str(value)[:80]!r}. It takes: {', '.join(words)}.{hint}"


def _descend(kind: inspect.Type, value: Any, key: str, index: str) -> tuple[inspect.Type, Any, str]:
    if key:
        fields = _only(kind, inspect.StructType).fields
        return next(f.type for f in fields if f.encode_name == key), value[key], f".{key}"
    if index.isdigit():
        return _only(kind, inspect.VarTupleType).item_type, list(value)[int(index)], ""
    # msgspec does not say which key of a mapping.
    wanted = _only(kind, inspect.DictType).value_type
    key = next(key for key, item in value.items() if not _takes(wanted, item))
    return wanted, value[key], f"[{key!r}]"


def _takes(kind: inspect.Type, value: object) -> bool:
    """Whether a value suits a mapping, whose values are text or one of some literals."""
    literals = (o.values for o in _options(kind) if isinstance(o, inspect.LiteralType))
    return isinstance(value, str) or (type(value) is int and any(value in v for v in literals))


def _options(kind: inspect.Type) -> Iterator[inspect.Type]:
    if isinstance(kind, inspect.Metadata):
        yield from _options(kind.type)
    elif isinstance(kind, inspect.UnionType):
        for option in kind.types:
            yield from _options(option)
    else:
        yield kind


def _only(kind: inspect.Type, wanted: type) -> Any:
    return next(option for option in _options(kind) if isinstance(option, wanted))
