"""After `git pull` and a push, the commits that were deployed are on a merge's second side."""

from collections.abc import Mapping

from urlhygiene.past.git.reader import GitReader
from urlhygiene.site.front_matter import head_of
from urlhygiene.support.git import Commit, FileChange


def pulled(reader: GitReader, merge: Commit, tree: Mapping[str, str]) -> list[Commit]:
    """Return those commits, oldest first, if they can be played on top of the first side's `tree`.

    They cannot if either side changed the config, or both changed one source.
    """
    layout, repository, (ours, theirs, *_) = reader.layout, reader.repository, merge.parents
    may_move = any(_changes_head(reader, *each) for each in merge.files.items())
    if not (may_move and repository.is_pull(merge)):
        return []
    commits = repository.log(reader.paths, theirs, f"^{ours}")[::-1]
    configs = {path: tree[path] for path in layout.configs if path in tree}
    if repository.committed(layout.configs, theirs) != configs:
        return []
    played: dict[str, str | None] = dict(tree)
    for path, (before, after) in (each for commit in commits for each in commit.files.items()):
        if path in layout.configs or (layout.is_source(path) and played.get(path) != before):
            return []
        played[path] = after
    return commits


def _changes_head(reader: GitReader, path: str, change: FileChange) -> bool:
    """Whether a source was added or deleted, or changed in the part that gives its URL."""
    heads = (each and head_of(path, reader.text(each).whole) for each in change)
    return reader.layout.is_source(path) and len(set(heads)) > 1
