"""The last step: lint the site, decide whether the build fails, and save the history if not."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from urlhygiene.history import format as lock_format
from urlhygiene.history.format import spell_owner
from urlhygiene.history.model import Entry
from urlhygiene.hosts import netlify
from urlhygiene.lint import baseline, gathering
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.lint.findings import Finding, failing, lint
from urlhygiene.output.editing import Edited
from urlhygiene.pipeline.advice import advise
from urlhygiene.pipeline.inventory import Inventory
from urlhygiene.pipeline.job import Job, Mode
from urlhygiene.pipeline.planning import Plan
from urlhygiene.pipeline.writing import Written
from urlhygiene.reporting.findings import tally
from urlhygiene.reporting.report import Report
from urlhygiene.support.wording import count, cut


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
        report = _conclude(job, plan, written, report, strictness)
    return Outcome(plan, findings, report)


def _built_site(
    job: Job, plan: Plan, inventory: Inventory, edited: Edited, written: Written
) -> BuiltSite:
    url = job.site.canonical_url
    entries, problems = (
        (None, [])  # ours is made of just the pages that belong in it
        if job.writes_sitemap
        else gathering.read_sitemap(written.deployment.output, plan.catalog, url)
    )
    rules_source = inventory.assets.get(netlify.FILE, netlify.FILE)
    problems += gathering.faulty_rules(edited.router, edited.documents, rules_source)
    return BuiltSite(
        edited.router,
        url,
        edited.documents,
        edited.links,
        written.robots,
        entries,
        [*plan.problems, *problems],
        wants_canonicals=job.settings.canonical and bool(url.origin),
        has_slugs=job.settings.slug_options is not None,
    )


def _conclude(
    job: Job, plan: Plan, written: Written, report: Report, strictness: Strictness
) -> Report:
    settings, environment = job.settings, job.environment
    fail_on = "warning" if strictness.fails_on_warnings else settings.fail_on
    failed = failing(report.findings, fail_on)
    is_locked = settings.locked or environment.is_locked
    failure = _missing_lines(job, plan) if is_locked else ""
    failure = failure or (f"urlhygiene found {tally(failed)}." if failed else "")

    saves = environment.may_save and not is_locked
    if failure or strictness.will_fail:
        # The generator's own URLs are public already, and files are about to be renamed.
        changed = saves and plan.is_first and job.file.save(plan.before)
    else:
        changed = saves and job.file.save(plan.history)
        environment.remember(plan.history, written.deployment)
    to_commit = job.file.name if changed and environment.can_commit else ""
    advice = list(advise(job, plan, failed, needs_commit=bool(to_commit)))
    return replace(report, failure=failure, advice=advice, to_commit=to_commit)


def _missing_lines(job: Job, plan: Plan) -> str:
    """Why a locked history will not do, if it will not."""

    def spelled(entry: Entry) -> tuple[str, str, bool]:
        return entry.url, spell_owner(entry.owner) if entry.owner else "", entry.settled

    # An old URL needs no line if git has it, nor a new owner, as the build serves it regardless.
    recorded, live = set(map(spelled, job.recorded.entries)), plan.catalog.by_owner
    missing = {
        entry.url
        for entry in plan.history.entries
        if spelled(entry) not in recorded
        if (entry.owner in live and live[entry.owner].url == entry.url)
        or not (entry.url in job.recorded.urls or entry.url in plan.from_git)
    }
    lines = lock_format.lines(plan.history, job.site.version) if missing else ()
    shown = [f"  {line}" for line in lines if line.partition("\t")[0] in missing]
    if not shown:
        return ""
    cause = f"{job.file.name} is locked, and lacks {count(len(shown), 'line')}."
    return "\n".join([f"{cause} Build without the lock, and commit the file.", *cut(shown, 50)])
