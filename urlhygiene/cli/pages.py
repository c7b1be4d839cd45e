"""The commands about pages and their slugs: `plan` and `pin`."""

from pathlib import Path

import click

from urlhygiene.cli.options import config_option
from urlhygiene.cli.site import opened
from urlhygiene.cli.terminal import say, say_findings
from urlhygiene.commands import pinning
from urlhygiene.lint.findings import judge_plan
from urlhygiene.matching.changes import Fate
from urlhygiene.reporting.changes import describe_changes, moves
from urlhygiene.reporting.commands import CommandForm
from urlhygiene.support.wording import count


@click.command()
@config_option
def plan(config: Path | None) -> None:
    """Show what the next build would move, add and lose. Writes nothing."""
    with opened(config) as site:
        planned, changes = site.plan, site.plan.changes
        findings = judge_plan(planned.catalog.pages, planned.problems, site.job.settings.rules)
    added = [each for each in changes if each.fate is Fate.ADDED]
    commands = CommandForm.of(site.job.site)
    lost = sum(finding.rule == "url-lost" for finding in findings)
    say(
        f"The {'first' if planned.is_first else 'next'} build would move "
        f"{count(len(moves(changes)), 'page')}, add {len(added):,} and lose {lost:,}.",
        *describe_changes(changes),
        *(f"  + {each.new}  ({each.source})" for each in added),
        *(f"  {commands.applied(notice)}" for notice in planned.notices),
    )
    say_findings(findings, commands, whole=True)
    if planned.is_first and moves(changes):
        say("Each old URL will redirect. To keep them: urlhygiene init, or urlhygiene pin --all")
    raise SystemExit(any(finding.severity == "error" for finding in findings))


@click.command()
@click.argument("sources", metavar="[FILES]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Pin every page that has no slug.")
@click.option("--first", is_flag=True, help="Use each page's first URL, not its latest.")
@config_option
def pin(sources: tuple[str, ...], everything: bool, first: bool, config: Path | None) -> None:
    """Write each page's published slug into its front matter, so that a retitle leaves it."""
    if everything == bool(sources):
        raise click.UsageError("Name some files, or pass --all.")
    with opened(config) as site:
        results = list(pinning.pin(site, sources, first=first))
    for source, pinned, refusal in results:
        if refusal:
            say(f"{source}: not pinned: {refusal}")
        elif pinned:
            say(f"{source}: slug: {pinned}")
        elif sources:
            say(f"{source}: left alone, as a retitle does not move it.")
    say(f"Pinned {count(sum(bool(result.slug) for result in results), 'page')}.")
    raise SystemExit(any(result.refusal for result in results))
