"""What a deployed site should answer, by its history and by what its hosts can do."""

from collections.abc import Collection
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.hosts import HOSTS
from urlhygiene.hosts.host import Ability
from urlhygiene.pipeline.dry_run import DryRun
from urlhygiene.redirects.model import Redirect
from urlhygiene.settings.schema import Settings


class Expectation(NamedTuple):
    url: str
    status: int | None
    """None for a lost URL, to which no answer is right."""
    target: str = ""
    location: str = ""
    """What a server sends for the target."""
    is_file: bool = False
    """Whether it leads to a feed, an image or a download."""
    was_published: bool = True

    def is_beyond(self, abilities: Collection[Ability]) -> bool:
        """Whether a host can give no right answer."""
        if urls.split(self.url)[1] and Ability.QUERIES not in abilities:
            return True
        is_twin = bool(self.target) and urls.ignoring_case(self.target) == urls.ignoring_case(
            self.url
        )
        has_no_stand_in = is_twin or (self.is_file and not self.was_published)
        return has_no_stand_in and Ability.PERMANENT not in abilities


def expectations(site: DryRun) -> list[Expectation]:
    """For each recorded URL, each redirect, and each page that a redirect leads to."""
    plan, file = site.plan, site.job.file
    recorded = [entry.url for entry in file.history.entries]
    if not recorded:
        raise UserError(f"{file.name} holds no URL yet. Build and deploy the site first.")

    def of(redirect: Redirect) -> Expectation:
        if redirect.target is None:
            return Expectation(redirect.old, 410)
        end = plan.catalog.file_at.get(urls.split(redirect.target)[0], urls.INDEX)
        is_file = not (end.endswith(urls.PAGE_SUFFIXES) or redirect.old.endswith("/"))
        location = redirect.location or redirect.target
        return Expectation(redirect.old, 301, redirect.target, location, is_file, redirect.was_page)

    found = {redirect.old: of(redirect) for redirect in plan.redirects.exact}
    targets = [urls.split(each.target)[0] for each in found.values() if each.target.startswith("/")]
    for url in (*recorded, *targets):
        if url not in found:
            known = plan.redirects.match(url) if url not in plan.catalog.file_at else None
            live = Expectation(url, 200 if plan.catalog.find(url) else None)
            found[url] = of(known)._replace(url=url) if known else live
    return sorted(found.values(), key=lambda each: each.url)


def abilities(settings: Settings, server: str) -> frozenset[Ability]:
    """What the host can be relied on for, given the `Server` header of its answers.

    Any of the configured hosts with real redirects may be the one. Refresh pages are only their
    fallback, unless the server is known to read no rules.
    """
    configured = settings.host_options
    possible = HOSTS.values() if settings.hosts is None else configured
    named = [host for host in possible if host.server and server.startswith(host.server)]
    real = [host for host in configured if Ability.PERMANENT in host.abilities]
    hosts = [*named, *real] or configured
    return frozenset(Ability).intersection(*(host.abilities for host in hosts))
