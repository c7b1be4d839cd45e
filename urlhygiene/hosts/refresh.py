"""Refresh pages, for hosts that read no redirect file, such as GitHub Pages."""

import html
from collections.abc import Iterable
from io import FileIO

from urlhygiene import urls
from urlhygiene.hosts.host import Ability, Deployment, Host
from urlhygiene.html.scan import scan
from urlhygiene.redirects.model import Redirect
from urlhygiene.site.model import Site
from urlhygiene.support.files import Folder, read_bytes
from urlhygiene.support.wording import listed

LARGEST_COPY = 10 * 2**20

# Search engines take an instant refresh for a permanent move, unless the page says noindex.
# The script reads its target from the link, so that no text of the user's lands in code.
_OPENING = '<!doctype html>\n<html lang="en">\n<head>\n<meta name="generator" content="urlhygiene">'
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


def write(deployment: Deployment, _options: None) -> Iterable[str]:
    catalog, output = deployment.catalog, deployment.output
    html_hides_folders = any(Ability.HTML_AT_FOLDER in host.abilities for host in deployment.hosts)
    refused = {char for host in deployment.hosts for char in host.refused_in_names}
    blocked, too_large, guarded = [], [], []
    for redirect in deployment.redirects.exact:
        file = page_file(redirect.old)
        if redirect.query or redirect.target is None or not refused.isdisjoint(file):
            continue
        # On a case-blind disk the page would overwrite its live twin.
        if urls.ignoring_case(redirect.old) in catalog.by_caseless_url:
            continue
        if original := _file_at_the_end(redirect, deployment):
            if deployment.is_guarded(original):
                guarded.append(redirect.old)
            elif not _copy(original, redirect, output):
                too_large.append(redirect.old)
            continue
        # A server that tries `$uri.html` would answer a live `/old` with `old.html`.
        twin = catalog.twin_of(redirect.old.removesuffix(".html"))
        if twin and (
            html_hides_folders or twin != redirect.target or f"/{file}".endswith("/.html")
        ):
            continue
        page = render(redirect, file, deployment.site).encode()
        existing = _start(output.place(file))
        if existing == page:
            continue
        if (existing is None or has_our_mark(existing)) and _has_room(file, output):
            output.write(file, page)
        elif scan(existing or b"").refresh is None:  # mkdocs-redirects' own will do
            blocked.append(redirect.old)
    in_the_way = f"No refresh page for {listed(blocked)}: a file or a link of yours is in the way."
    no_copy = (
        f"No copy at {listed(too_large)}: a file over {LARGEST_COPY // 2**20} MB keeps its old URL "
        "only on a host with real redirects."
    )
    no_way_round = f"No copy at {listed(guarded)}: an access rule guards the file that it leads to."
    notices = (in_the_way, blocked), (no_copy, too_large), (no_way_round, guarded)
    return [text for text, found in notices if found]


def _copy(original: str, redirect: Redirect, output: Folder) -> bool:
    """A refresh page cannot stand in for a file or a feed. False if that is too large to copy."""
    file, path = urls.to_file(redirect.old), output.path / original
    if not (redirect.was_page and path.is_file() and _has_room(file, output)):
        return True
    if path.stat().st_size > LARGEST_COPY:
        return False
    if not (output.path / file).is_dir():
        output.update(file, read_bytes(path))
    return True


def page_file(old: str) -> str:
    is_file = old.endswith(("/", *urls.PAGE_SUFFIXES))
    return urls.to_file(old if is_file else f"{old}/")


def render(redirect: Redirect, file: str, site: Site) -> str:
    target = redirect.target
    assert target is not None
    if urls.is_external(target):
        href = target
    else:
        # Relative, so that it works in a preview and under a version's alias too.
        path, query, fragment = urls.split(target)
        href = urls.encode(urls.join(urls.relative(path, urls.from_file(file)), query, fragment))
    canonical = site.canonical_url.absolute(target.partition("#")[0])
    link = f'<link rel="canonical" href="{html.escape(canonical)}">\n'
    # Where the old page's own sections live on, the visitor's fragment comes first.
    fragment = "location.hash || to.hash" if redirect.location else "to.hash || location.hash"
    link *= urls.is_external(canonical)
    return _PAGE.format(href=html.escape(href), canonical=link, hash=fragment)


def is_ours(path: str) -> bool:
    return has_our_mark(_start(path) or b"")


def has_our_mark(page: bytes) -> bool:
    return page.startswith(_OPENING.encode())


def _start(path: str) -> bytes | None:
    """None if nothing is there. Anything else that cannot be read is in the way."""
    try:
        with FileIO(path) as file:
            return file.read(2**14)
    except FileNotFoundError:
        return None
    except OSError:
        return b""


def _file_at_the_end(redirect: Redirect, deployment: Deployment) -> str | None:
    """The file that a redirect leads to, unless that or the old URL is a page."""
    file = deployment.catalog.file_at.get(urls.split(redirect.target or "")[0], "")
    return None if file.endswith(urls.PAGE_SUFFIXES) or redirect.old.endswith("/") else file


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
