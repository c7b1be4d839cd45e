"""Output for people."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence

import click

from urlhygiene.lint.findings import Finding
from urlhygiene.reporting.findings import describe_all
from urlhygiene.site.model import Severity
from urlhygiene.support.progress import T
from urlhygiene.support.wording import printable

_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}


def say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))


def say_findings(findings: Iterable[Finding], *, whole: bool = False) -> None:
    say_described(describe_all(list(findings), whole=whole))


def say_described(findings: Iterable[tuple[Severity, str]]) -> None:
    for severity, text in findings:
        if not os.environ.get("NO_COLOR"):  # click drops the colour where there is no terminal
            label = click.style(severity, fg=_COLOURS[severity], bold=True)
            text = text.replace(f": {severity} [", f": {label} [", 1)
        click.echo(text)


def status(text: str) -> None:
    if sys.stderr.isatty():
        click.echo(text, err=True)


def progress(items: Sequence[T], label: str) -> Iterator[T]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(items, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield from bar
