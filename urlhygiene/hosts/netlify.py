"""Netlify's `_redirects`. Our rules go first, in a marked block, as the first match wins."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from urlhygiene import urls
from urlhygiene.hosts.host import Ability, Deployment, Host
from urlhygiene.redirects.model import Redirect, Redirects, Wildcard
from urlhygiene.site.catalog import Catalog
from urlhygiene.support import files, marked_block
from urlhygiene.support.values import replace
from urlhygiene.support.wording import listed
from urlhygiene.urls import SiteUrl

FILE = "_redirects"
REMARK = ": rewritten by each build. Put your own rules after it."


def write(deployment: Deployment, _options: None) -> Iterable[str]:
    redirects = deployment.redirects
    block = render(redirects, deployment.catalog, deployment.site.url, deployment.may_be_proxied)
    install(deployment.output, block)
    if skipped := leaves_out(deployment):
        return [
            f"Netlify has no rule for {listed(skipped)}: it cannot strip a query, nor match a "
            "parameter that is empty, holds a space or starts with a colon."
        ]
    return []


def leaves_out(deployment: Deployment) -> list[str]:
    return [each.old for each in deployment.redirects.exact if _conditions(each) is None]


def install(folder: files.Folder, block: str) -> None:
    folder.update(FILE, (block + users_rules(folder.path)).encode())


def users_rules(folder: Path) -> str:
    """The text of `_redirects` without our block."""
    return marked_block.strip(files.read_if_present(folder / FILE))


def render(
    redirects: Redirects, catalog: Catalog, site: SiteUrl, may_be_proxied: bool = False
) -> str:
    """A proxy takes the sub-path off a request, so then each rule is given without it too."""
    views = [(redirects.from_root(site.base), site)]
    if may_be_proxied:
        views.append((views[0][0].without_base(site), SiteUrl(site.origin)))
    rules = [
        rule
        for some, seen in views
        for redirect in (*some.exact, *_lower_cased(some, catalog, seen))
        for rule in _exact(redirect, catalog, seen)
    ]
    rules += (rule for some, seen in views for each in some.wildcards for rule in _wild(each, seen))
    return marked_block.wrap(dict.fromkeys(rules), REMARK)


def _lower_cased(redirects: Redirects, catalog: Catalog, site: SiteUrl) -> Iterator[Redirect]:
    """Netlify sent the visitors of `/DataModel/` to `/datamodel/`, so they link to that."""
    claimed = {each.old for each in redirects.exact}
    for each in redirects.exact:
        paths = tuple(map(urls.lower, each.paths))
        is_live = catalog.twin_of(site.inside(each.paths[0]) or "")
        if paths != each.paths and not is_live and urls.join(paths[0], each.query) not in claimed:
            yield replace(each, paths=paths)


def _exact(redirect: Redirect, catalog: Catalog, site: SiteUrl) -> Iterator[str]:
    conditions = _conditions(redirect)
    # Netlify ignores case and a trailing slash, so a rule between such twins would loop.
    if conditions is None or urls.ignoring_case(redirect.old) == urls.ignoring_case(
        redirect.target or "gone"
    ):
        return
    for path in {path.removesuffix("/"): path for path in reversed(redirect.paths)}.values():
        # Forcing beats a stale file or a refresh page, but would also beat a live twin.
        inside = site.inside(path)
        force = bool(conditions) or not (inside and catalog.twin_of(inside))
        for source in _sources(path):
            yield " ".join([source, *conditions, _action(redirect.target, "", force, site)])


def _wild(wildcard: Wildcard, site: SiteUrl) -> Iterator[str]:
    tail = ":splat" if wildcard.keep_tail else ""
    for source in _sources(wildcard.prefix):
        yield f"{source}* {_action(wildcard.target, tail, not wildcard.spared, site)}"


def _sources(path: str) -> list[str]:
    """Netlify matches the encoded path, and browsers leave some punctuation raw."""
    raw = urls.encode(path, as_browser=True)
    is_pattern = "/:" in raw or "*/" in f"{raw}/"
    return [urls.encode(path)] if is_pattern else [urls.encode(path), raw]


def _conditions(redirect: Redirect) -> list[str] | None:
    """The query's parameters, which Netlify compares decoded. None if it cannot."""
    pairs = urls.parameters(redirect.query) if redirect.query else []
    paths = {
        urls.ignoring_case(urls.split(url)[0]) for url in (redirect.old, redirect.target or "gone")
    }
    if pairs and len(paths) == 1:  # the query passes through, so the rule would loop
        return None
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
