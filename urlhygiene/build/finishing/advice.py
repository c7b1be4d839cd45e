"""What a build suggests doing next."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from urlhygiene.build.planning.plan import Plan
from urlhygiene.hosts.host import Host
from urlhygiene.lint import baseline
from urlhygiene.lint.findings import Finding
from urlhygiene.reporting.changes import moves
from urlhygiene.site.model import Site
from urlhygiene.support.git import Repository
from urlhygiene.support.wording import count


def on_adoption(plan: Plan, hosts: Mapping[Host, Any], to_commit: str) -> Iterator[str]:
    if not (plan.is_first and moves(plan.changes)):
        return
    hints = (host.deploy_hint.format(options=options) for host, options in hosts.items())
    moved = count(len(moves(plan.changes)), "URL")
    yield f"First build: {moved} moved, and each old one redirects."
    commit = f"Commit {to_commit}. " if to_commit else ""
    yield f"{commit}Deploy {'; '.join(hints) or 'the output'}."
    yield "To keep the old URLs instead, run `urlhygiene pin --all --first` or set `slugs: false`."
    unmoved = (page for page in plan.catalog.by_owner.values() if page.address == page.native)
    if explicit := sum(page.has_own_slug for page in unmoved):
        yield f"Left alone, for having a slug already: {count(explicit, 'page')}."


def on_ignored(saved: Sequence[str], repository: Repository | None) -> Iterator[str]:
    for name in repository.ignored(saved) if saved and repository else ():
        yield f"git ignores {name}, so no other build can read it. Add !{name} to .gitignore."


def on_findings(failed: Sequence[Finding], site: Site) -> Iterator[str]:
    if any(each.is_acceptable for each in failed) and not (site.root / baseline.FILE).exists():
        yield "To accept today's findings and fail only on new ones: urlhygiene baseline"
