"""Carries out a proposal. If a step fails, every file is put back as it was."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from urlhygiene.adopting.configs import fit_style
from urlhygiene.adopting.proposal import BuiltFolder, Proposal
from urlhygiene.build.dry_run import Needs
from urlhygiene.build.finishing.judging import Outcome
from urlhygiene.build.job import Mode
from urlhygiene.commands import editing, locking, recovery
from urlhygiene.commands.checking import check_build
from urlhygiene.commands.dry_run import dry_run, in_new_process, with_old_sources
from urlhygiene.errors import UserError
from urlhygiene.folder import applying, zensical
from urlhygiene.folder.lock_alone import UserDecision
from urlhygiene.importing.source import import_into
from urlhygiene.lint import baseline
from urlhygiene.lint.findings import Finding
from urlhygiene.record.public import bundle
from urlhygiene.record.store import RecordFiles, snapshot_name
from urlhygiene.reporting.changes import moves
from urlhygiene.reporting.commands import CommandForm
from urlhygiene.reporting.findings import describe_all
from urlhygiene.settings.config import Config, load_config
from urlhygiene.site.sources import source_name
from urlhygiene.support import files
from urlhygiene.support.progress import Progress
from urlhygiene.support.values import replace
from urlhygiene.support.wording import command, count, cut
from urlhygiene.urls import SiteUrl

_MOST_SHOWN = 5
_MOST_RECOVERED = 20


class Listener(NamedTuple):
    say: Callable[..., None]
    """Prints what was done."""
    status: Callable[[str], None]
    """Prints what is being done."""
    progress: Progress


def adopt(proposal: Proposal, listener: Listener) -> list[Finding]:
    """Adopt the site, and return the findings that no baseline can hold."""
    root, config = proposal.config.root, proposal.configs[-1]
    lock = proposal.config.settings.history
    ours = [root / lock, root / snapshot_name(lock), root / baseline.FILE, *proposal.configs]
    with _undone_on_failure([*ours, *(change.path for change in proposal.changes)]):
        for change in proposal.changes:
            change.write()
        built = proposal.built
        if built and built.is_from_zensical and not proposal.is_adopted:
            listener.status("Building the site...")
            zensical.build(proposal.config)
        if not proposal.is_recorded:
            _record(proposal, listener)
        if proposal.is_adopted:
            return []
        listener.status("Building the site, to lint it...")
        if built:
            outcome = _applied(load_config(config), built, listener)
            findings = list(outcome.findings)
        else:  # either config may be built next
            findings = [f for path in proposal.configs for f in in_new_process(_lint, path)]
        listener.say(*fit_style(config, findings))
        baseline.write(root, findings)
    listener.say(f"Accepted {count(len(baseline.read(root)), 'finding')} into {baseline.FILE}.")
    if built:
        listener.say(*_outlook_of_folder(outcome))
    else:
        listener.say(*in_new_process(_outlook, config))
    return [each for each in dict.fromkeys(findings) if not each.is_acceptable]


def _record(proposal: Proposal, listener: Listener) -> None:
    config = proposal.configs[-1]
    if proposal.built:  # this comes first, as the other steps know its pages only from the lock
        listener.say(_record_folder(load_config(config), proposal.built, listener))
    for path in proposal.redirect_lists:
        listener.status(f"Importing {path.name}...")
        listener.say(*in_new_process(_import, config, path, listener.progress))
    if proposal.has_git:
        listener.say(*in_new_process(_recover, config, listener.progress))
    if not proposal.built:
        listener.status("Recording the site's URLs...")
        listener.say(*in_new_process(_lock, config, Needs(live_site=proposal.may_have_deployed)))


def _applied(config: Config, built: BuiltFolder, listener: Listener) -> Outcome:
    url = config.address(built.site_url)
    return applying.apply(built.path, url, config, Mode.DRY_RUN, listener.progress).rendered


def _record_folder(config: Config, built: BuiltFolder, listener: Listener) -> str:
    outcome = _applied(config, built, listener)
    RecordFiles(config.root, config.settings.history).save(outcome.to_store(outcome.plan.record))
    return f"Recorded {count(len(outcome.plan.catalog.by_owner), 'URL')}."


@contextmanager
def _undone_on_failure(paths: Sequence[Path]) -> Iterator[None]:
    before = {path: path.read_bytes() if path.exists() else None for path in paths}
    try:
        yield
    except BaseException as error:
        for path, data in before.items():
            if data is None:
                path.unlink(missing_ok=True)
            else:
                files.replace(path.resolve(), data, durable=True)
        if isinstance(error, UserError):
            raise UserError(f"{error}\n  Nothing was changed.") from None
        raise


def _import(config: Path, path: Path, progress: Progress) -> list[str]:
    name = source_name(path, Path.cwd())
    with dry_run(config, decision=UserDecision()) as site:
        try:
            result, _ = import_into(site, name, config, progress, asks_site=False)
        except UserError as error:
            return [f"Passed over: {error}"]
    done = f"Imported {count(result.added, 'URL')} from {name}"
    if not result.unplaced:
        return [f"{done}."]
    rest = f"{len(result.unplaced):,} not placed, which `{command('import', name)}` lists"
    return [f"{done}; {rest}:", *cut([f"  {line}" for line in result.unplaced], _MOST_SHOWN)]


def _recover(config: Path, progress: Progress) -> list[str]:
    with with_old_sources(config) as site:
        result = recovery.recover(site, None, progress)
        editing.save(site, result.record)
    lines = [
        *cut(result.lines(anchors=False), _MOST_RECOVERED),
        *cut(result.lines(anchors=True), _MOST_SHOWN),
    ]
    if len(lines) < len(result.added):
        lines.append("  `urlhygiene history` shows them all.")
    if result.deleted:
        deleted = count(len(result.deleted), "URL")
        lines.append(f"  `urlhygiene recover` lists {deleted} of deleted pages.")
    if result.is_shallow:
        fix = "git fetch --unshallow; urlhygiene recover"
        lines.append(f"  This clone is shallow. For older URLs: {fix}")
    return [f"Recovered {result.tally} from git.", *lines]


def _lock(config: Path, needs: Needs) -> list[str]:
    with dry_run(config, needs) as site:
        if faults := locking.history_faults(site):
            described = describe_all(faults, CommandForm.of(site.job.site))
            raise UserError("\n".join(text for _, text in described))
        site.job.stored.file.save(site.plan.to_store(site.plan.record))
    plan, moved = site.plan, len(moves(site.plan.changes))
    done = f"Recorded {count(len(plan.catalog.by_owner), 'URL')}, and moved {moved or 'none'}."
    return [done, *(f"  {notice}" for notice in (*plan.news, *plan.notices))]


def _outlook(path: Path) -> list[str]:
    """Say what will happen to new pages, and in CI."""
    config = load_config(path)
    slugs, url = config.settings.slug_options, SiteUrl.parse(config.site_url)
    pages = "New pages get the generator's own URLs."
    if slugs:
        pages = (
            "A new page with a title gets a short URL from that title, and a redirect when it "
            "changes. To leave URLs to the generator, set slugs: false."
        )
    if url.origin and not url.is_reserved and config.settings.published is not False:
        ci = (
            f"In CI, each deploy publishes {bundle.FILE} and the next reads it back from {url}, so "
            "nobody has to commit the lock again. A deploy stops and asks if a page is gone."
        )
    else:
        ci = (
            "In CI, a deploy has no public site to read. It stops if the committed lock lacks a "
            "page, unless the clone has history (fetch-depth: 0)."
        )
    return [pages, ci]


def _outlook_of_folder(outcome: Outcome) -> Iterator[str]:
    line = outcome.report.commands.applied(command("apply", *outcome.report.commands.arguments))
    yield f"Add this line to the build, after the generator's:\n  {line}"
    if not outcome.built.canonical_url.origin:
        yield "Its pages do not tell the site's address. Add --site-url and that to the line."


def _lint(config: Path) -> Sequence[Finding]:
    with dry_run(config, Needs(render=True)) as site:
        # Only a build shows the pages' sections.
        file, built = site.job.stored.file, site.plan.to_store(site.plan.record)
        file.save(replace(file.record, texts=built.texts, sections=built.sections).pruned())
        return check_build(site).findings
