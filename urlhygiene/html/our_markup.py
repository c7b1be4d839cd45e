"""The tags that we add to pages, and a page as it was without them."""

import html
import re

from urlhygiene.html.anchors import SCRIPT_FILE
from urlhygiene.html.edit import Edit

SCRIPTS = "urlhygiene-scripts"
"""The output folder of the scripts for the 404 page and the version switcher."""
MODULE_TAG = re.compile(
    rb'<script type="module" src="[^"]*\b%b/[\w-]+\.js"></script>' % SCRIPTS.encode()
)
_OUR_MARKUP = re.compile(
    rb'<span id="[^"]*" data-former></span>|<p id="[^"]*" data-moved>This section .*?</a></p>'
    rb'|<script src="[^"]*\burlhygiene\.js"(?: data-anchors="[^"]*")?></script>|'
    + MODULE_TAG.pattern
)
_SIGNS = (b" data-former>", SCRIPT_FILE.encode(), SCRIPTS.encode())


def add_module(head_end: int, src: str) -> Edit:
    return Edit(head_end, head_end, f'<script type="module" src="{html.escape(src)}"></script>')


def without_ours(page: bytes) -> bytes:
    return _OUR_MARKUP.sub(b"", page) if any(sign in page for sign in _SIGNS) else page
