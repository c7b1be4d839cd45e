"""Changes in words."""

from collections import defaultdict
from collections.abc import Sequence

from urlhygiene.matching.changes import Cause, Changes, Clue, Evidence, Renamed
from urlhygiene.record.format import spell_owner
from urlhygiene.site.owner import Owner
from urlhygiene.support.wording import count, listed

_CLUES = {
    Clue.SAME_FILE: "same file",
    Clue.HUB: "split, and this page has its title",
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


def describe_changes(changes: Changes) -> list[str]:
    """A line for each move and rename, with its evidence. A folder's move is one line."""
    by_folders = defaultdict(list)
    for rename in changes.renamed:
        by_folders[rename.folders].append(rename)
    lines = []
    told: set[Owner] = set()
    for (old, new), group in sorted(by_folders.items()):
        if len({rename.new.name for rename in group}) > 1:
            lines.append(f"  {old}/ -> {new}/  (folder moved, {_folder_evidence(group)})")
            told.update(rename.new for rename in group)
    renames = {rename.new: rename for rename in changes.renamed if rename.new not in told}
    for url, page, cause in changes.moved:
        if page.owner in renames:
            was, now, evidence = renames.pop(page.owner)
            why = f"{spell_owner(was)} is now {spell_owner(now)}: {_evidence(evidence)}"
            lines.append(f"  {url} -> {page.url}  ({why})")
        elif page.owner not in told:
            lines.append(f"  {url} -> {page.url}  ({_CAUSES[cause]})")
    lines += (
        f"  {old} -> {new}  ({'section' if '#' in old else 'file'} moved)"
        for old, new in changes.relocated
    )
    return lines + [
        f"  {spell_owner(was)} -> {spell_owner(now)}  ({_evidence(evidence)})"
        for was, now, evidence in renames.values()
    ]


def _evidence(evidence: Evidence) -> str:
    share = f"{evidence.share:.0%} the " if evidence.clue is Clue.SIMILAR_TEXT else ""
    return share + _CLUES[evidence.clue]


def _folder_evidence(group: Sequence[Renamed]) -> str:
    clues = {rename.evidence.clue for rename in group} - {Clue.WITH_FOLDER}
    return f"{count(len(group), 'page')}: {listed(sorted({_CLUES[clue] for clue in clues}))}"
