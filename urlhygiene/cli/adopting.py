"""The command `init`."""

from collections.abc import Iterator
from pathlib import Path

import click

from urlhygiene.adopting.proposal import Proposal, propose
from urlhygiene.adopting.steps import Listener, adopt
from urlhygiene.adopting.text_file import CannotEditError
from urlhygiene.cli.options import config_option, optional_folder
from urlhygiene.cli.terminal import progress, say, say_findings, status
from urlhygiene.lint import baseline
from urlhygiene.lint.findings import failing
from urlhygiene.record.store import snapshot_name
from urlhygiene.reporting.commands import CommandForm, unusual_config
from urlhygiene.site.sources import source_name


@click.command()
@optional_folder
@click.option("--site-url", help="Where DIR is served. Default: from its pages.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option("--dry-run", is_flag=True, help="Show what would be done, and write nothing.")
@config_option
def init(
    folder: Path | None, site_url: str | None, yes: bool, dry_run: bool, config: Path | None
) -> None:
    """Adopt an existing site, and move none of its pages.

    For a generator other than MkDocs, Pelican and Zensical, build the site and name its output DIR.
    """
    try:
        proposal = propose(config, folder, site_url)
    except CannotEditError as error:
        say(str(error))
        raise SystemExit(1) from None
    if proposal.is_adopted and not proposal.changes:
        return say("This site is adopted already. Nothing was changed.")
    say("This will:", *_describe(proposal))
    if dry_run or not (yes or _is_agreed()):
        say("Nothing was changed." + ("" if dry_run else " To go on unasked, pass --yes."))
        raise SystemExit(not dry_run)
    left = adopt(proposal, Listener(say, status, progress))
    say_findings(left, CommandForm(config=unusual_config(config)))
    if failing(left, proposal.config.settings.fail_on):
        say("The site is adopted, but a build fails until those are mended.")
        raise SystemExit(1)
    return say("Done. Build the site, and commit these files.")


def _is_agreed() -> bool:
    try:
        return click.confirm("Go on?")
    except click.Abort:  # nobody is there to answer
        click.echo()
        return False


def _describe(proposal: Proposal) -> Iterator[str]:
    def name(path: Path) -> str:
        return source_name(path, Path.cwd())

    for path, _, added in proposal.changes:
        yield f"  add to {name(path)}:" if added else f"  write {name(path)}"
        yield from (f"    + {line}" for line in added.splitlines())
    if proposal.built and proposal.built.is_from_zensical and not proposal.is_adopted:
        yield "  run `zensical build`, if it is installed"
    if not proposal.is_recorded:
        yield from (f"  import the redirects in {name(path)}" for path in proposal.redirect_lists)
        if proposal.has_git:
            yield "  recover old URLs from git"
        lock = proposal.config.settings.history
        yield f"  record today's URLs in {lock}, and its pages in {snapshot_name(lock)}"
    if not proposal.is_adopted:
        yield "  turn down the style rules that the site does not follow"
        yield f"  accept today's lint findings in {baseline.FILE}"
