"""The last step: lint the site, decide whether the build fails, and save the history if not."""

from collections.abc import Sequence
from typing import NamedTuple

from urlhygiene.build import locking, moved_files, snapshots
from urlhygiene.build.environment import Memento
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Job, Mode
from urlhygiene.build.planning import Plan
from urlhygiene.build.public_copy import Disclosure
from urlhygiene.build.writing import Written
from urlhygiene.lint import baseline, gathering
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.lint.findings import Finding, failing, lint
from urlhygiene.notices.advice import advise, on_forgetting
from urlhygiene.output.editing import Edited
from urlhygiene.output.links import linked_files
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
        memento = _memento(job, plan, inventory, edited)
        report = _conclude(job, plan, memento, written, report, strictness)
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
    memento: Memento | None,
    written: Written,
    report: Report,
    strictness: Strictness,
) -> Report:
    settings, environment = job.settings, job.environment
    fail_on = "warning" if strictness.fails_on_warnings else settings.fail_on
    failed = failing(report.findings, fail_on)
    failure = locking.refusal(job, plan) if job.is_locked else ""
    failure = failure or (f"urlhygiene found {tally(failed)}." if failed else "")

    if failure or strictness.will_fail:
        # The generator's own URLs are public already, and files are about to be renamed.
        changed = job.may_save and plan.is_first and job.file.save(plan.before)
    else:
        changed = job.may_save and job.file.save(plan.history)
        environment.remember(memento, settings, written.deployment)
        warnings = list(on_forgetting(job, plan))
        environment.highlight(warnings)
        report = replace(report, notices=[*report.notices, *warnings])
    to_commit = job.file.name if changed and environment.can_commit else ""
    advice = list(advise(job, plan, failed, needs_commit=bool(to_commit)))
    return replace(report, failure=failure, advice=advice, to_commit=to_commit)


def _memento(job: Job, plan: Plan, inventory: Inventory, edited: Edited) -> Memento | None:
    if not job.environment.remembers(job.settings):
        return None
    whole = snapshots.take(job, plan.history, plan.catalog.by_owner)
    disclosure = Disclosure(job, plan, edited.documents)
    files = moved_files.digests(job, inventory, linked_files(disclosure.links(edited.links)))
    return Memento(
        replace(whole, files=files), snapshots.part(job, whole, disclosure.history(), files)
    )
