"""Edits whichever file holds our settings: `urlhygiene.yml`, or a generator's config."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from urlhygiene.adopting import mkdocs_config, pelican_config
from urlhygiene.adopting.text_file import FileEdit, TextFile
from urlhygiene.lint import RULES
from urlhygiene.lint.findings import Finding
from urlhygiene.settings.config import OWN_FILE, load_config
from urlhygiene.support.wording import count

_HABIT = 3
"""With fewer pages, a finding is a slip and not a style."""


def enable(path: Path, *, is_adopted: bool) -> list[FileEdit]:
    """Return the edits that turn us on. A site that `is_adopted` keeps its settings."""
    if path.name == OWN_FILE:
        head = "# Settings for `urlhygiene apply`. None is needed."
        return [] if path.exists() else [TextFile(path).append(head)]
    if path.suffix == ".py":
        return pelican_config.enable(path, is_adopted=is_adopted)
    return mkdocs_config.enable(path, is_adopted=is_adopted)


def fit_style(config: Path, findings: Iterable[Finding]) -> Iterator[str]:
    """Turn down the style rules that a site does not follow, so that new pages pass. Say so."""
    pages: dict[str, set[str]] = defaultdict(set)
    for each in findings:
        if RULES[each.rule].is_style and each.severity != "info":
            pages[each.rule].update(each.pages or [each.url])
    chosen = load_config(config).written.get("rules") or ()
    for rule in sorted(pages):
        if len(pages[rule]) < _HABIT or rule in chosen:
            continue
        changes = _add_setting(config, f"rules.{rule}", "info")
        for change in changes:
            change.write()
        why = f"{count(len(pages[rule]), 'page')} do not follow {rule}"
        if changes:
            yield f"{why}, so it is turned down to a hint: rules.{rule} in {changes[0].path.name}."
        else:
            yield f"{why}. Set rules.{rule} to info, or the next such page may fail the build."


def _add_setting(path: Path, key: str, value: str) -> list[FileEdit]:
    if path.name == OWN_FILE:
        file = TextFile(path)
        return [] if file.text.lstrip().startswith("{") else [file.append(f"{key}: {value}")]
    if path.suffix == ".py":
        return pelican_config.add_setting(path, key, value)
    return mkdocs_config.add_setting(path, key, value)
