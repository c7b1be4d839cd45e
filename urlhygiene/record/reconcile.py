"""The history after a build: today's pages added to what was published before."""

from collections.abc import Container, Iterable, Mapping, Sequence

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.record.format import name_of, spell_owner
from urlhygiene.record.model import SAMPLE_POSTS, Entry, History
from urlhygiene.site.model import Page, Problem
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace
from urlhygiene.support.wording import command


class Reconciled(Struct, frozen=True):
    history: History
    notices: list[str]
    problems: list[Problem]


def adopt(history: History, pages: Iterable[Page]) -> History:
    """Record the generator's own URLs, which were public before the first build with us."""
    natives = {
        page.native.url: page.owner
        for page in sorted(pages, key=lambda page: page.owner, reverse=True)
        if page.tracked
    }
    kept = [entry for entry in history.entries if entry.url not in natives]
    return replace(
        history,
        entries=(*kept, *(Entry(url, owner) for url, owner in natives.items())),
        firsts={**{owner: url for url, owner in natives.items()}, **history.firsts},
    )


def reconcile(
    history: History,
    pages: Sequence[Page],
    aliases: Mapping[Owner, Sequence[str]],
    held: Container[str] = (),
) -> Reconciled:
    """`held` are the sources that this build holds back until their date."""
    present = {page.owner: page for page in pages if page.tracked}
    live = {urls.ignoring_slash(page.url): page for page in present.values()}
    entries = history.deciding(present)
    notices = []

    for entry in history.entries:
        holder, chosen = live.get(urls.ignoring_slash(entry.url)), entries[entry.url]
        is_rival = entry.owner != chosen.owner and (entry.owner in present or entry.settled)
        if not (is_rival and entry.owner and chosen.owner and chosen.owner in present):
            continue
        winner, loser = spell_owner(chosen.owner), spell_owner(entry.owner)
        if holder is None and entry.owner in present:
            notices.append(
                f"{entry.url} was recorded for both {winner} and {loser}, and goes "
                f"to the first. To change that: {command('move', entry.url, loser)}"
            )
        elif holder is None:
            notices.append(f"{entry.url} belonged to {loser}, and now leads to {winner}.")
        elif holder.owner == chosen.owner:
            notices.append(f"{entry.url} belonged to {loser}, and now shows {name_of(holder)}.")
    for url, entry in entries.items():
        holder = live.get(urls.ignoring_slash(url))
        if holder and holder.owner != entry.owner:
            entries[url] = Entry(url, holder.owner)
            if entry.owner in present or url not in history.addresses(holder.owner):
                before = (
                    f"belonged to {spell_owner(entry.owner)}" if entry.owner else "was a redirect"
                )
                notices.append(f"{url} {before}, and now shows {name_of(holder)}.")
        elif entry.settled and entry.owner in present:  # the page is back
            entries[url] = Entry(url, entry.owner, alias=entry.alias)

    problems = _claim_aliases(entries, present, live, aliases)
    firsts = dict(history.firsts)
    for owner, page in present.items():
        firsts.setdefault(owner, page.url)
        if live[urls.ignoring_slash(page.url)] is page:
            entries.pop(page.url, None)  # to put it last
            entries[page.url] = Entry(page.url, owner)

    posts = {owner: _sample(page, history, held) for owner, page in present.items() if page.members}
    result = replace(
        history, entries=tuple(entries.values()), firsts=firsts, posts={**history.posts, **posts}
    )
    return Reconciled(result, notices, problems)


def _claim_aliases(
    entries: dict[str, Entry],
    present: Mapping[Owner, Page],
    live: Mapping[str, Page],
    aliases: Mapping[Owner, Sequence[str]],
) -> list[Problem]:
    problems = []
    claims: dict[str, Page] = {}
    for owner in sorted(aliases.keys() & present.keys()):
        page = present[owner]
        for url in aliases[owner]:
            rival = live.get(urls.ignoring_slash(url)) or claims.setdefault(
                urls.ignoring_slash(url), page
            )
            is_live = urls.ignoring_slash(url) in live
            if rival.source != page.source:
                clash = "would hide the page" if is_live else "is also an alias of"
                message = f"the alias {url} {clash} {name_of(rival)}."
                problems.append(
                    Problem("redirect", page.url, message, "Remove it.", page.source, clues=(url,))
                )
            elif rival is page and not is_live and entries.get(url, Entry(url)).owner != owner:
                entries[url] = Entry(url, owner, alias=True)
    return problems


def _sample(listing: Page, history: History, held: Container[str]) -> tuple[Owner, ...]:
    """Posts to know a listing by. Those on record stay, so that its line rarely changes."""
    members = set(listing.members)
    kept = [
        post
        for post in history.posts.get(listing.owner, ())
        if post in members or post.source in held
    ]
    return tuple([*kept, *sorted(members - set(kept))][:SAMPLE_POSTS])
