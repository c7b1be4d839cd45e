"""Refresh pages, for hosts that read no redirect file, such as GitHub Pages."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from io import FileIO
from pathlib import PurePosixPath

from urlhygiene import urls
from urlhygiene.hosts import apache, copies
from urlhygiene.hosts.host import Ability, Deployment, Gap, Host
from urlhygiene.hosts.users_redirects import UsersRedirects, text_in
from urlhygiene.html.scan import scan
from urlhygiene.output.hrefs import relative_href
from urlhygiene.redirects.model import Redirect
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Site
from urlhygiene.support.files import PACKERS, Folder
from urlhygiene.support.wording import listed

LARGEST_COPY = 10 * 2**20
_START = 2**14

# Search engines take an instant refresh for a permanent move, unless the page says noindex.
# The script reads its target from the link, so that no text of the user's lands in code.
_OPENING = '<!doctype html>\n<html lang="en">\n<head>\n<meta name="generator" content="urlhygiene">'
_MARK = re.compile(
    rb"<!doctype html>(?:\s*<(?:html|head)\b[^<>]*>)*\s*"
    rb'<meta (?=[^<>]*name="?generator)[^<>]*content="?urlhygiene\b',
    re.IGNORECASE,
)
"""That opening, also as a minifier leaves it."""
_PAGE = f"""{_OPENING}
<meta charset="utf-8">
<title>This page has moved</title>
{{canonical}}<meta http-equiv="refresh" content="0; url={{href}}">
</head>
<body>
<p>This page has moved to <a href="{{href}}">{{href}}</a>.</p>
<script>
const to = new URL(document.links[0].href);
to.search = to.search || location.search;
to.hash = {{hash}};
location.replace(to);
</script>
</body>
</html>
"""


_IN_THE_WAY = "a file or a link of yours is in the way. Remove that"
_TOO_LARGE = f"a file of over {LARGEST_COPY // 2**20} MB gets no copy at its old URL"
_GUARDED = "an access rule guards the file that it leads to, so that gets no copy"
_TAKEN = "one name cannot be both a file and a folder"
_HIDES = "a page there would hide a live one on some hosts"
_CASE_BLIND = "this disk does not tell it from the live page. Build on Linux"
_QUERY = "no file can answer a query"
_FOR_404_PAGE = (_TOO_LARGE, _TAKEN)
_NEEDS = {_QUERY: Ability.QUERIES, _CASE_BLIND: Ability.CASE}


def write(deployment: Deployment, _options: None) -> Iterable[Gap | str]:
    provider, gaps = deployment.provider, defaultdict(list)
    # There, a file of ours would hide the user's own rule, and no rule of ours can help.
    has_plain_rules = provider and provider.has_own_dialect and provider.host == HOST.name
    theirs = UsersRedirects(text_in(deployment.output.path) if has_plain_rules else "", deployment)
    for redirect in deployment.redirects.exact:
        is_theirs = any(theirs.claims(deployment.site.url.base + redirect.old))
        if redirect.target and not is_theirs and (why := _stand_in(redirect, deployment)):
            gaps[why].append(redirect.old)
    found = (
        Gap(olds, why, _NEEDS.get(why, Ability.PERMANENT), suits_404_page=why in _FOR_404_PAGE)
        for why, olds in gaps.items()
    )
    is_plain = provider is None or provider.host == HOST.name
    return [*found, *(_on_misplaced(deployment.catalog) if is_plain else ())]


def _on_misplaced(catalog: Catalog) -> Iterator[str]:
    """Netlify and Cloudflare take `/page/` and `/page.html` for one URL. A plain host does not."""
    pages = (page for page in catalog.by_owner.values() if _ends_like_a_page(page.url))
    if misplaced := [page.url for page in pages if page.url != urls.from_file(page.file)]:
        yield (
            f"A plain static host cannot serve {listed(misplaced)}: the page is saved under "
            "another name. Make its URL and SAVE_AS settings agree."
        )


def _stand_in(redirect: Redirect, deployment: Deployment) -> str:
    """Write what does a redirect's job, or return why nothing can."""
    catalog, output, file = deployment.catalog, deployment.output, page_file(redirect.old)
    if redirect.query:
        return _QUERY
    if any(char in file for host in deployment.hosts for char in host.refused_in_names):
        return ""
    twin_in_case = catalog.by_caseless_url.get(urls.ignoring_case(redirect.old))
    if twin_in_case and output.is_same_file(file, twin_in_case):
        return "" if file == twin_in_case else _CASE_BLIND
    if original := file_at_the_end(redirect, catalog):
        return "" if redirect.is_guess else _copy(original, redirect, deployment)
    page, existing = _page(redirect, file, deployment), _start(output.place(file))
    if not page and existing and has_our_mark(existing):  # it may be a copy of a page now private
        output.remove(file)
    if not page or existing == page:
        return _HIDES if page is None else ""
    if (existing is None or has_our_mark(existing)) and _has_room(file, output):
        output.write(file, page)
        return ""
    return _IN_THE_WAY if scan(existing or b"").refresh is None else ""  # another's will do


def _page(redirect: Redirect, file: str, deployment: Deployment) -> bytes | None:
    """Return a refresh page, or a copy where that would hide a live page on some hosts.

    Some answer `/old/` with `old.html` or `Old/index.html`. Return nothing where a known host's own
    rules do the job, and None where no page is safe.
    """
    catalog, site, provider = deployment.catalog, deployment.site, deployment.provider
    twin = catalog.twin_of(redirect.old.removesuffix(".html"))
    if twin is None:
        return render(redirect, file, site).encode()
    if twin != redirect.target or f"/{file}".endswith("/.html"):
        return None
    # Apache would send the visitors of `/page` into a folder of that name, and its rule back.
    is_bare = not _ends_like_a_page(twin)
    has_rules = provider and provider.is_sure and provider.host != HOST.name
    if has_rules or (is_bare and apache.HOST in deployment.hosts):
        return b""
    is_plain = not any(Ability.HTML_AT_FOLDER in host.abilities for host in deployment.hosts)
    if is_plain and urls.ignoring_case(redirect.old) not in catalog.by_caseless_url:
        return render(redirect, file, site).encode()
    if deployment.is_guarded(original := catalog.file_at[twin]):
        return None
    return copies.of_page(deployment.output.read(original), twin, file, site.url)


def _copy(original: str, redirect: Redirect, deployment: Deployment) -> str:
    """Copy a file or a feed to an old URL of it, or return why that cannot be."""
    output, file = deployment.output, urls.to_file(redirect.old)
    if deployment.is_guarded(original):
        return _GUARDED
    if not (output.has(original) and _has_room(file, output)):
        return ""
    if (output.path / original).stat().st_size > LARGEST_COPY:
        return _TOO_LARGE
    is_folder = (output.path / file).is_dir() or f"{redirect.old}/" in deployment.redirects.folders
    above = (each.as_posix() for each in PurePosixPath(file).parents)
    if is_folder or not deployment.catalog.files.isdisjoint(above):
        return _TAKEN
    is_free = redirect.was_page or output.is_ours(file)
    if not is_free and any(output.has(file + suffix) for suffix in ("", *PACKERS)):
        is_same = output.has(file) and output.read(file) == output.read(original)
        return "" if is_same else _IN_THE_WAY
    output.copy(original, file)
    return ""


def page_file(old: str) -> str:
    return urls.to_file(old if _ends_like_a_page(old) else f"{old}/")


def render(redirect: Redirect, file: str, site: Site) -> str:
    target = redirect.target
    assert target is not None
    # Relative, so that it works in a preview and under a version's alias too.
    href = target if urls.is_external(target) else relative_href(target, urls.from_file(file))
    canonical = site.canonical_url.absolute(target.partition("#")[0])
    link = ""
    if urls.is_external(canonical):
        link = f'<link rel="canonical" href="{html.escape(canonical)}">\n'
    # Where the old page's own sections live on, the visitor's fragment comes first.
    fragment = "location.hash || to.hash" if redirect.location else "to.hash || location.hash"
    return _PAGE.format(href=html.escape(href), canonical=link, hash=fragment)


def is_ours(path: str) -> bool:
    return has_our_mark(_start(path) or b"")


def has_our_mark(page: bytes) -> bool:
    return bool(_MARK.match(page)) or copies.is_one(page[:_START])


def _start(path: str) -> bytes | None:
    """Read the start of a file. Return None if it is missing, and nothing if it is unreadable."""
    try:
        with FileIO(path) as file:
            return file.read(_START)
    except FileNotFoundError:
        return None
    except OSError:
        return b""


def file_at_the_end(redirect: Redirect, catalog: Catalog) -> str | None:
    """The file that a redirect leads to, unless that or the old URL is a page."""
    file = catalog.file_at.get(urls.split(redirect.target or "")[0], "")
    return None if file.endswith(urls.PAGE_SUFFIXES) or _ends_like_a_page(redirect.old) else file


def _ends_like_a_page(url: str) -> bool:
    return url.endswith(("/", *urls.PAGE_SUFFIXES))


def _has_room(file: str, output: Folder) -> bool:
    longest = max(map(len, file.encode(errors="surrogateescape").split(b"/")))
    return longest <= 255 and output.holds(file)


HOST = Host(
    "html",
    write,
    files=(),
    abilities=frozenset({Ability.HTML_SUFFIX}),
    deploy_hint="refresh pages for other hosts (in the output)",
    is_default=True,
    server="GitHub.com",
)
