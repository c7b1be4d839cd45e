"""The command `diff`."""

from pathlib import Path

import click

from urlhygiene.cli.options import config_option
from urlhygiene.cli.site import opened
from urlhygiene.commands import diffing
from urlhygiene.folder.lock_alone import UserDecision
from urlhygiene.reporting.differences import FORMATS


@click.command()
@click.argument("ref", required=False)
@click.option("--format", "form", type=click.Choice(list(FORMATS)), default="text")
@config_option
def diff(ref: str | None, form: str, config: Path | None) -> None:
    """Show what this working tree does to the URLs of the commit REF.

    By default, that is where this branch left the main one. Exits 1 if a page or a feed is lost.
    """
    with opened(config, decision=UserDecision()) as site:
        found = diffing.diff(site, ref)
        unseen = diffing.what_is_unseen(site)
    if site.job.site.arguments and not found and form != "json":  # "no changes" would mislead
        return click.echo(unseen)
    click.echo(FORMATS[form](found))
    if unseen:  # a pull request shows the Markdown alone
        click.echo(f"\n{unseen}" if form == "markdown" else unseen, err=form != "markdown")
    raise SystemExit(any(each.is_breaking for each in found))
