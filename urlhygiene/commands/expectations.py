"""What a deployed site should answer, by its lock and by what its hosts can do."""

from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.errors import UserError
from urlhygiene.hosts import HOSTS, refresh
from urlhygiene.hosts.host import Ability, Deployment, Host
from urlhygiene.record.facts import value_of
from urlhygiene.redirects.model import Redirect
from urlhygiene.settings.schema import Settings

_ANY_PAGE = "any-page/"


class Expectation(NamedTuple):
    url: str
    status: int | None
    """None for a lost URL, to which no answer is right."""
    target: str = ""
    location: str = ""
    """What a server sends for the target."""
    is_file: bool = False
    """Whether it leads to a feed, an image or a download."""
    is_guess: bool = False
    """Whether nothing shows that the URL ever existed, so that it gets no copy."""
    tree: str = ""
    """The rule, as `/old/*`, that this made-up URL is to try."""
    left_out_by: tuple[Host, ...] = ()
    """The hosts for which a build can give it no rule."""

    @property
    def name(self) -> str:
        return self.tree or self.url


def expectations(site: DryRun) -> list[Expectation]:
    """For each recorded URL, each redirect, each tree, and each page that a redirect leads to."""
    plan, file = site.plan, site.job.stored.file
    recorded = file.record.urls | (site.job.stored.only_deployed - plan.orphaned.urls)
    if not recorded:
        raise UserError(f"{file.name} holds no URL yet. Build and deploy the site first.")

    def of(redirect: Redirect) -> Expectation:
        if redirect.target is None:
            return Expectation(redirect.old, 410)
        is_file = bool(refresh.file_at_the_end(redirect, plan.catalog))
        location = redirect.location or redirect.target
        return Expectation(redirect.old, 301, redirect.target, location, is_file, redirect.is_guess)

    found = {redirect.old: of(redirect) for redirect in plan.redirects.exact}
    targets = [urls.split(each.target)[0] for each in found.values() if each.target.startswith("/")]
    images = {url for url, entry in plan.record.entries.items() if entry.is_image}
    recorded -= images - plan.catalog.file_at.keys()  # one that was deleted is no loss
    for url in (*recorded, *targets):
        if url not in found:
            known = plan.redirects.match(url) if url not in plan.catalog.file_at else None
            live = Expectation(url, 200 if plan.catalog.find(url) else None)
            found[url] = of(known)._replace(url=url) if known else live
    for prefix in (each.prefix for each in plan.redirects.wildcards if not each.is_for_an_id):
        url = prefix + _ANY_PAGE
        if not plan.catalog.find(url) and (known := plan.redirects.match(url)):
            found.setdefault(url, of(known)._replace(url=url, tree=f"{prefix}*"))
    left_out = _left_out(site)
    return [
        each._replace(left_out_by=tuple(h for h, names in left_out.items() if each.name in names))
        for _, each in sorted(found.items())
        if not _was_never_published(each, site)
    ]


def _was_never_published(expected: Expectation, site: DryRun) -> bool:
    """Whether it is a working title, or a file beside one, that the last deploy left out."""
    url, marks = expected.url, site.plan.record.local
    mark = value_of(marks, urls.folder(url) if expected.is_file and url not in marks else url)
    return bool(mark and mark.has_left) and url not in site.job.stored.deployed.told.urls


def _left_out(site: DryRun) -> dict[Host, set[str]]:
    """For each host that is configured, or that a `Server` header may reveal."""
    job, plan, hosts = site.job, site.plan, site.job.settings.host_options
    deployment = Deployment(job.site, plan.catalog, plan.redirects, job.output, hosts)
    possible = (host for host in HOSTS.values() if host in hosts or host.server)
    return {host: set(host.leaves_out(deployment)) for host in possible}


class Hosting:
    """What the host can be relied on for, given the `Server` header of its answers.

    Any of the configured hosts with real redirects may be the one. Refresh pages are only their
    fallback, unless the server is known to read no rules.
    """

    def __init__(self, settings: Settings, server: str) -> None:
        configured = settings.host_options
        real = [host for host in configured if Ability.PERMANENT in host.abilities]
        # A header may be that of a proxy, so it does not overrule a real host that is listed.
        possible = configured if settings.hosts and real else HOSTS.values()
        named = [host for host in possible if host.server and server.startswith(host.server)]
        self._hosts = {*named, *(real or configured)}
        self.can = frozenset(Ability).intersection(*(host.abilities for host in self._hosts))
        self._has_pages = len(real) < len(configured)

    def has_rule(self, expected: Expectation) -> bool:
        return Ability.PERMANENT in self.can and self._hosts.isdisjoint(expected.left_out_by)

    def is_beyond(self, expected: Expectation) -> bool:
        """Whether it can give no right answer."""
        url, target = expected.url, expected.target
        is_query = bool(urls.split(url)[1])
        if self.has_rule(expected):
            needs = {Ability.QUERIES: is_query, Ability.TREES: expected.tree}
            return any(need and each not in self.can for each, need in needs.items())
        is_twin = bool(target) and urls.ignoring_case(target) == urls.ignoring_case(url)
        has_no_stand_in = is_query or bool(expected.tree) or is_twin or expected.is_guess
        is_left_out = not self._hosts.isdisjoint(expected.left_out_by)
        return has_no_stand_in or (is_left_out and not self._has_pages)
