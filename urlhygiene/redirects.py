"""Redirects, derived on each build from the history and the settings. Each is one hop."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from urlhygiene import urls
from urlhygiene.history.model import Entry, History, target_owner
from urlhygiene.model import SLUG, Page, Problem
from urlhygiene.prose import listed
from urlhygiene.redirect_rules import GONE, RedirectRule
from urlhygiene.served import Served


@dataclass(frozen=True, slots=True)
class Redirect:
    old: str
    target: str | None
    """None answers 410."""
    was_page: bool = False
    """A build once wrote a file there, so a file that still lies there is stale."""
    paths: tuple[str, ...] = ()
    """The spellings of the old path that are ours to redirect."""

    @property
    def query(self) -> str:
        return urls.split(self.old)[1]


@dataclass(frozen=True, slots=True)
class Wildcard:
    prefix: str
    """A folder, with its slash."""
    target: str | None
    keep_tail: bool = False
    spared: tuple[str, ...] = ()
    """The live paths below it."""


@dataclass(frozen=True)
class Redirects:
    exact: Sequence[Redirect] = ()
    wildcards: Sequence[Wildcard] = ()
    """The most specific first."""

    def __len__(self) -> int:
        return len(self.exact) + len(self.wildcards)

    def match(self, path: str, query: str = "") -> Redirect | None:
        """The rule for a request. Only a rule with a query should outrank a live file."""
        if query:
            asked = set(urls.respell_query(query).split("&"))
            for redirect in self._by_path.get(path, ()):
                if redirect.query and asked.issuperset(redirect.query.split("&")):
                    return redirect
        for redirect in self._by_path.get(path, ()):
            if not redirect.query:
                return redirect
        for prefix in _folders(path) if self.wildcards else ():
            if wildcard := self._by_prefix.get(prefix):
                tail = path[len(prefix) :] if wildcard.keep_tail else ""
                return Redirect(path, wildcard.target and _extend(wildcard.target, tail))
        return None

    @cached_property
    def _by_path(self) -> dict[str, list[Redirect]]:
        index: dict[str, list[Redirect]] = {}
        for redirect in self.exact:
            for path in redirect.paths:
                index.setdefault(path, []).append(redirect)
        return index

    @cached_property
    def _by_prefix(self) -> dict[str, Wildcard]:
        return {wildcard.prefix: wildcard for wildcard in self.wildcards}


class NoDestinationError(Exception):
    """A target that leads nowhere. The message completes "the redirect from /old/ ..."."""


class Resolver:
    """Follows a target through the history and the rules to where it ends today."""

    def __init__(self, history: History, served: Served, rules: Sequence[RedirectRule]) -> None:
        self._history, self._served = history, served
        self._trees = {rule.old: rule for rule in rules if rule.tree}
        known = ((entry.url, self.step(entry)) for entry in history.entries)
        self._steps = {urls.key(url): target for url, target in known if target}
        self._steps |= {urls.key(rule.old): rule.target for rule in rules if not rule.tree}

    def step(self, entry: Entry) -> str | None:
        """Where the history sends a URL."""
        if page := self._served.by_owner.get(entry.owner):
            return page.url
        fate = self._history.fate(entry)
        return GONE if fate.gone else fate.target or None

    def tree_step(self, url: str) -> str | None:
        path = urls.split(url)[0]
        for rule in filter(None, map(self._trees.get, _folders(path))):
            return _extend(rule.target, path[len(rule.old) :] if rule.keep_tail else "")
        return None

    def destination(self, target: str, start: str = "") -> str | None:
        """A live or external URL, or None if the trail ends at a retired one."""
        trail, fragment = {urls.key(start): start} if start else {}, ""
        while target != GONE:
            path, query, own_fragment = urls.split(target)
            fragment = own_fragment or fragment
            if urls.is_external(target):
                return urls.with_fragment(target, "" if own_fragment else fragment)
            if (owner := target_owner(target)) is not None:
                page = self._served.page_named(owner)
                if not (latest := page.url if page else self._history.latest(owner)):
                    raise NoDestinationError(f"leads to {owner}, which is no page of this site")
                target = latest
                continue
            step = self._steps.get(urls.key(target)) if query else None
            if not step and path not in self._served.file_at:
                step = self._steps.get(urls.key(path)) or self._served.natives.get(urls.key(path))
            if not step and (file := self._served.find(path)):
                return urls.join(self._served.url_of(file), query, fragment)
            if not (step := step or self.tree_step(path)):
                raise NoDestinationError(f"leads to {path}, which does not exist")
            if target in trail.values() or len(path) > urls.MAX_LENGTH:
                raise NoDestinationError(
                    f"is a loop: {' -> '.join([*trail.values(), target])[:300]}"
                )
            trail[target] = target
            target = step
        return None


@dataclass(frozen=True)
class Derived:
    redirects: Redirects
    resolver: Resolver
    lost: list[Entry]
    problems: list[Problem]


def derive(
    history: History, served: Served, rules: Sequence[RedirectRule], *, with_id: bool = False
) -> Derived:
    resolver = Resolver(history, served, rules)
    found: dict[str, Redirect] = {}
    lost, problems = [], []

    def fault(old: str, message: str, origin: str) -> None:
        fix = f"Correct it in {origin}."
        problems.append(Problem("redirect", old, f"the redirect from {old} {message}.", fix))

    ruled = {urls.key(rule.old) for rule in rules if not rule.tree}
    for entry in history.entries:
        if _is_live(entry, served) or urls.key(entry.url) in ruled:
            continue
        step = resolver.step(entry)
        try:
            target = resolver.destination(step or entry.url)
            found[entry.url] = Redirect(entry.url, target, was_page=not entry.alias)
        except NoDestinationError as error:
            if step is None:
                lost.append(entry)
            elif target_owner(step) not in history.by_owner:  # else that page is reported as lost
                fault(entry.url, str(error), f"the history: urlhygiene move {entry.url} <page>")

    published = {urls.key(entry.url) for entry in history.entries if not entry.alias}
    wildcards = list(_id_wildcards(served)) if with_id else []
    for wildcard in wildcards:
        if wildcard.prefix not in served.file_at:
            found.setdefault(wildcard.prefix, Redirect(wildcard.prefix, wildcard.target))
    for rule in rules:
        origin = f"the {rule.origin} setting"
        try:
            if hidden := _hidden_by(rule, served):
                raise NoDestinationError(f"would hide {listed(hidden)}")
            if rule.keep_tail:
                wildcards.append(_moved_tree(rule, rules, served))
                for redirect in _known_below(rule, wildcards[-1], served, found.values()):
                    found.setdefault(redirect.old, redirect)
                continue
            target = resolver.destination(rule.target, rule.old)
            if rule.tree:
                wildcards.append(Wildcard(rule.old, target))
            else:
                found[rule.old] = Redirect(rule.old, target, urls.key(rule.old) in published)
        except NoDestinationError as error:
            fault(rule.old + "*" * rule.tree, str(error), origin)

    wildcards.sort(key=lambda wildcard: (-len(wildcard.prefix), wildcard.prefix))
    return Derived(Redirects(_spell_out(found, served), wildcards), resolver, lost, problems)


def _is_live(entry: Entry, served: Served) -> bool:
    """`/post.html` is not, once its page has moved to `/post` with the same file."""
    file = served.file_at.get(entry.url)
    return file is not None and served.url_of(file) == entry.url


def _hidden_by(rule: RedirectRule, served: Served) -> list[str]:
    if urls.split(rule.old)[1]:
        return []
    if rule.tree:
        files = {file for path, file in served.file_at.items() if path.startswith(rule.old)}
    else:
        stem = urls.key(rule.old)
        files = set(filter(None, map(served.file_at.get, (stem, f"{stem}/"))))
    names = (served.page_of[file].name if file in served.page_of else file for file in files)
    return sorted(names)


def _moved_tree(rule: RedirectRule, rules: Sequence[RedirectRule], served: Served) -> Wildcard:
    """The wildcard for `/v1/*: /v2/*`, straight to `/v3/` if `/v2/*` moved on."""
    trees = {other.old: other for other in rules if other.keep_tail}
    target, trail = rule.target, [rule.old]
    while onward := next(filter(None, map(trees.get, _folders(target))), None):
        if onward.old in trail:
            raise NoDestinationError(f"is a loop: {'* -> '.join([*trail, onward.old])}*")
        trail.append(onward.old)
        target = _extend(onward.target, target[len(onward.old) :])
    if not urls.is_external(target) and not any(p.startswith(target) for p in served.file_at):
        raise NoDestinationError(f"leads to {target}*, where there is nothing")
    return Wildcard(rule.old, target, keep_tail=True)


def _known_below(
    rule: RedirectRule, tree: Wildcard, served: Served, redirects: Iterable[Redirect]
) -> list[Redirect]:
    """Rules of their own for a moved tree's pages, for one hop and for refresh pages."""
    ends = [(page.url, page.url) for page in served.by_owner.values()]
    folder = tree.target or ""
    return [
        Redirect(rule.old + url[len(folder) :], target)
        for url, target in [*ends, *((redirect.old, redirect.target) for redirect in redirects)]
        if url.startswith(folder) and not url.startswith(rule.old)
    ]


def id_folder(page: Page) -> str | None:
    """The folder that stands for a page's id, under `slugs.with_id`."""
    if page.pattern and page.meta.id and page.slug.startswith(f"{page.meta.id}/"):
        return f"{page.pattern.url.partition(SLUG)[0]}{urls.escape(page.meta.id)}/"
    return None


def _id_wildcards(served: Served) -> Iterator[Wildcard]:
    pages = {folder: page for page in served.by_owner.values() if (folder := id_folder(page))}
    spared: dict[str, list[str]] = {folder: [] for folder in pages}
    for path in sorted(served.file_at):
        for folder in spared.keys() & set(_folders(path)):
            spared[folder].append(path)
    return (Wildcard(folder, pages[folder].url, spared=tuple(spared[folder])) for folder in pages)


def _spell_out(found: dict[str, Redirect], served: Served) -> list[Redirect]:
    """Share out the spellings, so that no two rules and no rule and live file have the same."""
    claimed = {*found, *served.file_at}
    spelled = []
    # A rule with more parameters must be tried before one with some of them.
    for old in sorted(found, key=lambda old: (-old.count("&") if "?" in old else 1, old)):
        path, query, _ = urls.split(old)
        others = [p for p in urls.spellings(path)[1:] if urls.join(p, query) not in claimed]
        claimed.update(urls.join(other, query) for other in others)
        spelled.append(replace(found[old], paths=(path, *others)))
    return spelled


def _folders(path: str) -> list[str]:
    """The folders that a path is or lies in, deepest first."""
    path = path if path.endswith("/") else f"{path}/"
    return [path[: at + 1] for at in range(len(path) - 1, -1, -1) if path[at] == "/"]


def _extend(folder: str, tail: str) -> str:
    return folder + (urls.encode(tail) if urls.is_external(folder) else tail)
