"""The commands that edit and show the history: `lock`, `move`, `retire`, `forget`, `history`."""

from pathlib import Path

import click

from urlhygiene.build.dry_run import DryRun, Needs
from urlhygiene.build.finishing.locking import refusal
from urlhygiene.cli.options import config_option
from urlhygiene.cli.site import opened
from urlhygiene.cli.terminal import say, say_findings
from urlhygiene.commands import editing, locking, overview
from urlhygiene.commands.dry_run import in_new_process
from urlhygiene.folder.lock_alone import UserDecision
from urlhygiene.record.spelling import shown, shown_target
from urlhygiene.record.targets import GONE
from urlhygiene.reporting.changes import describe_changes
from urlhygiene.reporting.commands import CommandForm
from urlhygiene.reporting.redirects import FORMATS
from urlhygiene.support.wording import listed
from urlhygiene.urls import SiteUrl

_add_option = click.option("--add", is_flag=True, help="Accept a URL that the history lacks.")
_WITH_THE_SITE = Needs(live_site=True)


@click.command()
@click.option("--check", is_flag=True, help="Write nothing. Exit 1 if a locked build would fail.")
@config_option
def lock(check: bool, config: Path | None) -> None:
    """Bring the history up to date, without a full build."""
    needs = Needs(left_out=locking.left_out_of_commit())
    if (status := in_new_process(_lock, config, needs, check)) is None:
        status = in_new_process(_lock, config, needs._replace(render=True), check)
    raise SystemExit(status)


def _lock(config: Path | None, needs: Needs, check: bool) -> int | None:
    """Return the exit status, or None if the site has to be rendered first."""
    with opened(config, needs) as site:
        if not (check or needs.render) and locking.needs_rendering(site):
            return None
        job = site.job
        faults, file = locking.history_faults(site), job.stored.file
        refused = refusal(site.plan, job.site, job.stored, job.sources) if check else ""
        record = (site.outcome or site.plan).to_store(site.plan.record)
    commands = CommandForm.of(job.site)
    notices = map(commands.applied, (*site.plan.news, *site.plan.notices))
    say(*describe_changes(site.plan.changes), *(f"  {notice}" for notice in notices))
    say_findings(faults, commands, whole=True)
    if refused or faults:
        say(commands.applied(refused) or f"{file.name} was left as it is.")
        return 1
    if changed := [] if check else file.save(record):
        say(f"Updated {' and '.join(changed)}. Commit {'them' if changed[1:] else 'it'}.")
    else:
        say(f"{file.name} is up to date.")
    return 0


@click.command()
@click.argument("old", required=False)
@click.argument("new", required=False)
@_add_option
@click.option("--site", "whole_site", is_flag=True, help="Accept the site's new address.")
@config_option
def move(
    old: str | None, new: str | None, add: bool, whole_site: bool, config: Path | None
) -> None:
    """Redirect OLD, and its page's earlier URLs, to NEW.

    OLD is a URL, a vanished source, a folder, or /page/#anchor. NEW is a page or a URL, with an
    optional fragment, a folder or an external URL.
    """
    if (old is not None) if whole_site else (new is None):
        raise click.UsageError("Name OLD and NEW, or pass --site alone.")
    decision = UserDecision([old], new, add) if old and new else UserDecision()
    with opened(config, Needs(live_site=not whole_site), decision=decision) as site:
        if old is None or new is None:
            _move_site(site)
        else:
            _save(editing.move(site, old, new, add=add), site)


def _move_site(site: DryRun) -> None:
    record, moves = locking.move_site(site)
    for old, new in moves.items():
        say(f"  {old} -> {new}")
        if not SiteUrl.parse(old).is_at(SiteUrl.parse(new).origin):
            say("  Only the old host can redirect that. Have it keep the rest of each path.")
    _save(editing.Decided(record), site)


@click.command()
@click.argument("old", nargs=-1, required=True)
@_add_option
@config_option
def retire(old: tuple[str, ...], add: bool, config: Path | None) -> None:
    """Answer 410 for OLD: a URL, a vanished source or a folder. Or let /page/#anchor go."""
    with opened(config, _WITH_THE_SITE, decision=UserDecision(old, "", add)) as site:
        _save(editing.retire(site, old, add=add), site)


@click.command()
@click.argument("old", nargs=-1, required=True)
@_add_option
@config_option
def forget(old: tuple[str, ...], add: bool, config: Path | None) -> None:
    """Drop OLD for good, as it was never public: a URL, a vanished source or a folder."""
    with opened(config, _WITH_THE_SITE, decision=UserDecision(old, "", add)) as site:
        _save(editing.forget(site, old, add=add), site)


def _save(result: editing.Decided, site: DryRun) -> None:
    changed = editing.save(site, result.record)
    for url, target in result.done:
        if target is None:
            say(f"  {url} is forgotten")
        elif target == GONE and "#" in url:
            say(f"  {url} is gone")
        else:
            say(f"  {url} -> {'410 Gone' if target == GONE else shown_target(target)}")
    say(*(f"  {shown(o)} has no namesake there. Move or retire it." for o in result.unplaced))
    say(f"Build, and commit {listed(changed)}." if changed else "The history says so already.")
    raise SystemExit(bool(result.unplaced))


@click.command("history")
@click.argument("subject", metavar="[PAGE_OR_URL]", required=False)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", *FORMATS]),
    default="text",
    help="csv and json give every redirect, for other tools.",
)
@config_option
def show(subject: str | None, form: str, config: Path | None) -> None:
    """Show every URL that each page has had, and what it answers now."""
    with opened(config, _WITH_THE_SITE, decision=UserDecision()) as site:
        if form == "text":
            say(*overview.describe(site.as_published(), subject))
        else:
            click.echo(FORMATS[form](*overview.for_export(site.as_published(), subject)))
