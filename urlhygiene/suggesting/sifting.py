"""Sets aside the URLs that need no page: those that work, and what scanners ask for."""

import re
from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.errors import UserError
from urlhygiene.hosts import users_redirects
from urlhygiene.importing.spelling import OutsideError, Speller
from urlhygiene.output.links import LinkState, Router
from urlhygiene.redirects.netlify_rules import NetlifyRules
from urlhygiene.suggesting.reports import DeadLinks

_PROBE = re.compile(
    r"""/\.|/wp-[\w-]*\.php|/(?:wp-(?:admin|includes|json|content(?!/uploads/))|xmlrpc|phpmyadmin
    |phpinfo|pma|myadmin|cgi-bin|actuator|owa|autodiscover|boaform|hnap1|phpunit|_ignition|_profiler
    |server-status|jmx-console)\b(?!-[a-z])
    |^/(?:apple-touch-icon|favicon|robots|ads|app-ads|humans|security|sitemap|browserconfig
        |crossdomain)[^/]*\.(?:txt|xml|gz|ico|png|svg)$
    |\.(?:sql|bak|old|swp|env|ini|log|pem|key|cfg|cgi|action|do|map)$|[<>$`{}\\]|%0[0-9A-F]""",
    re.IGNORECASE | re.VERBOSE,
)
_OFTEN_PROBED = re.compile(
    r"\.(?:php\d?|aspx?|jsp|js|css|json|ya?ml|xml|txt|zip|rar|gz|tgz|7z)$"
    r"|^/(?:admin\w*|wp|wordpress)(?:/|$)|^/(?:login|backup|old|new|test|te?mp|console|graphql)/?$"
    r"|/wp-(?!content/uploads/)|^/sitemap",
    re.IGNORECASE,
)


class Aside(StrEnum):
    WORKING = "that work or redirect"
    NOISE = "that look like the noise of scanners"
    OUTSIDE = "that are not URLs of this site"


class Sifted(NamedTuple):
    hits: dict[str, int]
    """For each dead URL."""
    aside: Counter[Aside]


def may_be_noise(url: str) -> bool:
    """Whether a URL is worth a row only if a page fits it well."""
    return _OFTEN_PROBED.search(url) is not None


def sift(links: DeadLinks, site: DryRun) -> Sifted:
    plan, url = site.plan, site.address
    rules = NetlifyRules(_own_rules(site), site.job.site.root, url)
    router = Router(url, plan.catalog, plan.redirects, rules).as_served()
    speller = Speller(site, links.found)
    hits, spelled, aside = Counter[str](), dict[str, str](), Counter[Aside]()
    for row in {each.old: each for each in links.found.rows}.values():
        try:
            path, query, fragment = urls.split(speller.read(row).old)
        except UserError as error:
            aside[Aside.OUTSIDE if isinstance(error, OutsideError) else Aside.NOISE] += 1
            continue
        state, file, *_ = router.route(path, query)
        is_working = state is not LinkState.MISSING
        is_lost_id = (
            fragment and file and not plan.anchor_resolver.is_settled((file, urls.decode(fragment)))
        )
        if is_working and not is_lost_id:
            aside[Aside.WORKING] += 1
        elif _PROBE.search(path) and path not in plan.record.urls:
            aside[Aside.NOISE] += 1
        else:
            dead = urls.join(path, fragment=fragment if is_working else "")
            key = dead if is_working else urls.ignoring_slash(path)
            hits[spelled.setdefault(key, dead)] += links.hits[row.old]
    return Sifted(dict(hits), aside)


def _own_rules(site: DryRun) -> str:
    """A command may have built nothing, so the sources' file counts too."""
    folders = (site.job.site.output, site.job.site.root / site.job.site.content)
    return next(filter(None, map(users_redirects.text_in, folders)), "")
