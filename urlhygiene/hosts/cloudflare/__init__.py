"""Cloudflare Pages and Workers: the rules that a site needs, and which of them matter most."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.hosts.cloudflare.file import LONGEST_LINE, FileRule, RuleFile
from urlhygiene.hosts.host import Ability, Deployment, Host
from urlhygiene.hosts.users_redirects import (
    FILE,
    MOST_EXACT,
    MOST_WILDCARDS,
    WILDCARD,
    UsersRedirects,
    text_in,
)
from urlhygiene.redirects.model import Redirect, Redirects, Wildcard
from urlhygiene.site.model import Problem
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
    rule: FileRule


class _Rules:
    """Makes every rule that the site could use, given room. Paths start at the host's root."""

    def __init__(self, exact: Sequence[Redirect], deployment: Deployment) -> None:
        catalog, base = deployment.catalog, deployment.site.url.base
        self.served = {base + path: base + _served(file) for path, file in catalog.file_at.items()}
        self.live = {*self.served, *self.served.values()}
        self.proxied = {p[len(base) :] for p in self.live if deployment.may_be_proxied} - self.live
        """The paths that are live only behind a proxy which takes the sub-path off."""
        self.live |= self.proxied
        self.claimed = {path for each in exact if not each.query for path in each.paths}

    def exact(self, redirect: Redirect, trees: Redirects) -> Iterator[tuple[Worth, FileRule]]:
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
            worth = self.worth(redirect, path, trees, is_main=path in (own, *bare))
            yield from ((worth, FileRule(source, target)) for source in _sources(path))

    def worth(self, redirect: Redirect, path: str, trees: Redirects, *, is_main: bool) -> Worth:
        assert redirect.target
        if (tree := trees.match(path)) and tree.target == redirect.target:
            return Worth.COVERED
        if not is_main:
            is_common = urls.ignoring_slash(redirect.old) in (path, path.removesuffix("/"))
            return Worth.SPELLING if is_common and ".html" not in path else Worth.RARE_SPELLING
        is_page = "." not in path.rpartition("/")[2] or path.endswith(urls.PAGE_SUFFIXES)
        if not is_page or urls.ignoring_case(path) == urls.ignoring_case(redirect.target):
            return Worth.NO_STAND_IN
        return Worth.PUBLISHED if redirect.was_page else Worth.ALIAS

    def wild(self, wildcard: Wildcard) -> list[FileRule]:
        assert wildcard.target
        target = self.target(wildcard.target)
        # Pages would answer `/old//other.example` with a redirect to that host.
        ends = [("/*", target)] if wildcard.keep_tail and target == "/" else []
        ends.append(("*", f"{target}:splat" if wildcard.keep_tail else target))
        return [FileRule(each + end, to) for each in _sources(wildcard.prefix) for end, to in ends]

    def beside(self, wildcard: Wildcard) -> list[FileRule]:
        """Return the exact rules that keep a wildcard from taking the live paths below it."""
        spared = {*wildcard.spared, *(self.served.get(path, path) for path in wildcard.spared)}
        return [FileRule(each, each, 200) for path in sorted(spared) for each in _sources(path)]

    def folder(self, wildcard: Wildcard) -> Iterator[tuple[Worth, FileRule]]:
        """Yield the rules for a wildcard's own folder, since `/old/*` does not match `/old`."""
        path = wildcard.prefix.removesuffix("/")
        if wildcard.target and path and path not in self.live and path not in self.claimed:
            target = self.target(wildcard.target)
            yield from ((Worth.ALIAS, FileRule(source, target)) for source in _sources(path))

    def target(self, url: str) -> str:
        """Spell a target as Cloudflare would, so that it adds no hop of its own."""
        path, query, fragment = urls.split(url)
        return urls.encode_as_script(urls.join(self.served.get(path, path), query, fragment))


class _Fitting:
    """The file with as many of a site's rules as it takes, and what it does not take."""

    def __init__(self, deployment: Deployment, users_text: str) -> None:
        site = deployment.site.url
        views = [("", deployment.redirects.from_root(site.base))]
        if deployment.may_be_proxied:
            views.append((site.base, views[0][1].without_base(site)))
        # Both forms of a rule go by one name, and stay together in the queue for room.
        exact = [(cut + each.old, each) for cut, some in views for each in some.exact]
        wildcards = [
            (f"{cut}{each.prefix}*", each)
            for cut, some in views
            for each in some.wildcards
            if each.target and (each.spared or not deployment.may_hold_live(each.prefix))
        ]
        wildcards.sort(key=lambda pair: (-len(pair[0]), pair[0]))
        self.file = RuleFile(UsersRedirects(users_text, deployment))
        self._rules = rules = _Rules([each for _, each in exact], deployment)
        self.queries = [old for old, each in exact if each.query and each.target]
        self.proxied = [old for old, each in exact if each.target and each.old in rules.proxied]
        self.unfit: list[str] = []
        self.missed_wildcards: list[str] = []

        # A tree stands for any number of rules. A page's id is a convenience, and gets the rest.
        trees = [each for name, each in wildcards if not each.spared and self._take(name, each)]
        covering = Redirects(wildcards=[each for each in trees if each.keep_tail])
        wanted = [
            *(Wanted(old, *pair) for old, each in exact for pair in rules.exact(each, covering)),
            *(Wanted(name[:-2], *pair) for name, each in wildcards for pair in rules.folder(each)),
        ]
        wanted.sort(key=lambda each: (each.worth, each.old))
        self.unfit += (each.old for each in wanted if not each.rule.is_valid)
        self.missed = [each for each in wanted if not self.file.take_exact(each.rule)]
        self.missed_olds = [each.old for each in self.missed if each.worth <= Worth.ALIAS]
        for name, each in wildcards:
            if each.spared:
                self._take(name, each)

    def _take(self, name: str, wildcard: Wildcard) -> bool:
        wild, beside = self._rules.wild(wildcard), self._rules.beside(wildcard)
        if not all(rule.is_valid for rule in (*wild, *beside)):
            self.unfit.append(name)
        elif self.file.take_wildcard(wild, beside):
            return True
        else:
            self.missed_wildcards.append(name)
        return False


def write(deployment: Deployment, _options: None) -> Iterable[str | Problem]:
    base, output = deployment.site.url.base, deployment.output
    fitting = _Fitting(deployment, text_in(output.path))
    output.update(FILE, fitting.file.text().encode())

    has_pages = any(Ability.PERMANENT not in host.abilities for host in deployment.hosts)
    rest = "Refresh pages stand in." if has_pages else "Add html to hosts, for refresh pages."
    is_below = bool(base and deployment.redirects) and not deployment.may_be_proxied
    move_up = f"Cloudflare reads {FILE} at the top only; move it up from {base}/."
    return [
        *fitting.file.theirs.loops(forced_only=False),
        *([move_up] if is_below else []),
        *_on_syntax(fitting, rest, base),
        *_on_limits(fitting, rest),
    ]


def leaves_out(deployment: Deployment) -> Iterable[str]:
    site = deployment.site
    # Pelican's users keep the file in a folder such as `extra/`.
    is_copied = FILE in deployment.catalog.files
    sources = sorted((site.root / site.content).rglob(FILE)) if is_copied else []
    fitting = _Fitting(deployment, text_in(sources[0].parent) if sources else "")
    names = (*fitting.proxied, *fitting.unfit, *fitting.missed_olds, *fitting.missed_wildcards)
    return filter(None, map(site.url.inside, names))


def _on_syntax(fitting: _Fitting, rest: str, base: str) -> Iterator[str]:
    if olds := dict.fromkeys(fitting.proxied):
        yield (
            f"Cloudflare has no rule for {listed(olds)}: behind a proxy that takes {base}/ off, it "
            f"would hide the site. With no such proxy, build into a folder that ends in {base}/."
        )
    if queries := dict.fromkeys(fitting.queries):
        yield f"Cloudflare has no rule for {listed(queries)}: it cannot match a query."
    if unfit := dict.fromkeys(fitting.unfit):
        yield (
            f"Cloudflare has no rule for {listed(unfit)}: it takes no http:// target, and no line "
            f"of over {LONGEST_LINE:,} characters. {rest}"
        )


def _on_limits(fitting: _Fitting, rest: str) -> Iterator[str]:
    limit = f"Cloudflare's limit of {MOST_EXACT:,} rules"
    if olds := dict.fromkeys(fitting.missed_olds):
        yield f"{limit} leaves {count(len(olds), 'old URL')} with no 301: {listed(olds)}. {rest}"
    elif sources := [each.rule.source for each in fitting.missed if each.worth < Worth.COVERED]:
        yield f"{limit} leaves a second hop for other spellings: {listed(sources)}. {rest}"
    if wildcards := dict.fromkeys(fitting.missed_wildcards):
        yield (
            f"Cloudflare's limits of {MOST_WILDCARDS} wildcards and {MOST_EXACT:,} rules leave out "
            f"{listed(wildcards)}."
        )


def _served(file: str) -> str:
    """The one path at which Cloudflare serves a file with no redirect."""
    return urls.from_file(file).removesuffix(".html")


def _sources(path: str) -> list[str]:
    """Return each encoding of a path. Browsers and Workers leave some punctuation raw."""
    forms = [urls.encode(path, as_browser=True), urls.encode_as_script(path), urls.encode(path)]
    return [form for form in dict.fromkeys(forms) if not WILDCARD.search(form)]


HOST = Host(
    "cloudflare",
    write,
    files=(FILE,),
    abilities=frozenset({Ability.PERMANENT, Ability.TREES, Ability.CASE}),
    deploy_hint=f"{FILE} for Cloudflare (in the output)",
    server="cloudflare",
    leaves_out=leaves_out,
)
