"""`lock` and `move --site`: bring the lock up to date as a build would, with no build."""

import os
from collections.abc import Sequence
from pathlib import Path

from urlhygiene.build import site_address
from urlhygiene.build.dry_run import DryRun
from urlhygiene.errors import UserError
from urlhygiene.lint.findings import Finding, failing, judge_plan
from urlhygiene.matching.changes import Fate
from urlhygiene.record.model import Record
from urlhygiene.support.git import Repository


def history_faults(site: DryRun) -> Sequence[Finding]:
    """The findings that would fail a build, and that the lock is the cause or the cure of."""
    plan, settings = site.plan, site.job.settings
    findings = judge_plan(plan.catalog.pages, plan.problems, settings.rules)
    return [
        finding
        for finding in failing(findings, "warning" if site.is_strict else settings.fail_on)
        if finding.rule in ("url-lost", "site-moved")
        or (finding.rule == "redirect" and finding.url in plan.record.urls)
    ]


def needs_rendering(site: DryRun) -> bool:
    """Whether something has moved. Only its built page shows if a theme or a hook hides that."""
    return not site.plan.is_first and any(each.fate is Fate.MOVED for each in site.plan.changes)


def left_out_of_commit() -> set[Path]:
    """In a git hook, return the files that git does not track. Elsewhere, none."""
    is_hook = "GIT_INDEX_FILE" in os.environ or "PRE_COMMIT" in os.environ
    repository = Repository.around(Path.cwd()) if is_hook else None
    return {Path(each).resolve() for each in repository.untracked()} if repository else set()


def move_site(site: DryRun) -> tuple[Record, dict[str, str]]:
    """Return the record with each config file's address, and what each old address became."""
    job = site.job
    sites, moves = job.known_addresses, dict[str, str]()
    if not (sites.lines or job.sources.generator.config_files):
        raise UserError("no config file here spells out the site's address, so none is recorded.")
    if not sites.lines:
        raise UserError(
            f"{job.stored.file.name} holds no address yet. The next build records the site's."
        )
    for config in sites.configs:
        if url := site_address.written(job.sources.generator, config):
            moves |= {old: url for old in sites.current(config) if old != url}
            sites = sites.at(config, url)
    return job.stored.file.record.with_sites(sites, by_user=True), moves
