"""Decides whether a build fails, and saves and publishes its record if not."""

from msgspec import Struct

from urlhygiene.build.environment import Published
from urlhygiene.build.finishing import advice, locking, news
from urlhygiene.build.finishing.deploying import Knowledge
from urlhygiene.build.finishing.judging import Outcome, Strictness, verdict
from urlhygiene.build.finishing.public_copy import PublicCopy
from urlhygiene.build.finishing.writing import Written
from urlhygiene.build.job import Job
from urlhygiene.build.local_work import LocalWork
from urlhygiene.record.model import Record
from urlhygiene.record.public import bundle
from urlhygiene.reporting.report import Report
from urlhygiene.support.values import replace


class Conclusion(Struct, frozen=True):
    job: Job
    outcome: Outcome
    written: Written
    local: LocalWork

    def report(self, strictness: Strictness) -> Report:
        job, file = self.job, self.job.stored.file
        plan, report, to_store = self.outcome.plan, self.outcome.report, self.outcome.to_store
        commands, is_ci = report.commands, job.environment.is_ci
        knowledge = Knowledge(job, self.local.caught_up, plan.catalog)
        if refusal := knowledge.refusal():
            failure = commands.applied(refusal)
            return Report(report.pages, 0, [], [], failure=failure, is_withheld=True)
        failed, failure = verdict(report.findings, job.settings, strictness)
        if job.is_locked:
            failure = locking.refusal(plan, job.site, job.stored, job.sources) or failure
        changed, told = list[str](), [*knowledge.notices(), *report.news]
        if not (failure or strictness.will_fail):
            record = to_store(plan.record)
            changed = file.save(record) if job.may_save else []
            told += self._publish(record, knowledge)
        elif job.may_save and plan.is_first:
            # The generator's own URLs are public already, and files are about to be renamed.
            changed = file.save(to_store(plan.before))
        seen = job.stored.deployed.notes.findings
        return replace(
            report,
            findings=news.newest_first(report.findings, plan.record, seen),
            failure=commands.applied(failure),
            news=told,
            advice=[
                *advice.on_adoption(plan, job.hosts, "" if is_ci else file.names),
                *advice.on_ignored([] if is_ci else changed, job.sources.repository),
                *advice.on_findings(failed, job.site),
            ],
            to_commit=[] if is_ci else changed,
        )

    def _publish(self, record: Record, knowledge: Knowledge) -> list[str]:
        """Leave the record for the next deploy, and return any notices."""
        job, plan, deployed = self.job, self.outcome.plan, self.job.stored.deployed
        record = plan.to_store(record, is_exact=True) if job.deploys else record
        copy = PublicCopy(record, job.stored.told, plan.redirects, self.written.unlisted)
        carried = plan.orphaned.urls & deployed.told.urls
        public = copy.record(str(job.site.url), carried)
        findings = self.outcome.report.findings if job.deploys else ()
        shown = (each for each in findings if not each.url or each.url in public.urls)
        notes = bundle.DeployNotes(
            job.environment.branch_to_note(deployed.notes.branch),
            tuple(sorted({news.token_of(each, record) for each in shown})),
            tuple(sorted({*deployed.notes.local_work, *self.local.tokens(record)})),
        )
        published = Published(replace(record, local={}), bundle.dump(public, notes))
        notices = job.environment.remember(published, job.settings, self.written.deployment)
        return [*notices, *knowledge.on_unlisted(public.urls)]
