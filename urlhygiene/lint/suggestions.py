"""What the author of a broken link may have meant."""

import re
from collections import defaultdict
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cached_property
from mimetypes import MimeTypes

from urlhygiene import urls
from urlhygiene.output.links import Link
from urlhygiene.site.catalog import Catalog

_HOST = re.compile(r"(?:[\w-]+\.)+([a-z]{2,})(?::\d+)?(?=[/?#]|$)", re.IGNORECASE)
_ADDRESS = re.compile(r"[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,}", re.IGNORECASE)
_ENDINGS = ("md", "markdown", "rst", "ipynb", "php", "asp", "aspx", "yml", "yaml", "toml", "webp")
"""Of files, besides those that Python knows."""
_NEAR = 0.85
_MOST_SIBLINGS = 300


class Adviser:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def fix(self, link: Link) -> str:
        text = link.text.strip()
        if meant := self._catalog.twin_of(link.url):
            return f"Did you mean {meant}?"
        if _ADDRESS.fullmatch(text) and self._is_host(text.partition("@")[2]):
            return f"For an e-mail address, add mailto: as in mailto:{text}"
        if self._is_host(text):
            return f"For another site, add https:// as in https://{text}"
        if slashes := re.match(r"https?:/?(?!/)", text, re.IGNORECASE):
            return f"Write two slashes, as in {slashes[0].rstrip('/')}//{text[slashes.end() :]}"
        meant = self._namesake(link.url) or self._near_sibling(link.url)
        return f"Did you mean {meant}?" if meant else "Correct it, or add what it points to."

    def _is_host(self, text: str) -> bool:
        host = _HOST.match(text)
        return host is not None and (
            text[host.end() :][:1] == "/" or host[1].lower() not in self._endings
        )

    @cached_property
    def _endings(self) -> set[str]:
        own = (file.rpartition(".")[2] for file in self._catalog.files)
        known = (ending[1:] for table in MimeTypes().types_map for ending in table)
        return {*_ENDINGS, *own, *known, "gz", "tgz", "bz2", "xz"} - {"org", "com", "ai"}

    def _namesake(self, url: str) -> str | None:
        """The one page or file of that name, in whatever folder."""
        found = self._by_name.get(_parts(url)[1], ())
        return next(iter(found)) if len(found) == 1 else None

    def _near_sibling(self, url: str) -> str | None:
        folder, name = _parts(url)
        siblings = self._by_folder.get(folder, {})
        near = get_close_matches(name, siblings, 2, _NEAR) if len(siblings) < _MOST_SIBLINGS else []
        # In a numbered series, the nearest name is another page.
        is_typo = len(near) == 1 and re.findall(r"\d+", near[0]) == re.findall(r"\d+", name)
        return siblings[near[0]] if is_typo else None

    @cached_property
    def _by_folder(self) -> Mapping[str, Mapping[str, str]]:
        """The live URLs by their last part. A page is also where the generator would put it."""
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for known, url in (*self._catalog.natives.items(), *self._catalog.by_lenient_url.items()):
            folder, name = _parts(known)
            found[folder][name] = url
        return found

    @cached_property
    def _by_name(self) -> Mapping[str, set[str]]:
        found = defaultdict(set)
        for siblings in self._by_folder.values():
            for name in siblings.keys() - {""}:
                found[name].add(siblings[name])
        return found


def _parts(url: str) -> tuple[str, str]:
    folder, _, name = urls.ignoring_html(url).rpartition("/")
    return folder, name
