"""Finds the records of the versions that mike has deployed beside the one that is being built."""

from contextlib import suppress

import msgspec

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.past.deploys.last_deploy import Deployed, read_versions
from urlhygiene.past.deploys.store import Store
from urlhygiene.record.model import Record
from urlhygiene.record.versions import is_before, is_release, rank
from urlhygiene.site.model import Site
from urlhygiene.support.values import replace

_MOST_VERSIONS = 10
"""How many are asked for a record, as some may have been deployed without one."""


class _Version(msgspec.Struct):
    version: str
    aliases: list[str] = []


def with_versions(deployed: Deployed, store: Store, site: Site, lock: Record) -> Deployed:
    """Add the versions from before this one, or else the site from when it had none."""
    own, found = site.version, _listed(store)
    aliases = {alias: name for name, some in found.items() for alias in some}
    given = site.branch.aliases if site.branch else ()
    taken = {alias: aliases[alias] for alias in given if alias in aliases}
    later = [name for name in found if is_before(own, name)][-1:]  # to show that this is a patch
    wanted = {*taken.values(), *later, aliases.get("latest", own)} - {own}
    earlier = [name for name in found if name != own and not is_before(own, name)][:_MOST_VERSIONS]
    versions = read_versions(store, sorted({*wanted, *earlier}) if found else [""], lock)
    # The nearest release has what came before it, and older ones may have gone their own way since.
    older = {*sorted(filter(is_release, versions.keys() & earlier), key=rank)[:-1]} - wanted
    versions = {name: copy for name, copy in versions.items() if name not in older}
    return replace(deployed, versions=versions, aliases=aliases, taken=taken)


def _listed(store: Store) -> dict[str, list[str]]:
    """Return each version with its aliases, the newest first."""
    found = {}
    with suppress(UserError, msgspec.MsgspecError, RecursionError):
        for data in store.read("/versions.json"):
            for each in msgspec.json.decode(data, type=list[_Version]):
                urls.check_path(each.version, each.version)
                found[each.version] = each.aliases
    return found
