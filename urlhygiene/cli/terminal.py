"""Output for people."""

import os
import sys
from collections.abc import Iterator, Sequence
from time import monotonic

import click

from urlhygiene.lint.findings import Finding
from urlhygiene.reporting.commands import CommandForm
from urlhygiene.reporting.findings import describe_all
from urlhygiene.support.progress import T
from urlhygiene.support.wording import printable

_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}
_PATIENCE = 10
"""Seconds that a log may stay silent."""
_STARTED = monotonic()


def say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))


def say_findings(
    findings: Sequence[Finding], commands: CommandForm, *, whole: bool = False
) -> None:
    for severity, text in describe_all(findings, commands, whole=whole):
        if not os.environ.get("NO_COLOR"):  # click drops the colour where there is no terminal
            label = click.style(severity, fg=_COLOURS[severity], bold=True)
            text = text.replace(f": {severity} [", f": {label} [", 1)
        click.echo(text)


def status(text: str) -> None:
    """Say what is being done: on a terminal, or in a log once the command has taken a while."""
    if sys.stderr.isatty() or monotonic() - _STARTED > _PATIENCE:
        click.echo(text, err=True)


def progress(items: Sequence[T], label: str) -> Iterator[T]:
    """Show a bar on a terminal, and in a log a line now and then."""
    if sys.stderr.isatty():
        with click.progressbar(items, label=label, file=sys.stderr) as bar:
            yield from bar
        return
    last = monotonic()
    for done, item in enumerate(items):
        if (now := monotonic()) - last > _PATIENCE:
            click.echo(f"{label}: {done:,} of {len(items):,}", err=True)
            last = now
        yield item
