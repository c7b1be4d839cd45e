"""Reads the settings that a Pelican config spells out, without running any of it."""

import ast
import posixpath
import warnings
from typing import Any

from urlhygiene.build.facade import ReadFile

UNKNOWN = object()
"""The value of a setting that only running the config would give."""


def read_settings(name: str, read: ReadFile, within: tuple[str, ...] = ()) -> dict[str, Any] | None:
    """Return None if the file is missing or not Python. `within` are the files that import it."""
    text = None if name in within else read(name)
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(text).body if text else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    settings: dict[str, Any] = {}
    for statement in statements or ():
        match statement:
            case ast.ImportFrom(module=str(module), names=[ast.alias(name="*")]):
                path = posixpath.join(posixpath.dirname(name), f"{module.replace('.', '/')}.py")
                settings |= read_settings(path, read, (*within, name)) or {}
            case ast.Assign(targets=targets, value=value) if _are_names(targets):
                settings |= dict.fromkeys(_assigned(statement), _evaluate(value, settings))
            case ast.AnnAssign(target=ast.Name(id=key), value=ast.expr() as value):
                settings[key] = _evaluate(value, settings)
            case ast.AugAssign(target=ast.Name(id=key), op=operator, value=value):
                settings[key] = _evaluate(ast.BinOp(ast.Name(key), operator, value), settings)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(id=key)))) | ast.Assign(
                [ast.Subscript(ast.Name(id=key))]
            ):
                settings[key] = UNKNOWN  # it is changed in place
            case _:
                settings |= dict.fromkeys(_assigned(statement), UNKNOWN)
    return settings if statements else None


def _are_names(targets: list[ast.expr]) -> bool:
    return all(isinstance(target, ast.Name) for target in targets)


def _assigned(statement: ast.stmt) -> list[str]:
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _evaluate(node: ast.expr, settings: dict[str, Any]) -> Any:
    """Evaluate a literal, another setting, or text that is joined from those."""
    match node:
        case ast.Name(id=key):
            return settings.get(key, UNKNOWN)
        case ast.FormattedValue(value=value, conversion=-1, format_spec=None):
            return _evaluate(value, settings)
        case ast.JoinedStr(values=values):
            parts = [_evaluate(part, settings) for part in values]
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            parts = [_evaluate(left, settings), _evaluate(right, settings)]
        case _:
            try:
                return ast.literal_eval(node)
            except (ValueError, TypeError):
                return UNKNOWN
    is_text = all(isinstance(part, str) and len(part) < 10_000 for part in parts)
    return "".join(parts) if is_text else UNKNOWN
