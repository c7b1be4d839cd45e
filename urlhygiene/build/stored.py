"""The copies of the record that a build has at hand before it asks git."""

from collections.abc import Set
from functools import cached_property

from msgspec import Struct

from urlhygiene.past.deploys.last_deploy import Deployed
from urlhygiene.record import versions
from urlhygiene.record.model import Record, join
from urlhygiene.record.store import RecordFiles
from urlhygiene.support.values import replace


class Stored(Struct, frozen=True, dict=True):
    file: RecordFiles
    deployed: Deployed
    previewed: Record | None
    """What the last preview showed, so that an open tab follows its page."""

    @cached_property
    def record(self) -> Record:
        """What the files and the deploys say together."""
        record = self.file.record
        for copy in self.deployed.copies:
            record = copy.joined_to(record)
        return record

    @cached_property
    def forerunners(self) -> Set[str]:
        names = {*self.file.versions, *self.deployed.versions}
        return versions.forerunners(names, self.file.version, self.deployed.taken.values())

    @cached_property
    def inherited(self) -> Record:
        """What the lock says of the versions that this one would start from."""
        return versions.joined(self.file.versions, self.forerunners)

    @cached_property
    def told(self) -> Record:
        """What the live site says in public: of this version, or of those that it starts from."""
        if self.deployed.public:
            return self.deployed.told
        return versions.joined(self.deployed.versions, self.forerunners)

    @property
    def marked(self) -> Record:
        """The record whose marks count: the lock's, or for a new version that of the others."""
        if self.record.is_built:
            return self.file.record
        others = self.inherited
        deployed = {url for name, each in self.versions.items() if name for url in each.urls}
        left = {k: f for k, f in others.local.items() if f.value.has_left and k not in deployed}
        return replace(others, local=left)

    @property
    def versions(self) -> dict[str, Record]:
        """What the lock and the site say of each of its versions."""
        found = {name: copy.record for name, copy in self.file.versions.items()}
        for name, copy in self.deployed.versions.items():
            found[name] = join(found.get(name, Record()), copy.record)
        return found

    @property
    def only_deployed(self) -> Set[str]:
        """The URLs that a deploy has, and the lock lacks."""
        return self.record.urls - self.file.record.urls
