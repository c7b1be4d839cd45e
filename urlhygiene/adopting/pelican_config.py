"""Adds our settings to the end of a Pelican config, where they cannot disturb the rest."""

import ast
import re
from pathlib import Path

from urlhygiene.adopting.text_file import CannotEditError, FileEdit, TextFile
from urlhygiene.settings.config import python_settings
from urlhygiene.settings.schema import settles_existing_urls

BASE, PUBLISHING = "pelicanconf.py", "publishconf.py"
_NAMES = ("urlhygiene", "pelican.plugins.urlhygiene", "pelican_urlhygiene")
_SETTINGS = 'URLHYGIENE = {"slugs": {"existing": "keep"}}'
_LISTING = 'PLUGINS = [*PLUGINS, "urlhygiene"]'


def with_siblings(config: Path) -> list[Path]:
    """List a site's configs. The last is the one to publish with."""
    usual = [config.with_name(name) for name in (BASE, PUBLISHING)]
    return [each for each in usual if each.is_file()] if config in usual else [config]


def enable(config: Path, *, is_adopted: bool) -> list[FileEdit]:
    changes = []
    for number, path in enumerate(with_siblings(config)):
        file, values = TextFile(path), python_settings(path)
        own = _own_names(file) if number else None
        lines = []
        if values.get("URLHYGIENE") is None:
            if own is None:
                lines.append(_SETTINGS)
        elif not (is_adopted or settles_existing_urls(values["URLHYGIENE"])):
            raise CannotEditError(path, "it sets URLHYGIENE already", _SETTINGS)
        plugins = values.get("PLUGINS")
        names = [getattr(each, "__name__", each) for each in plugins or ()]
        is_left_out = plugins is not None and not any(name in _NAMES for name in names)
        if is_left_out and (own is None or "PLUGINS" in own):
            lines.append(_LISTING)
        if lines:
            changes.append(file.append("\n".join(lines), after_a_blank=True))
    return changes


def add_setting(config: Path, key: str, value: str) -> list[FileEdit]:
    """Add a setting to each config that assigns `URLHYGIENE` itself."""
    files = (TextFile(path) for path in with_siblings(config))
    line = f'URLHYGIENE["{key}"] = "{value}"'
    return [each.append(line) for each in files if re.search(r"^URLHYGIENE *=", each.text, re.M)]


def _own_names(file: TextFile) -> set[str] | None:
    """Find the names that a config overwrites. None if it does not import `pelicanconf.py`."""
    nodes = list(ast.walk(ast.parse(file.text)))
    imports = (node for node in nodes if isinstance(node, ast.ImportFrom))
    if not any(f"{each.module}.py" == BASE and each.names[0].name == "*" for each in imports):
        return None
    assignments = (node for node in nodes if isinstance(node, ast.Assign | ast.AnnAssign))
    return {name for e in assignments for name in _names(e, ast.Store) - _names(e, ast.Load)}


def _names(tree: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {e.id for e in ast.walk(tree) if isinstance(e, ast.Name) and isinstance(e.ctx, use)}
