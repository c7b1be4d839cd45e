"""Whether the history file will do for a build that may not change it."""

from urlhygiene.build.job import Job
from urlhygiene.build.planning import Plan
from urlhygiene.notices import schedule
from urlhygiene.record import format as lock_format
from urlhygiene.record.format import spell_owner
from urlhygiene.record.model import Entry
from urlhygiene.site.owner import OwnerKind
from urlhygiene.support.wording import count, cut


def missing_entries(job: Job, plan: Plan) -> list[Entry]:
    def meaning(entry: Entry) -> tuple[str, str, bool]:
        # Spelled, since format 1 cannot tell `re:invent.md` from a copy in another language.
        return entry.url, spell_owner(entry.owner) if entry.owner else "", entry.settled

    # An old URL needs no line if git has it, nor a new owner, as the build serves it regardless.
    recorded, live = set(map(meaning, job.recorded.entries)), plan.catalog.by_owner
    return [
        entry
        for entry in plan.history.entries
        if meaning(entry) not in recorded
        and not (entry.owner and entry.owner.kind is OwnerKind.FEED)
        if (entry.owner in live and live[entry.owner].url == entry.url)
        or not (entry.url in job.recorded.urls or entry.url in plan.from_past)
    ]


def refusal(job: Job, plan: Plan) -> str:
    """Why a locked history will not do, if it will not."""
    entries = missing_entries(job, plan)
    excused = schedule.came_due(job, plan.catalog, {entry.owner for entry in entries})
    missing = {entry.url for entry in entries if entry.owner not in excused}
    lines = lock_format.lines(plan.history, job.site.version) if missing else ()
    shown = [f"  {line}" for line in lines if line.partition("\t")[0] in missing]
    if not shown:
        return ""
    cause = f"{job.file.name} is locked, and lacks {count(len(shown), 'line')}."
    cure = "`urlhygiene apply` unlocked" if job.other_texts else "`urlhygiene lock`"
    return "\n".join([f"{cause} Run {cure}, and commit the file.", *cut(shown, 50)])
