"""Whether the URL that is worked out for an old source is the one that it was published at.

No hook or unknown plugin runs on old sources. So today's pages are worked out in the same way, and
where that gives another URL than the generator did, git cannot tell the old ones either.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import PurePosixPath

from urlhygiene.past.state import Version

_MOST_PEERS = 5


class RealUrls:
    def __init__(self, today: Iterable[Version], edited: Mapping[str, int]) -> None:
        """`edited` has, for each source, the number of the last commit that changed it."""
        self._today = {each.owner.name: each for each in today if each.given and each.page}
        self._edited = edited
        self.are_all_known = True
        """Whether that was so for each source which has been asked about."""

    def is_known(self, path: str) -> bool:
        """Judge by the page in that file, or else by most of those that it may have become."""
        if path in self._today:
            peers = [self._today[path]]
        else:
            folders = (self._in_folder.get(each) for each in PurePosixPath(path).parents)
            near = next(filter(None, folders), [])[:_MOST_PEERS]
            gone = self._edited.get(path, 0)
            peers = [e for e in near if self._edited.get(e.owner.name, 0) >= gone] or near
        is_known = not peers or 2 * sum(map(_is_as_worked_out, peers)) > len(peers)
        self.are_all_known &= is_known
        return is_known

    @cached_property
    def _in_folder(self) -> dict[PurePosixPath, list[Version]]:
        found = defaultdict(list)
        for path in sorted(self._today, key=lambda each: (-self._edited.get(each, 0), each)):
            for folder in PurePosixPath(path).parents:
                found[folder].append(self._today[path])
        return found


def _is_as_worked_out(version: Version) -> bool:
    page = version.rules.page(version.owner.name, version.text) if version.text else None
    return not (page and page.tracked and version.given) or page.native == version.given.native
