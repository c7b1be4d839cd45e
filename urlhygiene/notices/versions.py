"""What a site with several versions loses outside the version that is being built."""

import posixpath
import shlex
from collections.abc import Iterator, Mapping

from urlhygiene.past.deploys.last_deploy import Deployed
from urlhygiene.record.model import Record
from urlhygiene.record.targets import GONE
from urlhygiene.record.versions import is_before, is_release, rank
from urlhygiene.redirects.model import Redirects
from urlhygiene.site.catalog import Catalog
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
    alias, own = next(iter(deployed.taken), _alias(site)), site.version
    holder = deployed.aliases.get(alias, own)
    is_taken = alias in deployed.taken and holder != own and holder in versions
    if holder == own or holder not in versions:
        holder = max(filter(is_release, versions.keys() - {own}), key=rank, default=own)
    # An alias may be moved later: from one release to the next, or from `humble` to `jazzy`.
    may_follow = is_before(holder, own) or not (is_release(holder) or is_release(own))
    if holder == own or not (is_taken or may_follow):
        return
    served = (url for url, entry in versions[holder].entries.items() if entry.target != GONE)
    dropped = [
        url
        for url in served
        if not (catalog.find(url) or redirects.match(url) or url in record.forgotten)
        if url not in record.urls
    ]
    if dropped:
        lost = listed((f"/{alias}{url}" for url in dropped), len(dropped))
        moves = [f"    moved:    {command('move', '--add', url)} <new page>" for url in dropped]
        lines = [
            f"{lost} will be lost once {own} is {alias} in place of {holder}.",
            *cut(moves, _MOST_MOVES, "    "),
            f"    removed:  {command('retire', '--add', *dropped)}",
        ]
        yield "\n".join(lines)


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
