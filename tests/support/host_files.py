"""Writes the hosts' files for a history, with no generator."""

from urlhygiene.hosts.host import Deployment
from urlhygiene.record.model import Record
from urlhygiene.record.targets import GONE
from urlhygiene.record.values import Holder, RecordedPage
from urlhygiene.redirects.derivation import derive
from urlhygiene.redirects.rules import read_rules
from urlhygiene.settings.schema import parse_settings
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Address, Page, Site
from urlhygiene.site.owner import Owner
from urlhygiene.support.files import Folder
from urlhygiene.urls import SiteUrl


def entry(url, owner, gone=False):
    return url, RecordedPage(Owner(owner), url, url, fate=GONE if gone else None)


def record_of(entries):
    pages = {page.owner.name: page for _, page in entries}
    return Record().put(pages=pages, holders={url: Holder(p.owner.name) for url, p in entries})


def deploy(root, pages, entries=(), *, hosts, base="", rules=None, amend=None, **options):
    """Write pages into `root/site`, each given by its decoded path, and the hosts' files.

    The pages' owners and texts are `p0`, `p1` and so on. `amend` changes the derived redirects,
    and `options` are those of the hosts. Returns the notices.
    """
    url = SiteUrl.parse(f"https://site.example{base}")
    site, output = Site(root, "docs", root / "site", url, url), Folder(root / "site")
    live = []
    for number, path in enumerate(pages):
        file = path[1:] + ("index.html" if path.endswith("/") else "" if "." in path else ".html")
        live.append(Page(Owner(f"p{number}"), Address.of(file, path), Address.of(file, path)))
        output.write(file, f"p{number}".encode())
    catalog = Catalog(live, ())
    derived = derive(record_of(entries), catalog, list(read_rules(rules or {}, url)))
    assert derived.problems == derived.lost == []
    redirects = amend(derived.redirects) if amend else derived.redirects
    chosen = parse_settings({"hosts": list(hosts), **options}).host_options
    deployment = Deployment(site, catalog, redirects, output, chosen)
    told = [each for host, its in chosen.items() for each in host.write(deployment, its)]
    return [each for each in told if isinstance(each, str)]
