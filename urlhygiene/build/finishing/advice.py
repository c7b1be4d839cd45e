"""What a build suggests doing next."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from urlhygiene.build.finishing.locking import missing_entries
from urlhygiene.build.planning.plan import Plan
from urlhygiene.build.sources import Sources
from urlhygiene.build.stored import Stored
from urlhygiene.hosts.host import Host
from urlhygiene.lint import baseline
from urlhygiene.lint.findings import Finding
from urlhygiene.record.store import RecordFiles
from urlhygiene.reporting.changes import moves
from urlhygiene.site.model import Site
from urlhygiene.support.wording import count


def on_adoption(plan: Plan, hosts: Mapping[Host, Any], file: RecordFiles) -> Iterator[str]:
    if not (plan.is_first and moves(plan.changes)):
        return
    hints = (host.deploy_hint.format(options=options) for host, options in hosts.items())
    moved = count(len(moves(plan.changes)), "URL")
    yield f"First build: {moved} moved, and each old one redirects."
    yield f"Commit {file.names}. Deploy {'; '.join(hints) or 'the output'}."
    yield "To keep the old URLs instead, run `urlhygiene pin --all --first` or set `slugs: false`."
    unmoved = (page for page in plan.catalog.by_owner.values() if page.address == page.native)
    if explicit := sum(page.has_own_slug for page in unmoved):
        yield f"Left alone, for having a slug already: {count(explicit, 'page')}."


def on_findings(failed: Sequence[Finding], site: Site) -> Iterator[str]:
    if any(map(baseline.is_acceptable, failed)) and not (site.root / baseline.FILE).exists():
        yield "To accept today's findings and fail only on new ones: urlhygiene baseline"


def on_a_changed_lock(name: str) -> str:
    return (
        f"{name} changed in CI, and needs committing: build on your own machine and "
        "commit it. Set locked: true to fail here instead."
    )


def on_forgetting(plan: Plan, stored: Stored, sources: Sources) -> Iterator[str]:
    """For a CI build whose new URLs no later build will be able to find."""
    is_shallow, _ = sources.with_git(lambda git: bool(git and git.is_shallow))
    if is_shallow and any(missing_entries(stored.record, plan)):
        yield (
            f"{stored.file.name} is behind and this clone is shallow, so the next build cannot "
            "remember the URLs of this one. Either set published: true, or clone with history "
            "(fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab)."
        )
