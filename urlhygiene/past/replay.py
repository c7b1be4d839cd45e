"""Plays the past through, step by step, to learn what the history file means today."""

from collections.abc import Mapping
from itertools import pairwise

from urlhygiene.past.ledger import Ledger
from urlhygiene.past.lineage import Life, Lineage
from urlhygiene.past.past import Past, Step, UrlRules
from urlhygiene.past.watching import Watcher
from urlhygiene.support.progress import Progress
from urlhygiene.support.values import replace


def replay(past: Past, watcher: Watcher, progress: Progress) -> tuple[Lineage, Ledger]:
    steps, lineage = past.steps, Lineage(past, _earlier_texts(past))
    ledger = Ledger(lineage)
    ledger.read(steps[0].lock, (), {})
    # The steps since which each page has had its URL, and since which the rules have held.
    arrived: dict[Life, int] = {}
    rules_since, last_published = 0, -1
    for number, (previous, step) in enumerate(
        progress([*pairwise(steps)], "Reading git history"), 1
    ):
        last_published = number - 1 if previous.is_published else last_published
        paths = step.files if step.rules is previous.rules else lineage.alive
        before = {page: replace(page) for path in paths if (page := lineage.alive.get(path))}
        settled = ledger.pages_settled_by(step.lock)
        lineage.advance(step, settled)
        watcher.see(previous, step, before, lineage)

        for page, was in before.items():
            if step.rules is previous.rules and _has_stayed(page, was, lineage, step.rules):
                continue
            since = max(arrived.get(page, 0), rules_since)
            # A change of settings affects every page, but most were recorded as they stood.
            is_known = since == 0 and page.is_recorded and was.path not in step.files
            if since <= last_published and not is_known:
                ledger.note_departure(page, was.path, lineage.urls(was, previous.rules))
            arrived[page] = number
        returned = (lineage.alive.get(path) for path in step.files)
        arrived |= {page: number for page in returned if page and page not in before}
        rules_since = rules_since if step.rules is previous.rules else number
        ledger.read(step.lock, step.merged_locks, settled)
        if step.is_published and step.lock.format == 1:
            _note_former_urls(step, lineage, ledger)
    return lineage, ledger


def _note_former_urls(step: Step, lineage: Lineage, ledger: Ledger) -> None:
    """A version that wrote format 1 published a commit's pages by the slug rules of its day."""
    for page in filter(None, map(lineage.alive.get, step.files)):
        text = lineage.text(page)
        former = step.rules.former_urls(page.path, text) if text else ()
        if page.addresses.isdisjoint(former[:1]):
            ledger.note_departure(page, page.path, former)


def _has_stayed(page: Life, was: Life, lineage: Lineage, rules: UrlRules) -> bool:
    if not (page.is_alive and page.path == was.path):
        return False
    texts = lineage.text(was), lineage.text(page)
    return bool(texts[0] and texts[1] and rules.give_same_urls(page.path, texts[0], texts[1]))


def _earlier_texts(past: Past) -> Mapping[str, str]:
    """The last texts of the pages that had left before the first step, if their files are back."""
    first, *later = past.steps
    added = {path for step in later for path in step.files} - first.files.keys()
    paths = {line.entry.owner.source for line in first.lock.lines if line.entry.owner} & added
    entries = (line.entry for step in (first, later[-1]) for line in step.lock.lines)
    settled = {e.owner.source for e in entries if e.owner and e.settled and not e.owner.superseded}
    paths |= settled & (added | first.files.keys())
    # A page that was retired but never deleted is a draft, and its text is still in its file.
    drafts = {path: t for path in settled if past.is_whole and (t := first.files.get(path))}
    return drafts | dict(past.last_versions(paths) if paths else {})
