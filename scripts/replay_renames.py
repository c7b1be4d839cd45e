"""Follow a real project's renames twice: by the old texts, and by their fingerprints alone.

    replay_renames.py CLONE...

A deploy from a clone of depth 1 has only fingerprints. Made-up prose cannot show how well they do,
as its pages share no idioms. This reads each clone's Markdown from git, and runs none of its code.
"""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from subprocess import check_output

from urlhygiene.errors import UserError
from urlhygiene.support.text import lines_of

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
in_memory = import_module("support.in_memory")

_MOST_COMMITS = 80
_MOST_CHANGED = 150
_NEIGHBOURS = 40
"""The unchanged pages that are shown too, so that a template is seen as one."""


def git(clone: str, *arguments: str) -> str:
    return lines_of(check_output(["git", "-C", clone, "-c", "core.quotepath=off", *arguments]))


def tree(clone: str, commit: str) -> dict[str, str]:
    rows = (line.split(maxsplit=3) for line in git(clone, "ls-tree", "-r", commit).splitlines())
    return {path[:-3]: blob for mode, _, blob, path in rows if path.endswith(".md") and mode < "12"}


def steps(clone: str) -> Iterator[tuple[str, list[dict[str, str]]]]:
    """Yield the latest commits that delete a page and add one, with the texts before and after."""
    read = cache(lambda blob: git(clone, "cat-file", "blob", blob))
    deleting = ["--first-parent", "-m", "-s", "--no-renames", "--diff-filter=D", "--format=%h"]
    for commit in git(clone, "log", *deleting, "--", "*.md").split()[:_MOST_COMMITS]:
        old, new = tree(clone, f"{commit}^"), tree(clone, commit)
        changed = {name for name, _ in old.items() ^ new.items()}
        if new.keys() - old.keys() and len(changed) <= _MOST_CHANGED:
            first = min(changed)
            near = sorted(old.keys() - changed, key=lambda e: (-_shared_start(e, first), e))
            shown = sorted(changed.union(near[:_NEIGHBOURS]))
            yield commit, [{e: read(each[e]) for e in shown if e in each} for each in (old, new)]


def _shared_start(one: str, other: str) -> int:
    return len(os.path.commonprefix([one, other]))


def follow(states: list[dict[str, str]], *, by_fingerprints: bool) -> Mapping[str, str | None]:
    """Return the file that each deleted one's page is found in."""
    timeline = in_memory.Timeline(by_fingerprints=by_fingerprints)
    before = timeline.publish(states[0]).record
    after = timeline.publish(states[1]).record
    gone = {o.name: key for o, key in before.ids.items() if o.name[:-3] not in states[1]}
    files = {key: owner.name for owner, key in after.ids.items()}
    return {name: files.get(key) for name, key in gone.items()}


def main() -> None:
    counts = Counter[str]()
    for clone in sys.argv[1:] or sys.exit(__doc__):
        for commit, states in steps(clone):
            with suppress(UserError):  # front matter that no build would pass
                by_text, by_print = (follow(states, by_fingerprints=e) for e in (False, True))
                for name, found in by_text.items():
                    counts["deleted files"] += 1
                    counts["followed by their text"] += bool(found)
                    if (other := by_print[name]) != found:
                        counts["placed otherwise" if other else "only asked about"] += 1
                        print(f"{clone} {commit} {name}: {found}, but by fingerprint {other}")
    print(", ".join(f"{name}: {number}" for name, number in counts.items()))


if __name__ == "__main__":
    main()
