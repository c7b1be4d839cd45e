"""The copies of the record that a build has at hand before it asks git."""

from collections.abc import Set

from msgspec import Struct

from urlhygiene.past.live_site import Deployed
from urlhygiene.record.model import Record
from urlhygiene.record.store import RecordFiles


class Stored(Struct, frozen=True):
    file: RecordFiles
    deployed: Deployed
    record: Record
    """What those two say together."""
    previewed: Record | None
    """What the last preview showed, so that an open tab follows its page."""

    @classmethod
    def of(cls, file: RecordFiles, deployed: Deployed, previewed: Record | None) -> "Stored":
        record = file.record
        for copy in deployed.copies:
            record = copy.joined_to(record)
        return cls(file, deployed, record, previewed)

    @property
    def only_deployed(self) -> Set[str]:
        """The URLs that a deploy has, and the lock lacks."""
        return self.record.urls - self.file.record.urls
