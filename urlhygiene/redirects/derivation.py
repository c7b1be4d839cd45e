"""Works out the redirects from the record and the settings. They are never stored."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.spelling import name_of
from urlhygiene.record.targets import PageTarget, UrlTarget
from urlhygiene.redirects.model import Redirect, Redirects, Wildcard
from urlhygiene.redirects.resolver import DeadEndError, NoDestinationError, Resolver
from urlhygiene.redirects.rules import OUR_SETTING, RedirectRule
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.file_kinds import markdown_twins
from urlhygiene.site.model import Problem
from urlhygiene.support.values import replace
from urlhygiene.support.wording import command, listed


class Derived(Struct, frozen=True):
    redirects: Redirects
    resolver: Resolver
    lost: list[Entry]
    problems: list[Problem]


def derive(
    record: Record, catalog: Catalog, rules: Sequence[RedirectRule], *, with_id: bool = False
) -> Derived:
    rules = [rule for rule in rules if not _is_outdated(rule, record, catalog)]
    work = _Derivation(record, catalog, rules)
    work.add_record()
    if with_id:
        work.add_ids()
    # A tree takes along the redirects below its target, so those come first.
    for rule in sorted(rules, key=lambda rule: (rule.tree, -len(rule.old))):
        work.add_rule(rule)
    wildcards = sorted(work.wildcards, key=lambda each: (-len(each.prefix), each.prefix))
    redirects = Redirects(_spell_out(work.found, catalog), wildcards)
    return Derived(redirects, work.resolver, work.lost, work.problems)


def _is_outdated(rule: RedirectRule, record: Record, catalog: Catalog) -> bool:
    """Whether another plugin's rule names a file that is no more, while the record has its URL."""
    is_dead = isinstance(rule.target, PageTarget) and not catalog.page_named(rule.target.owner)
    return is_dead and rule.origin != OUR_SETTING and rule.old in record.urls


class _Derivation:
    def __init__(self, record: Record, catalog: Catalog, rules: Sequence[RedirectRule]) -> None:
        self.record, self.catalog, self.rules = record, catalog, rules
        self.resolver = Resolver(record, catalog, rules)
        self.published = {
            urls.ignoring_slash(entry.url)
            for entry in record.entries.values()
            if not entry.is_alias
        }
        self.found: dict[str, Redirect] = {}
        self.wildcards: list[Wildcard] = []
        self.lost: list[Entry] = []
        self.problems: list[Problem] = []

    def add_record(self) -> None:
        ruled = {urls.ignoring_slash(rule.old) for rule in self.rules if not rule.tree}
        for entry in self.record.entries.values():
            if not (_is_live(entry, self.catalog) or urls.ignoring_slash(entry.url) in ruled):
                self.add_entry(entry)
        self.add_unless_taken(list(_companions(self.record, self.catalog, self.found)))

    def add_entry(self, entry: Entry) -> None:
        step = self.resolver.step(entry)
        try:
            target = self.resolver.destination(step or UrlTarget(entry.url))
            self.found[entry.url] = Redirect(entry.url, target, was_page=not entry.is_alias)
        except NoDestinationError as error:
            if entry.is_moved_file or (entry.target and self._ends_at_a_lost_page(error)):
                return
            if entry.target:
                fix = f"Choose another target: {command('move', entry.url)} <page>"
                self.problems.append(_fault(entry.url, error, fix))
            else:
                self.lost.append(entry)

    def _ends_at_a_lost_page(self, error: NoDestinationError) -> bool:
        """If so, the build asks about that page, and one answer mends all that leads there."""
        end = self.record.entries.get(error.url) if isinstance(error, DeadEndError) else None
        return bool(end and end.page and end.page.owner.has_text and not end.target)

    def add_ids(self) -> None:
        for wildcard in _id_wildcards(self.record, self.catalog):
            self.wildcards.append(wildcard)
            self.add_unless_taken([Redirect(wildcard.prefix, wildcard.target)])

    def add_rule(self, rule: RedirectRule) -> None:
        try:
            if hidden := _hidden_by(rule, self.catalog):
                raise NoDestinationError(f"would hide {listed(hidden)}")
            if rule.keep_tail:
                self.wildcards.append(tree := _moved_tree(rule, self.rules, self.catalog))
                self.add_unless_taken(_known_below(tree, self.catalog, self.found.values()))
            elif rule.tree:
                target = self.resolver.destination(rule.target)
                spared = self.catalog.file_at.keys() & {rule.old.removesuffix("/")}
                self.wildcards.append(Wildcard(rule.old, target, spared=tuple(spared)))
            else:
                target = self.resolver.destination(rule.target, rule.old)
                was_page = urls.ignoring_slash(rule.old) in self.published
                self.found[rule.old] = Redirect(rule.old, target, was_page)
        except NoDestinationError as error:
            fix = f"Correct it in the {rule.origin} setting."
            problem = _fault(f"{rule.old}*" if rule.tree else rule.old, error, fix)
            # The other plugin only warns of a dead target, and enabling us must not stop a build.
            is_mild = isinstance(error, DeadEndError) and rule.origin != OUR_SETTING
            is_mild = is_mild and urls.ignoring_slash(rule.old) not in self.published
            self.problems.append(replace(problem, severity="warning") if is_mild else problem)

    def add_unless_taken(self, redirects: Iterable[Redirect]) -> None:
        for redirect in redirects:
            if redirect.old not in self.catalog.file_at:
                self.found.setdefault(redirect.old, redirect)


def _fault(old: str, error: NoDestinationError, fix: str) -> Problem:
    return Problem("redirect", old, f"the redirect from {old} {error}.", fix)


def _is_live(entry: Entry, catalog: Catalog) -> bool:
    """Whether a URL is its file's own. `/post.html` is not, once the page is at `/post`."""
    file = catalog.file_at.get(entry.url)
    return file is not None and catalog.url_of(file) == entry.url


def _companions(
    record: Record, catalog: Catalog, found: Mapping[str, Redirect]
) -> Iterator[Redirect]:
    """Yield redirects for the files that other plugins write beside a page, such as Markdown."""
    beside = defaultdict(list)
    for file in catalog.files - catalog.page_of.keys():
        stem, suffix = posixpath.splitext(file)
        beside[f"{stem}.html"].append(suffix)
    for page in catalog.by_owner.values():
        for url in filter(found.__contains__, record.addresses(record.ids.get(page.owner))):
            old = urls.to_file(url).removesuffix(".html")
            pairs = zip(markdown_twins(f"{old}.html"), markdown_twins(page.file), strict=True)
            for was, now in (pair for pair in pairs if pair[1] in catalog.files):
                yield Redirect(urls.from_file(was), urls.from_file(now), was_page=True)
            for suffix in beside[page.file]:
                now = page.file.removesuffix(".html") + suffix
                if now not in catalog.unlisted:
                    yield Redirect(urls.from_file(old + suffix), urls.from_file(now), is_guess=True)


def _hidden_by(rule: RedirectRule, catalog: Catalog) -> list[str]:
    if urls.split(rule.old)[1]:
        return []
    if rule.tree:
        end = "/" if rule.keep_tail else ""  # a tree with one target spares a page at its own name
        files = {f for path, f in catalog.file_at.items() if f"{path}{end}".startswith(rule.old)}
    else:
        stem = urls.ignoring_slash(rule.old)
        files = set(filter(None, map(catalog.file_at.get, (stem, f"{stem}/"))))
    names = (name_of(catalog.page_of[file]) if file in catalog.page_of else file for file in files)
    return sorted(names)


def _moved_tree(rule: RedirectRule, rules: Sequence[RedirectRule], catalog: Catalog) -> Wildcard:
    """The wildcard for `/v1/*: /v2/*`, straight to `/v3/` if `/v2/*` moved on."""
    trees = {other.old: other for other in rules if other.keep_tail}
    target, trail = rule.new_folder, [rule.old]
    while onward := next(filter(None, map(trees.get, urls.folders(target))), None):
        if onward.old in trail:
            raise NoDestinationError(f"is a loop: {'* -> '.join([*trail, onward.old])}*")
        trail.append(onward.old)
        target = urls.extend(onward.new_folder, target[len(onward.old) :])
    if not urls.is_external(target) and not any(p.startswith(target) for p in catalog.file_at):
        raise DeadEndError(f"leads to {target}*, where there is nothing")
    return Wildcard(rule.old, target, keep_tail=True)


def _known_below(tree: Wildcard, catalog: Catalog, redirects: Iterable[Redirect]) -> list[Redirect]:
    """Return an exact rule for each known URL of a moved tree, for one hop and refresh pages."""
    ends = [(page.url, page.url) for page in catalog.listed]
    folder = tree.target or ""
    return [
        Redirect(tree.prefix + url[len(folder) :], target)
        for url, target in [*ends, *((redirect.old, redirect.target) for redirect in redirects)]
        if url.startswith(folder) and not url.startswith(tree.prefix)
    ]


def _id_wildcards(record: Record, catalog: Catalog) -> Iterator[Wildcard]:
    """A page that changes its folder keeps the old one of its id, unless that is still in use."""
    today = {folder: page for page in catalog.listed if (folder := page.id_folder)}
    earlier = {
        folder: page
        for page in today.values()
        for url in record.addresses(record.ids.get(page.owner))
        if urls.segments(url)[-2:-1] == [page.meta.id]
        for folder in [urls.folder(url.rstrip("/"))]
    }
    pages = earlier | today
    spared: dict[str, list[str]] = {folder: [] for folder in pages}
    for path in sorted(catalog.file_at):
        for folder in spared.keys() & set(urls.folders(path)):
            spared[folder].append(path)
    for folder, page in pages.items():
        if folder in today or not spared[folder]:
            yield Wildcard(folder, page.url, spared=tuple(spared[folder]))


def _spell_out(found: dict[str, Redirect], catalog: Catalog) -> list[Redirect]:
    """Share out the spellings, so that no two rules and no rule and live file have the same."""
    claimed = {*found, *catalog.file_at}
    spelled = []
    # A rule with more parameters must be tried before one with some of them.
    for old in sorted(found, key=lambda old: (-old.count("&") if "?" in old else 1, old)):
        path, query, _ = urls.split(old)
        others = [p for p in urls.spellings(path)[1:] if urls.join(p, query) not in claimed]
        claimed.update(urls.join(other, query) for other in others)
        spelled.append(replace(found[old], paths=(path, *others)))
    return spelled
