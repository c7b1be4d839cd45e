"""Cloudflare Pages and Workers: the rules that a site needs, and which of them matter most."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.hosts import netlify
from urlhygiene.hosts.cloudflare_file import (
    LONGEST_LINE,
    MOST_EXACT,
    MOST_WILDCARDS,
    WILDCARD,
    Rule,
    RuleFile,
)
from urlhygiene.hosts.host import Ability, Deployment, Host
from urlhygiene.redirects.model import Redirect, Redirects, Wildcard
from urlhygiene.support.wording import count, listed


class Worth(IntEnum):
    """Why a rule should have some of the room, best reason first."""

    NO_STAND_IN = auto()
    """No refresh page can do its job."""
    PUBLISHED = auto()
    ALIAS = auto()
    SPELLING = auto()
    """Without it, `/old` takes a second hop through `/old/`."""
    RARE_SPELLING = auto()
    COVERED = auto()
    """A tree's wildcard gives the same answer."""


class Wanted(NamedTuple):
    old: str
    worth: Worth
    rule: Rule


class _Rules:
    """All that the site could use. Paths start at the host's root."""

    def __init__(self, redirects: Redirects, deployment: Deployment) -> None:
        catalog, base = deployment.catalog, deployment.site.url.base
        moved_away = (deployment.redirects.outside or Redirects()).exact
        self.served = {base + path: base + _served(file) for path, file in catalog.file_at.items()}
        self.live = {*self.served, *self.served.values()}
        if deployment.may_be_proxied:
            inner = {path[len(base) :] for path in self.live}
            self.live |= inner - {path for each in moved_away for path in each.paths}
        self.claimed = {path for each in redirects.exact if not each.query for path in each.paths}
        self.trees = Redirects(wildcards=[each for each in redirects.wildcards if each.keep_tail])

    def exact(self, redirect: Redirect) -> Iterator[tuple[Worth, Rule]]:
        if redirect.target is None or redirect.query:
            return
        own, *others = redirect.paths
        # Cloudflare sent the visitors of `/old.html` to `/old`, so that is what they link to.
        bare = [path for path in [own.removesuffix(".html")] if path not in self.claimed]
        target = self.target(redirect.target)
        for path in (*bare, own, *others):
            # A Worker may be set to drop the slash that this rule would add.
            if path in self.live or f"{path}/" == urls.split(redirect.target)[0]:
                continue
            worth = self.worth(redirect, path, is_main=path in (own, *bare))
            yield from ((worth, Rule(source, target)) for source in _sources(path))

    def worth(self, redirect: Redirect, path: str, *, is_main: bool) -> Worth:
        assert redirect.target
        if (tree := self.trees.match(path)) and tree.target == redirect.target:
            return Worth.COVERED
        if not is_main:
            is_common = urls.ignoring_slash(redirect.old) in (path, path.removesuffix("/"))
            return Worth.SPELLING if is_common and ".html" not in path else Worth.RARE_SPELLING
        is_page = "." not in path.rpartition("/")[2] or path.endswith(urls.PAGE_SUFFIXES)
        if not is_page or urls.ignoring_case(path) == urls.ignoring_case(redirect.target):
            return Worth.NO_STAND_IN
        return Worth.PUBLISHED if redirect.was_page else Worth.ALIAS

    def wild(self, wildcard: Wildcard) -> list[Rule]:
        assert wildcard.target
        target = self.target(wildcard.target)
        # Pages would answer `/old//other.example` with a redirect to that host.
        ends = [("/*", target)] * (wildcard.keep_tail and target == "/")
        ends.append(("*", target + ":splat" * wildcard.keep_tail))
        return [Rule(each + end, to) for each in _sources(wildcard.prefix) for end, to in ends]

    def beside(self, wildcard: Wildcard) -> list[Rule]:
        """The exact rules that a wildcard needs: for the live paths that it would take."""
        spared = {*wildcard.spared, *(self.served.get(path, path) for path in wildcard.spared)}
        return [Rule(each, each, 200) for path in sorted(spared) for each in _sources(path)]

    def folder(self, wildcard: Wildcard) -> Iterator[tuple[Worth, Rule]]:
        """`/old/*` does not match `/old`."""
        path = wildcard.prefix.removesuffix("/")
        if wildcard.target and path and path not in self.live and path not in self.claimed:
            target = self.target(wildcard.target)
            yield from ((Worth.ALIAS, Rule(source, target)) for source in _sources(path))

    def target(self, url: str) -> str:
        """As Cloudflare would spell it, so that it adds no hop of its own."""
        path, query, fragment = urls.split(url)
        return urls.encode_as_script(urls.join(self.served.get(path, path), query, fragment))


def write(deployment: Deployment, _options: None) -> Iterable[str]:
    base, output = deployment.site.url.base, deployment.output
    redirects = deployment.redirects.from_root(base)
    if deployment.may_be_proxied:
        more = redirects.without_base(deployment.site.url)
        redirects = Redirects(
            [*redirects.exact, *more.exact], [*redirects.wildcards, *more.wildcards]
        )
    rules, file = _Rules(redirects, deployment), RuleFile(netlify.users_rules(output.path))
    wildcards = [each for each in redirects.wildcards if each.target]
    wanted = [
        *(Wanted(each.old, *pair) for each in redirects.exact for pair in rules.exact(each)),
        *(Wanted(each.prefix, *pair) for each in wildcards for pair in rules.folder(each)),
    ]

    def left_out(some: Iterable[Wildcard]) -> list[Wildcard]:
        return [
            each for each in some if not file.take_wildcard(rules.wild(each), rules.beside(each))
        ]

    # A tree stands for any number of rules. A page's id is a convenience, and gets what is left.
    trees = left_out(each for each in wildcards if not each.spared)
    wanted.sort(key=lambda each: each.worth)
    missed = [each for each in wanted if not file.take_exact(each.rule)]
    ids = left_out(each for each in wildcards if each.spared)
    output.update(netlify.FILE, file.text().encode())

    has_pages = any(Ability.PERMANENT not in host.abilities for host in deployment.hosts)
    rest = "Refresh pages stand in." if has_pages else "Add html to hosts, for refresh pages."
    is_below = bool(base and redirects) and not deployment.may_be_proxied
    move_up = f"Cloudflare reads {netlify.FILE} at the top only; move it up from {base}/."
    return [
        *[move_up] * is_below,
        *_on_syntax(redirects, wanted, rest),
        *_on_limits(missed, trees + ids, rest),
    ]


def _on_syntax(redirects: Redirects, wanted: Iterable[Wanted], rest: str) -> Iterator[str]:
    if queries := [each.old for each in redirects.exact if each.query and each.target]:
        yield f"Cloudflare has no rule for {listed(queries)}: it cannot match a query."
    if unfit := dict.fromkeys(each.old for each in wanted if not each.rule.is_valid):
        yield (
            f"Cloudflare has no rule for {listed(unfit)}: it takes no http:// target, and no line "
            f"of over {LONGEST_LINE:,} characters. {rest}"
        )


def _on_limits(missed: Sequence[Wanted], wildcards: Sequence[Wildcard], rest: str) -> Iterator[str]:
    limit = f"Cloudflare's limit of {MOST_EXACT:,} rules"
    if olds := dict.fromkeys(each.old for each in missed if each.worth <= Worth.ALIAS):
        yield f"{limit} leaves {count(len(olds), 'old URL')} with no 301: {listed(olds)}. {rest}"
    elif sources := [each.rule.source for each in missed if each.worth is not Worth.COVERED]:
        yield f"{limit} leaves a second hop for other spellings: {listed(sources)}. {rest}"
    if wildcards:
        yield (
            f"Cloudflare's limits of {MOST_WILDCARDS} wildcards and {MOST_EXACT:,} rules leave out "
            f"{listed(f'{each.prefix}*' for each in wildcards)}."
        )


def _served(file: str) -> str:
    """The one path at which Cloudflare serves a file with no redirect."""
    return urls.from_file(file).removesuffix(".html")


def _sources(path: str) -> list[str]:
    """It matches the encoded text, in which browsers and Workers leave some punctuation raw."""
    forms = [urls.encode(path, as_browser=True), urls.encode_as_script(path), urls.encode(path)]
    return [form for form in dict.fromkeys(forms) if not WILDCARD.search(form)]


HOST = Host(
    "cloudflare",
    write,
    files=(netlify.FILE,),
    abilities=frozenset({Ability.PERMANENT, Ability.TREES, Ability.CASE}),
    deploy_hint=f"{netlify.FILE} for Cloudflare (in the output)",
    builders=("CF_PAGES", "WORKERS_CI"),
    server="cloudflare",
)
