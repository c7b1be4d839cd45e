"""Plans the anchors: those that the past shows to have left, and those that users have moved."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.build.job import Job
from urlhygiene.output.documents import Document
from urlhygiene.past.departures import Departure, Place
from urlhygiene.record.anchors import Anchor
from urlhygiene.record.model import History
from urlhygiene.record.target import GONE, UrlTarget, target_at
from urlhygiene.redirects.anchors import AnchorResolver, Spot
from urlhygiene.redirects.derivation import Derived
from urlhygiene.redirects.resolver import NoDestinationError, Resolver
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.owner import Owner

Resolving = Callable[[Iterable[Anchor]], AnchorResolver]


class DepartedAnchor(NamedTuple):
    """An anchor that the past shows to have left its page."""

    anchor: Anchor
    candidates: Sequence[str]
    was_public: bool
    outdates: Collection[Anchor]


def landings(job: Job, history: History, catalog: Catalog, derived: Derived) -> list[RedirectRule]:
    """No server sees a fragment. A URL that is known only by its anchors goes with the first."""
    own = (each for each in sorted(history.anchors, key=str) if each.page_url not in history.urls)
    rules: dict[str, RedirectRule] = {}
    for anchor in (*job.anchor_rules, *own):
        url = anchor.page_url
        is_answered = catalog.find(urls.split(url)[0]) or derived.redirects.match(
            *urls.split(url)[:2]
        )
        if anchor.target and not (is_answered or url in history.forgotten or url in rules):
            with suppress(NoDestinationError):
                end = derived.resolver.destination(anchor.target)
                rules[url] = RedirectRule(url, target_at(end.partition("#")[0]) if end else GONE)
    return list(rules.values())


def resolving(
    job: Job, catalog: Catalog, resolver: Resolver, documents: Mapping[str, Document]
) -> Resolving:
    """Ids come from the built pages. A command that renders nothing reads the sources' headings."""

    @cache
    def ids(file: str) -> Collection[str]:
        if documents:
            return documents[file].ids if file in documents else ()
        return job.texts.ids(catalog.page_of[file]) if file in catalog.page_of else ()

    return lambda anchors: AnchorResolver([*job.anchor_rules, *anchors], catalog, resolver, ids)


def found_in(
    sections: Mapping[Place, Departure], catalog: Catalog, last_url: Callable[[Owner], str | None]
) -> Iterator[DepartedAnchor]:
    """As URLs. An untranslated page had its anchors in each language's folder too."""
    languages = defaultdict(set)
    for owner in catalog.by_owner if sections else ():
        languages[owner.original].add(owner.language)

    def url_of(place: Place, language: str) -> str | None:
        page = catalog.by_owner.get(place.owner._replace(language=language))
        page = page or catalog.by_owner.get(place.owner)
        url = page.url if page else last_url(place.owner)
        return url and urls.join(url, fragment=urls.escape(place.id))

    for place, (heir, candidates, was_public, outdates) in sections.items():
        for language in sorted(languages[place.owner] or {""}):
            if old := url_of(place, language):
                new = heir and url_of(heir, language)
                named = list(filter(None, (url_of(each, language) for each in candidates)))
                yield DepartedAnchor(
                    Anchor(old, UrlTarget(new) if new else None), named, was_public, outdates
                )


def record(history: History, found: Sequence[DepartedAnchor], resolve: Resolving) -> History:
    """Add what was found. A line that was written since, and still leads somewhere, stands."""
    spot_of = resolve(()).spot
    followed = {spot_of(each.anchor): each.outdates for each in found if each.anchor.target}
    outdated = {each for each in history.anchors if each in followed.get(spot_of(each), ())}
    stored = sorted(history.anchors - outdated, key=str)
    own, full = resolve(stored), resolve([*stored, *(each.anchor for each in found)])
    forgotten = {own.spot(Anchor(url)) for url in history.forgotten if "#" in url}
    departed = {own.spot(each.anchor) for each in found}
    lines: dict[Spot, Anchor] = {spot: each for each in stored if (spot := own.spot(each))}
    recorded, new = set(lines), []
    lines = {spot: each for each in sorted(outdated, key=str) if (spot := spot_of(each))} | lines
    for anchor, _, was_public, _ in found:
        if was_public and (spot := own.spot(anchor)) and spot not in forgotten:
            # An heir that no page has, and that never left one, was no id at all.
            heir = isinstance(anchor.target, UrlTarget) and own.spot(Anchor(anchor.target.url))
            if not heir or heir in departed or full.end(spot):
                lines.setdefault(spot, anchor)
    for spot, anchor in lines.items():
        if own.is_settled(spot):
            # Where a page now leads to a section, only these lines show that it had others.
            landing = own.landing(UrlTarget(anchor.page_url)) or ""
            is_news = spot not in recorded and anchor.target and own.is_live(spot)
            new += [anchor] if is_news and "#" in landing else []
        elif end := full.end(spot):
            new.append(Anchor(anchor.url, target_at(end)))
            # Its last heir may have been built and renamed again with no commit in between.
            last = (
                anchor.target.url
                if spot in recorded and isinstance(anchor.target, UrlTarget)
                else ""
            )
            if (
                between := own.spot(Anchor(last)) if "#" in last else None
            ) and between not in lines:
                new.append(Anchor(last, target_at(end)))
        elif spot not in recorded or (spot in departed and anchor.target):
            new.append(Anchor(anchor.url))
    return history.with_anchors(new)


def with_sections(
    history: History, anchors: Iterable[Anchor], resolver: AnchorResolver
) -> set[str]:
    """The URLs of the pages that had a section which is not where the page now leads."""
    pages = {
        each.page_url
        for each in anchors
        if each.target
        and resolver.end_of(each.target) != resolver.landing(UrlTarget(each.page_url))
    }
    owners = {entry.owner for entry in history.entries if entry.url in pages}
    return pages.union(
        entry.url for entry in history.entries if entry.owner and entry.owner in owners
    )
