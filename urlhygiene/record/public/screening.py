"""Keeps a copy from the network from giving orders.

Only a user can send a URL to another site, retire it or forget it, and the user's word is in the
lock. So a copy's line that says so counts only if the lock says so too.
"""

from collections import defaultdict
from collections.abc import Collection

from urlhygiene.errors import UserError
from urlhygiene.record import lock_format
from urlhygiene.record.copies import Copy
from urlhygiene.record.lock_format import Line
from urlhygiene.record.model import Record, join
from urlhygiene.record.targets import GONE, ExternalTarget
from urlhygiene.support.values import replace

_HIGHEST_REVISION = 10**7
"""No site gets this far. A few builds more could not be written to a lock."""


def screened(copy: Copy, name: str, lock: Record) -> tuple[Copy, list[str]]:
    """Return the copy without such orders, and the URLs that it tried to send to another site."""
    facts = (fact for table in copy.numbered.tables().values() for fact in table.values())
    if any(max(fact.revision) > _HIGHEST_REVISION for fact in facts):
        raise UserError(f"{name}: has a revision that no site can have reached.")
    urls_of = defaultdict(set)
    for line in copy.lines:
        urls_of[_page_of(line)].add(line.url)
    said = {url: entry.target for url, entry in lock.entries.items()}
    said |= {anchor.url: anchor.target for anchor in lock.anchors}

    def is_trusted(line: Line, own: Collection[str]) -> bool:
        if line.target != GONE and not isinstance(line.target, ExternalTarget):
            return "forgotten" not in line.notes and _leads_somewhere(line)
        known = [said[url] for url in own if url in said]
        return line.target in known or (line.target == GONE and not known)

    lines, refused = [], []
    for line in copy.lines:
        if is_trusted(line, urls_of[_page_of(line)]):
            lines.append(line)
            continue
        refused += [line.url] if isinstance(line.target, ExternalTarget) else []
        if line.name and "forgotten" not in line.notes:  # its URL is lost, unless the lock knows
            lowest = {"page": ["0"]} if "page" in line.notes else {}
            lines.append(line._replace(target=None, notes={**line.notes, **lowest}))
    decisions = lock_format.record_of(line for line in lines if line.is_numbered)
    evidence = replace(copy.numbered, pages={}, holders={}, old_anchors={}, site_lines={}, local={})
    return Copy(join(decisions, evidence), lines, copy.old_evidence, copy.format), refused


def _page_of(line: Line) -> str:
    return (line.name and (line.note("id") or line.name)) or line.url


def _leads_somewhere(line: Line) -> bool:
    """Whether a line gives its URL a page or a target, if it says whose the URL is at all."""
    has_page = bool(line.name) and ("id" in line.notes or line.site_line is not None)
    return has_page or bool(line.target) or "#" in line.url or not line.is_numbered
