"""What a build suggests doing next."""

from collections.abc import Iterator, Sequence

from urlhygiene.build.job import Job
from urlhygiene.build.locking import missing_entries
from urlhygiene.build.planning import Plan
from urlhygiene.lint import baseline
from urlhygiene.lint.findings import Finding
from urlhygiene.reporting.changes import moves
from urlhygiene.support.wording import count


def advise(job: Job, plan: Plan, failed: Sequence[Finding], *, needs_commit: bool) -> Iterator[str]:
    if plan.is_first and moves(plan.changes):
        yield from _on_adoption(job, plan)
    if any(map(baseline.is_acceptable, failed)) and not (job.site.root / baseline.FILE).exists():
        yield "To accept today's findings and fail only on new ones: urlhygiene baseline"
    if needs_commit and job.environment.is_ci and not job.settings.published:
        yield (
            f"{job.file.name} changed in CI, and needs committing: build on your own machine and "
            "commit it. Set locked: true to fail here instead."
        )


def on_forgetting(job: Job, plan: Plan) -> Iterator[str]:
    """For a CI build whose new URLs no later build will be able to find."""
    environment = job.environment
    if not environment.is_ci or environment.remembers(job.settings):
        return
    is_shallow, _ = job.with_git(lambda git: bool(git and git.is_shallow))
    if is_shallow and any(missing_entries(job.recorded, plan)):
        yield (
            f"{job.file.name} is behind and this clone is shallow, so the next build cannot "
            "remember the URLs of this one. Either set published: true, or clone with history "
            "(fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab)."
        )


def _on_adoption(job: Job, plan: Plan) -> Iterator[str]:
    hints = (host.deploy_hint.format(options=options) for host, options in job.hosts.items())
    moved = count(len(moves(plan.changes)), "URL")
    yield f"First build: {moved} moved, and each old one redirects."
    yield f"Commit {job.file.names}. Deploy {'; '.join(hints) or 'the output'}."
    yield "To keep the old URLs instead, run `urlhygiene pin --all --first` or set `slugs: false`."
    unmoved = (page for page in plan.catalog.by_owner.values() if page.address == page.native)
    if explicit := sum(page.has_own_slug for page in unmoved):
        yield f"Left alone, for having a slug already: {count(explicit, 'page')}."
