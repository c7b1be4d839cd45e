"""The last step: lint the site, decide whether the build fails, and save the record if not."""

from collections.abc import Sequence
from typing import NamedTuple

from urlhygiene.build import advice, locking, moved_files
from urlhygiene.build.environment import Published
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Job, Mode
from urlhygiene.build.planning import Plan
from urlhygiene.build.public_copy import public_part
from urlhygiene.build.writing import Written
from urlhygiene.lint import baseline, gathering
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.lint.findings import Finding, failing, lint
from urlhygiene.output.editing import Edited
from urlhygiene.output.links import linked_files
from urlhygiene.record.model import Record
from urlhygiene.reporting.findings import tally
from urlhygiene.reporting.report import Report
from urlhygiene.support.values import replace


class Strictness(NamedTuple):
    """How the generator was told to treat warnings."""

    fails_on_warnings: bool = False
    will_fail: bool = False
    """It is going to fail for warnings of its own, whatever we find."""


class Outcome(NamedTuple):
    plan: Plan
    findings: Sequence[Finding]
    """All of them. The report has only those that are not in the baseline."""
    report: Report
    built: BuiltSite


def judge(
    job: Job,
    plan: Plan,
    inventory: Inventory,
    edited: Edited,
    written: Written,
    strictness: Strictness,
) -> Outcome:
    built = _built_site(job, plan, inventory, edited, written)
    findings = lint(built, job.settings.rules)
    fresh = baseline.subtract(findings, baseline.read(job.site.root), built.router)
    report = Report(
        pages=len(list(built.pages())),
        redirects=len(plan.redirects),
        findings=fresh,
        changes=plan.changes,
        notices=list(dict.fromkeys([*plan.notices, *written.notices])),
        accepted=len(findings) - len(fresh),
    )
    if job.mode is Mode.BUILD:
        report = _conclude(job, plan, inventory, edited, written, report, strictness)
    return Outcome(plan, findings, report, built)


def _built_site(
    job: Job, plan: Plan, inventory: Inventory, edited: Edited, written: Written
) -> BuiltSite:
    url = job.site.canonical_url
    built = gathering.gather(
        edited,
        job.output,
        url,
        plan.problems,
        lambda file: inventory.assets.get(file, file),
        robots=written.robots,
        judges_sitemap=not job.writes_sitemap,  # ours has just the pages that belong in it
    )
    return replace(
        built,
        has_sources=inventory.prebuilt is None,
        wants_canonicals=job.settings.canonical and bool(url.origin),
        has_slugs=job.settings.slug_options is not None,
        is_untracked=job.settings.is_untracked,
    )


def _conclude(
    job: Job,
    plan: Plan,
    inventory: Inventory,
    edited: Edited,
    written: Written,
    report: Report,
    strictness: Strictness,
) -> Report:
    settings, environment = job.settings, job.environment
    fail_on = "warning" if strictness.fails_on_warnings else settings.fail_on
    failed = failing(report.findings, fail_on)
    failure = locking.refusal(job, plan) if job.is_locked else ""
    failure = failure or (f"urlhygiene found {tally(failed)}." if failed else "")

    changed: list[str] = []
    if failure or strictness.will_fail:
        # The generator's own URLs are public already, and files are about to be renamed.
        if job.may_save and plan.is_first:
            changed = job.file.save(plan.to_store(plan.before))
    else:
        changed = _keep(job, plan, inventory, edited, written)
        warnings = list(advice.on_forgetting(job, plan))
        environment.highlight(warnings)
        report = replace(report, notices=[*report.notices, *warnings])
    to_commit = changed if environment.can_commit else []
    tips = list(advice.advise(job, plan, failed, needs_commit=job.file.name in to_commit))
    return replace(report, failure=failure, advice=tips, to_commit=to_commit)


def _keep(
    job: Job, plan: Plan, inventory: Inventory, edited: Edited, written: Written
) -> list[str]:
    """Save the record of a build that passed, and return the names of the files that changed."""
    settings, record, published = job.settings, plan.record, None
    remembers = job.environment.remembers(settings)
    if job.may_save or remembers:
        finder = moved_files.CopiedFiles(
            job.site.content, job.tree, inventory, settings.is_untracked
        )
        record = plan.to_store(
            finder.with_digests(record, linked_files(edited.links)) if settings.files else record
        )
    if remembers:
        told = job.deployed.public.record if job.deployed.public else Record()
        public = public_part(record, told, plan.catalog, plan.redirects, edited, job.tree)
        published = Published(record, public)
    changed = job.file.save(record) if job.may_save else []
    job.environment.remember(published, settings, written.deployment)
    return changed
