"""A copy of a page at an old URL that some hosts take for the page's own, as `guide.html`.

A refresh page there would send those hosts' visitors round in a circle. A copy cannot.
"""

import html
import re

from urlhygiene import urls
from urlhygiene.html import edit
from urlhygiene.html.edit import Edit
from urlhygiene.html.scan import COPY_OF, scan
from urlhygiene.html.tokens import next_token
from urlhygiene.support.text import decode
from urlhygiene.urls import SiteUrl

# It tries once, as the host may send the visitor back. Then the copy is as good as the page.
_SCRIPT = f"""<script>(() => {{
const to = new URL(document.querySelector("meta[name={COPY_OF}]").content, document.baseURI);
const key = "urlhygiene " + location.pathname;
if (to.pathname === location.pathname || Date.now() - sessionStorage[key] < 10000) return;
sessionStorage[key] = Date.now();
to.search = location.search;
to.hash = location.hash || to.hash;
location.replace(to);
}})()</script>"""
_OPENING = re.compile(r"<(?:html|head|meta\s+charset)\b", re.IGNORECASE)


def of_page(data: bytes, url: str, file: str, site: SiteUrl) -> bytes:
    """Return the page at `url` as it is to lie in `file`, with its links leading where they did."""
    page, at = decode(data), 0
    while (token := next_token(page.text, at))[0][:2] == "<!" or _OPENING.match(token[0]):
        at = token.end()
    # One host serves the file at another depth, so only a rooted path is right on all.
    is_rooted = site.origin or site.base
    own = site.rooted(url) if is_rooted else urls.encode(urls.relative(url, urls.from_file(file)))
    base = "" if scan(data).base else f'<base href="{html.escape(own)}">'
    target = own if is_rooted else f"./{urls.encode(url.rpartition('/')[2])}"
    mark = f'<meta name="{COPY_OF}" content="{html.escape(target)}">'
    return edit.apply(data, page, [Edit(at, at, base + mark + _SCRIPT)])


def is_one(start: bytes) -> bool:
    return f'<meta name="{COPY_OF}"'.encode() in start
