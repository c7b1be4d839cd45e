"""Fits the style rules to a site, so that a new page is not refused for looking like the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from urlhygiene.adopting.configs import add_setting
from urlhygiene.lint import RULES
from urlhygiene.lint.findings import Finding
from urlhygiene.settings.config import load_config
from urlhygiene.support import files
from urlhygiene.support.wording import count

_HABIT = 3
"""With fewer pages, a finding is a slip and not a style."""


def fit(config: Path, findings: Iterable[Finding]) -> Iterator[str]:
    """Turn down each style rule that the site does not follow, and say so."""
    pages: dict[str, set[str]] = defaultdict(set)
    for each in findings:
        if RULES[each.rule].is_style and each.severity != "info":
            pages[each.rule].update(each.pages or [each.url])
    chosen = load_config(config).written.get("rules") or ()
    for rule in sorted(pages):
        if len(pages[rule]) < _HABIT or rule in chosen:
            continue
        changes = add_setting(config, f"rules.{rule}", "info")
        for path, data, _ in changes:
            files.replace(path.resolve(), data, durable=True)
        why = f"{count(len(pages[rule]), 'page')} do not follow {rule}"
        if changes:
            yield f"{why}, so it is turned down to a hint: rules.{rule} in {changes[0].path.name}."
        else:
            yield f"{why}. Set rules.{rule} to info, or the next such page may fail the build."
