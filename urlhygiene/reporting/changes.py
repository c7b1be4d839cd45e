"""Changes in words."""

from collections import defaultdict
from collections.abc import Sequence

from urlhygiene.matching.changes import Cause, Change, Clue, Evidence, Fate, Renamed, Subject
from urlhygiene.record.spelling import shown
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.wording import count, listed

_CLUES = {
    Clue.SAME_FILE: "same file",
    Clue.HUB: "split or merged, and this page has its title",
    Clue.SAME_TEXT: "same content",
    Clue.SIMILAR_TEXT: "same content",
    Clue.SAME_URL: "same URL",
    Clue.SAME_TITLE: "same title",
    Clue.SAME_NAME: "same file name",
    Clue.WITH_FOLDER: "moved with its folder",
    Clue.SAME_POSTS: "same posts",
}
_CAUSES = {
    Cause.PATTERN: "URL pattern changed",
    Cause.FOLDER: "folder changed",
    Cause.DATE: "date changed",
    Cause.CATEGORY: "category changed",
    Cause.OWN_SLUG: "its own slug",
    Cause.TITLE_SLUG: "slug from the title",
    Cause.TIDIED: "tidied",
    Cause.NEW_SLUG: "slug changed",
    Cause.NEW_TITLE: "title changed",
    Cause.GENERATOR: "the generator's URL",
}


def moves(changes: Sequence[Change]) -> list[Change]:
    """Pick the pages that have a new URL."""
    return [change for change in changes if change.cause]


def describe_changes(changes: Sequence[Change]) -> list[str]:
    """Return a line for each move and rename, with its evidence. A folder's move is one line."""
    by_folders = defaultdict(list)
    for rename in filter(None, (change.renamed for change in changes)):
        if rename.new.kind is not OwnerKind.FEED:  # whose name is no path
            by_folders[rename.folders].append(rename)
    lines = []
    told: set[Owner] = set()
    for (old, new), group in sorted(by_folders.items()):
        if len({rename.new.name for rename in group}) > 1:
            was = "their folder" if Owner(old).is_masked else f"{old}/"
            lines.append(f"  {was} -> {new}/  (folder moved, {_folder_evidence(group)})")
            told.update(rename.new for rename in group)
    untold = (each for each in changes if not (each.renamed and each.renamed.new in told))
    rest = [each for each in untold if each.fate is not Fate.ADDED]
    rest.sort(key=lambda each: each.fate.value)
    return [*lines, *map(_line, rest)]


def _line(change: Change) -> str:
    if change.renamed:
        old, now = change.renamed.old, shown(change.renamed.new, change.new or "")
        was = "its file" if old.is_masked else shown(old, change.old or "")
        why = _evidence(change.renamed.evidence)
        if change.fate is Fate.RENAMED:
            return f"  {f'the file of {change.old}' if old.is_masked else was} -> {now}  ({why})"
        why = why if (was, now) == (change.old, change.new) else f"{was} is now {now}: {why}"
    elif change.cause:
        why = _CAUSES[change.cause]
    else:
        why = "section moved" if change.subject is Subject.ANCHOR else "file moved"
    return f"  {change.old} -> {change.new}  ({why})"


def _evidence(evidence: Evidence) -> str:
    share = f"{evidence.share:.0%} the " if evidence.clue is Clue.SIMILAR_TEXT else ""
    return share + _CLUES[evidence.clue]


def _folder_evidence(group: Sequence[Renamed]) -> str:
    clues = {rename.evidence.clue for rename in group} - {Clue.WITH_FOLDER}
    return f"{count(len(group), 'page')}: {listed(sorted({_CLUES[clue] for clue in clues}))}"
