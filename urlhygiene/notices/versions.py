"""What a site with several versions loses outside the version that is being built."""

import posixpath
import shlex
from collections.abc import Iterator, Mapping, Set

from urlhygiene.past.deploys.last_deploy import Deployed
from urlhygiene.record.model import Record
from urlhygiene.record.targets import GONE
from urlhygiene.record.versions import is_before, is_release, rank
from urlhygiene.redirects.model import Redirects
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.file_kinds import is_download
from urlhygiene.site.model import Site
from urlhygiene.support.wording import command, cut, listed

_MOST_MOVES = 10


def of_alias(
    site: Site,
    versions: Mapping[str, Record],
    deployed: Deployed,
    record: Record,
    catalog: Catalog,
    redirects: Redirects,
) -> Iterator[str]:
    """Name the URLs that an alias such as `latest` loses if it passes to this version."""
    for alias, holder in _holders(site, versions.keys() - {site.version}, deployed).items():
        theirs = versions[holder]
        served = [url for url, entry in theirs.entries.items() if entry.target != GONE]
        served += (u for u, (_, f) in theirs.files.items() if f.is_linked and is_download(u[1:]))
        dropped = [
            url
            for url in dict.fromkeys(served)
            if not (catalog.find(url) or redirects.match(url) or url in record.forgotten)
            if url not in record.urls
        ]
        if dropped:
            lost = listed((f"/{alias}{url}" for url in dropped), len(dropped))
            moves = [f"    moved:    {command('move', '--add', url)} <new page>" for url in dropped]
            lines = [
                f"{lost} will be lost once {site.version} is {alias} in place of {holder}.",
                *cut(moves, _MOST_MOVES, "    "),
                f"    removed:  {command('retire', '--add', *dropped)}",
            ]
            yield "\n".join(lines)


def _holders(site: Site, others: Set[str], deployed: Deployed) -> dict[str, str]:
    """Return each alias that this version takes, or else may take, with the one that has it."""
    if taken := {alias: holder for alias, holder in deployed.taken.items() if holder in others}:
        return taken
    alias, own = next(iter(deployed.taken), _alias(site)), site.version
    if (holder := deployed.aliases.get(alias, own)) not in others:
        holder = max(filter(is_release, others), key=rank, default=own)
    # An alias may be moved later: from one release to the next, or from `humble` to `jazzy`.
    may_follow = is_before(holder, own) or not (is_release(holder) or is_release(own))
    return {alias: holder} if holder != own and may_follow else {}


def of_the_first(site: Site, versions: Mapping[str, Record]) -> Iterator[str]:
    """Say how to keep the URLs from before a site had versions, which mike does not redirect."""
    built = {name for name, record in versions.items() if record.is_built}
    if built != {""}:
        return
    yield (
        f"If the site was ever published with no version, mike redirects none of those URLs, such "
        f"as {max(versions[''].urls)}. To lead them to the default version, delete their old pages "
        "from the site's branch, and run this at its top:\n"
        f"    cp {shlex.quote(site.version)}/404.html 404.html"
    )


def _alias(site: Site) -> str:
    is_aliased = site.canonical_url.base != site.url.base
    return posixpath.basename(site.canonical_url.base) if is_aliased else "latest"
