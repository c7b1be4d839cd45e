"""Files that hand their name to another page, as when numbered chapters shift or two files swap.

From the history alone that looks like a retitle, and the old URLs would go to the wrong text.
"""

from collections.abc import Callable, Mapping, Sequence

from urlhygiene.changes import similarity
from urlhygiene.changes.model import Renamed
from urlhygiene.history.model import History
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner


def follow_displaced(
    history: History,
    pages: Sequence[Page],
    old_texts: Mapping[Owner, str],
    read: Callable[[Page], str],
) -> tuple[list[Renamed], dict[Owner, Owner]]:
    """The moves, and their renames. `old_texts` are of retitled pages and of vanished ones."""
    reused = {page.owner for page in pages if page.owner in old_texts}
    heirs = reused | {
        page.owner
        for page in pages
        if not history.latest(page.owner) or page.owner in history.twins
    }
    now = {page.owner: similarity.phrases(read(page)) for page in pages}
    matches = similarity.clear_matches(
        {owner: similarity.phrases(text) for owner, text in old_texts.items()},
        {owner: now[owner] for owner in heirs},
        (now[owner] for owner in now.keys() - heirs),
    )
    moves = [Renamed(a, b, why) for a, b, why in matches if a != b and reused & {a, b}]
    renames = {move.old: move.new for move in moves}
    renames |= {
        new: new._replace(superseded=1) for new in reused & {*renames.values()} - renames.keys()
    }
    return moves, renames
