"""Carries out a proposal. If a step fails, every file is put back as it was."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from urlhygiene.adopting.proposal import Proposal
from urlhygiene.commands import editing, locking, recovery
from urlhygiene.commands.checking import check_build
from urlhygiene.commands.dry_run import dry_run
from urlhygiene.errors import UserError
from urlhygiene.importing.source import import_from
from urlhygiene.lint import baseline
from urlhygiene.lint.findings import Finding
from urlhygiene.record.store import snapshot_name
from urlhygiene.reporting.changes import moves
from urlhygiene.reporting.findings import describe_all
from urlhygiene.site.sources import source_name
from urlhygiene.support import files
from urlhygiene.support.progress import Progress
from urlhygiene.support.wording import command, count, cut

T = TypeVar("T")
_MOST_SHOWN = 5


class Listener(NamedTuple):
    say: Callable[..., None]
    """For what was done."""
    status: Callable[[str], None]
    """For what is being done."""
    progress: Progress


def adopt(proposal: Proposal, listener: Listener) -> list[Finding]:
    """Returns the findings that no baseline can hold."""
    root, config = proposal.config.root, proposal.configs[-1]
    lock = proposal.config.settings.history
    ours = [root / lock, root / snapshot_name(lock), root / baseline.FILE]
    with _undone_on_failure([*ours, *(change.path for change in proposal.changes)]):
        for path, data, _ in proposal.changes:
            files.replace(path.resolve(), data, durable=True)
        if proposal.is_adopted:
            return []
        for path in proposal.lists:
            listener.status(f"Importing {path.name}...")
            listener.say(*_apart(_import, config, path))
        if proposal.has_git:
            listener.say(*_apart(_recover, config, listener.progress))
        listener.status("Recording the site's URLs...")
        listener.say(*_apart(_lock, config))
        listener.status("Building the site, to lint it...")
        # Either config may be built next.
        findings = [each for path in proposal.configs for each in _apart(_lint, path)]
        baseline.write(root, filter(baseline.is_acceptable, findings))
    listener.say(f"Accepted {count(len(baseline.read(root)), 'finding')} into {baseline.FILE}.")
    return [each for each in dict.fromkeys(findings) if not baseline.is_acceptable(each)]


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


def _apart(work: Callable[..., T], *arguments: object) -> T:
    """In a process of its own, as a site's plugins expect to be run once."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(work, *arguments).result()


def _import(config: Path, path: Path) -> list[str]:
    name = source_name(path, Path.cwd())
    with dry_run(config) as site:
        try:
            result = import_from(name, site)
        except UserError as error:
            return [f"Passed over: {error}"]
        editing.save(site, result.record)
    done = f"Imported {count(result.added, 'URL')} from {name}"
    if not result.unplaced:
        return [f"{done}."]
    rest = f"{len(result.unplaced):,} not placed, which `{command('import', name)}` lists"
    return [f"{done}; {rest}:", *cut([f"  {line}" for line in result.unplaced], _MOST_SHOWN)]


def _recover(config: Path, progress: Progress) -> list[str]:
    with dry_run(config) as site:
        result = recovery.recover(site, None, progress)
        editing.save(site, result.record)
    deleted = f"  `urlhygiene recover` lists {count(len(result.deleted), 'URL')} of deleted pages."
    shallow = "  This clone is shallow. For older URLs: git fetch --unshallow; urlhygiene recover"
    done = f"Recovered {count(len(result.added), 'URL')} from git."
    return [done, *([deleted] if result.deleted else []), *([shallow] if result.is_shallow else [])]


def _lock(config: Path) -> list[str]:
    with dry_run(config) as site:
        if faults := locking.history_faults(site):
            raise UserError("\n".join(text for _, text in describe_all(faults)))
        site.job.stored.file.save(site.plan.to_store(site.plan.record))
    plan, moved = site.plan, len(moves(site.plan.changes))
    done = f"Recorded {count(len(plan.catalog.by_owner), 'URL')}, and moved {moved or 'none'}."
    return [done, *(f"  {notice}" for notice in plan.notices)]


def _lint(config: Path) -> Sequence[Finding]:
    with dry_run(config, render=True) as site:
        return check_build(site).findings
