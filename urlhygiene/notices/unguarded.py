"""What to tell the user about pages and files that have moved out from behind an access rule."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from urlhygiene.matching.changes import Change, Subject
from urlhygiene.privacy.guards import Guards
from urlhygiene.support.wording import command, listed


def notices(changes: Iterable[Change], guards: Guards) -> Iterator[str]:
    """A folder is easily renamed without its rule."""
    by_file = defaultdict(list)
    for _, subject, old, new, *_ in changes:
        if old and new and subject is not Subject.ANCHOR and not guards.of(new, from_visitors=True):
            by_file[guards.of(old, from_visitors=True)].append(old)
    for file, olds in by_file.items():
        if file:
            yield (
                f"A rule of {file} covers {listed(olds)}, and none covers where that has moved to. "
                f"If that is meant, but the old name is a secret: {command('forget', *olds)}"
            )
