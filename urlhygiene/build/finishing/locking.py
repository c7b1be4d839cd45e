"""Whether the lock will do for a build that may not change it."""

from collections.abc import Iterator

from urlhygiene.build.planning.plan import Plan
from urlhygiene.build.sources import Sources
from urlhygiene.build.stored import Stored
from urlhygiene.notices import schedule
from urlhygiene.record import lock_format
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.spelling import shown
from urlhygiene.site.model import Site
from urlhygiene.site.owner import OwnerKind
from urlhygiene.support.wording import command, count, cut


def missing_entries(recorded: Record, plan: Plan) -> Iterator[Entry]:
    """Yield the URLs of today's pages and aliases that are not recorded.

    An old URL needs no line if git, the snapshot or a rule has it, as it is served regardless.
    """

    def meaning(entry: Entry | None) -> tuple[str, bool] | None:
        # Spelled, since format 1 cannot tell `re:invent.md` from a copy in another language.
        return entry and (shown(entry.owner) if entry.owner else "", entry.target is None)

    ruled = {rule.old for rule in plan.routing.rules}
    for url, entry in plan.record.entries.items():
        page = plan.catalog.by_owner.get(entry.owner) if entry.owner else None
        if url in ruled or (entry.owner and entry.owner.kind is OwnerKind.FEED):
            continue
        is_needed = (page and page.url == url) or plan.is_first or url not in plan.before.urls
        if is_needed and meaning(entry) != meaning(recorded.entries.get(url)):
            yield entry


def refusal(plan: Plan, site: Site, stored: Stored, sources: Sources) -> str:
    """Say why a locked build must fail, if it must."""
    entries = list(missing_entries(stored.record, plan))
    owners = {entry.owner for entry in entries}
    excused, _ = sources.with_git(
        lambda git: schedule.came_due(stored.record, plan.catalog, owners, git)
    )
    missing = {entry.url: entry for entry in entries if entry.owner not in excused}
    if not missing:
        return ""
    lines = (line for _, line in lock_format.keyed_lines(plan.record))
    lacking = sorted(f"  {line}" for line in lines if line.partition("\t")[0] in missing)
    cause = f"{stored.file.name} is locked, and lacks {count(len(lacking), 'line')}."
    advice = [
        f"{cause} Run {site.lock_command}, and commit {stored.file.names}.",
        *cut(lacking, 50),
    ]
    aliases = [e for e in missing.values() if e.is_alias and e.owner]
    if aliases:  # only a full build sees one that a hook adds
        moves = (f"  {command('move', '--add', e.url, shown(e.owner))}" for e in aliases if e.owner)
        advice += [
            "For an alias that a hook or a plugin adds while rendering, run:",
            *cut(list(moves), 50),
        ]
    return "\n".join(advice)
