"""Netlify's `_redirects`. Unless the provider is known, it must do no harm on Cloudflare."""

import re
from collections.abc import Iterable, Iterator, Sequence

from urlhygiene import urls
from urlhygiene.hosts.host import Ability, Deployment, Host
from urlhygiene.hosts.providers import NETLIFY
from urlhygiene.hosts.users_redirects import FILE, UsersRedirects, text_in
from urlhygiene.redirects.model import Redirect, Redirects, Wildcard
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Problem
from urlhygiene.support.files import Folder
from urlhygiene.support.values import replace
from urlhygiene.support.wording import listed
from urlhygiene.urls import SiteUrl


def write(deployment: Deployment, _options: None) -> Iterable[str | Problem]:
    theirs = UsersRedirects(text_in(deployment.output.path), deployment, with_toml=True)
    told: list[str | Problem] = [*theirs.loops(forced_only=True)]
    if deployment.provider is None:
        told += (f"On Cloudflare, {each.message}" for each in theirs.loops(forced_only=False))
    install(deployment.output, deployment, is_proxied=deployment.may_be_proxied)
    if skipped := leaves_out(deployment):
        told.append(
            f"Netlify has no rule for {listed(skipped)}: it cannot strip a query, nor match a "
            "parameter that is empty, holds a space or starts with a colon."
        )
    return told


def leaves_out(deployment: Deployment) -> list[str]:
    return [each.old for each in deployment.redirects.exact if _conditions(each) is None]


def install(folder: Folder, deployment: Deployment, *, is_proxied: bool) -> None:
    """Write `_redirects` into a folder. If `is_proxied`, add each rule without the sub-path too."""
    site, catalog = deployment.site.url, deployment.catalog
    views = [(deployment.redirects.from_root(site.base), site)]
    if is_proxied:
        views.append((views[0][0].without_base(site), SiteUrl(site.origin)))
    theirs = UsersRedirects(text_in(folder.path), deployment, with_toml=True)
    file = _File(theirs, deployment, is_proxied)
    for some, seen in views:
        for redirect in (*some.exact, *_lower_cased(some, catalog, seen)):
            file.add_exact(redirect, seen)
    for some, seen in views:
        for wildcard in some.wildcards:
            file.add_wildcard(wildcard, seen)
    folder.update(FILE, file.text().encode())


class _File:
    """Our rules among the user's. The first match wins, and a forced one hides even a live file."""

    def __init__(self, theirs: UsersRedirects, deployment: Deployment, is_proxied: bool) -> None:
        self._theirs, self._deployment, self._is_proxied = theirs, deployment, is_proxied
        self._first: list[str] = []
        self._last: list[str] = []
        self._wildcards: dict[str, int | None] = {}

    def add_exact(self, redirect: Redirect, site: SiteUrl) -> None:
        conditions, deployment = _conditions(redirect), self._deployment
        # Netlify ignores case and a trailing slash, so a rule between such twins would loop.
        is_twin = urls.ignoring_case(redirect.old) == urls.ignoring_case(redirect.target or "gone")
        if conditions is None or is_twin:
            return
        for path in {path.removesuffix("/"): path for path in reversed(redirect.paths)}.values():
            inside = site.inside(path)
            # In production it takes `/guide.html` for a live `/guide/` too.
            is_live = bool(inside and deployment.catalog.twin_of(inside))
            is_live = is_live or (self._is_proxied and deployment.may_be_live(path))
            action = _action(redirect.target, "", bool(conditions) or not is_live, site)
            lines = [" ".join([source, *conditions, action]) for source in _sources(path)]
            self._add_beside_theirs(path, lines, may_force=not (is_live or conditions))

    def _add_beside_theirs(self, path: str, lines: Sequence[str], *, may_force: bool) -> None:
        """Repeat the user's rules with force and in order, as our refresh page would hide them."""
        theirs = []
        for rule, target in self._theirs.claims(path):
            theirs.append((rule, target))
            if rule.is_for_all:
                break
        # One that sends all French visitors to /fr/ counts on yielding to a file.
        hidden = (r for r, _ in theirs if not (r.forced or (r.conditions and r.is_pattern)))
        if may_force and any(hidden):
            for rule, target in theirs:
                action = target.replace(" ", "%20"), f"{rule.status}!", *rule.conditions
                self._first += (" ".join([e, *rule.parameters, *action]) for e in _sources(path))
        if not any(rule.is_for_all or rule.is_configured for rule, _ in theirs):
            (self._last if theirs else self._first).extend(lines)

    def add_wildcard(self, wildcard: Wildcard, site: SiteUrl) -> None:
        prefix, theirs = wildcard.prefix, self._theirs
        below = (rule.source for rule in theirs.rules.all if rule.source.startswith(prefix))
        claims = (rule for path in (prefix, *below) for rule, _ in theirs.claims(path))
        if any(rule.is_configured for rule in claims):  # nothing of ours can come after those
            return
        is_live = wildcard.spared or (self._is_proxied and self._deployment.may_hold_live(prefix))
        tail, at = ":splat" if wildcard.keep_tail else "", theirs.catch_all_for(prefix)
        for source in _sources(prefix):
            self._wildcards[f"{source}* {_action(wildcard.target, tail, not is_live, site)}"] = at

    def text(self) -> str:
        """Return the file. Lines that could push the user's beyond Cloudflare's limits go last."""
        first, theirs = list(dict.fromkeys(self._first)), self._theirs
        early = [line for line, at in self._wildcards.items() if at is not None]
        has_limits = self._deployment.provider != NETLIFY
        late = set(early[theirs.wildcard_room :] if has_limits else ())
        wildcards = ((None if line in late else at, line) for line, at in self._wildcards.items())
        room = theirs.exact_room if has_limits else len(first)
        return theirs.around(first[:room], wildcards, [*first[room:], *self._last])


def _lower_cased(redirects: Redirects, catalog: Catalog, site: SiteUrl) -> Iterator[Redirect]:
    """Yield rules in lower case too, as Netlify sent visitors of `/Page/` to `/page/`."""
    claimed = {each.old for each in redirects.exact}
    for each in redirects.exact:
        paths = tuple(map(urls.lower, each.paths))
        is_live = catalog.twin_of(site.inside(each.paths[0]) or "")
        if paths != each.paths and not is_live and urls.join(paths[0], each.query) not in claimed:
            yield replace(each, paths=paths)


def _sources(path: str) -> list[str]:
    """Return each encoding of a path. Netlify tells them apart, and browsers leave some raw."""
    raw = urls.encode(path, as_browser=True)
    is_pattern = "/:" in raw or "*/" in f"{raw}/"
    return [urls.encode(path)] if is_pattern else [urls.encode(path), raw]


def _conditions(redirect: Redirect) -> list[str] | None:
    """Return the query's decoded parameters, or None if Netlify cannot serve such a rule."""
    pairs = urls.parameters(redirect.query) if redirect.query else []
    old, new = urls.split(redirect.old)[0], urls.split(redirect.target or "gone")[0]
    if pairs and urls.ignoring_case(old) == urls.ignoring_case(new):
        return None  # the query passes through, so the rule would loop
    for name, value in pairs:
        if not re.fullmatch(r"[\w.\[\]-]+=[^\s:#&]([^\s#&]*)", f"{name}={value}"):
            return None
    return [f"{name}={value}" for name, value in pairs]


def _action(target: str | None, tail: str, force: bool, site: SiteUrl) -> str:
    status = f"{301 if target else 410}{'!' if force else ''}"
    return f"{urls.encode(target or site.base + '/404.html')}{tail} {status}"


HOST = Host(
    "netlify",
    write,
    files=(FILE,),
    abilities=frozenset(Ability) - {Ability.CASE, Ability.HTML_SUFFIX},
    deploy_hint=f"{FILE} for Netlify (in the output)",
    is_default=True,
    server="Netlify",
    refused_in_names="#?",
    leaves_out=leaves_out,
)
