"""Links to the site from text that is none of its pages: code, a README, and its `llms.txt`."""

import re
from collections.abc import Iterable, Iterator
from glob import iglob
from pathlib import Path
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.output.links import Destination, LinkState, Router
from urlhygiene.site.sources import clean_name
from urlhygiene.support.files import MAX_BYTES, Folder, read_bytes
from urlhygiene.support.text import decode_source
from urlhygiene.urls import SiteUrl

LLMS_FILE = "llms.txt"
_CHARACTERS = r"""(?:[\w/.:#%~@!=+-]|\?[\w=&%-]*|(?<=\w)[,'&](?=\w)|\([^\s"'()<>{}]*\))*+"""
_FULL = re.compile(rf"https?://{_CHARACTERS}")
_ANY = re.compile(rf"{_FULL.pattern}|(?<=\]\()(?![#\w+-]+:|#){_CHARACTERS}")
_COMPLETED = re.compile(
    r"""[{$…] | <(?!/) | \[[^\]\s]+\] | \\(?:\r?\n|\() | \*(?!\*)
    | ["'`]\s*(?:\+ | ~ | \.\.?\s*\$?\w+(?<!to_string)(?<!to_owned)(?<!into)(?<!parse)\b)
    | ["'][ \r]*\n\s*[fr]?["'](?!\ )""",
    re.VERBOSE,
)
"""What follows a URL that the code completes: a placeholder, or more text that is joined to it."""
_JOINING = re.compile(r"""(?:concat!?|[jJ]oin(?:Path)?)\(\s*["'`]$""")
_UNFINISHED = re.compile(r"%(?![2-9A-Fa-f][0-9A-Fa-f])|/:\w|\.\.\.|\\|#$")
_NAME_IN_CODE = re.compile(r"#(?:.*\.|_)\w*[^\W_]_+$")
_UNSPACED_WORDS = re.compile(r"[\u3040-\u9fff][^/.]*$")
_CODE = re.compile(r"(?ms)^```.*?^```|`[^`\n]*`")
_ALIASES = ("latest", "stable")
_LANGUAGE = r"(?:/[a-z]{2}(?:-[a-z]{2}|-han[st])?)?"
"""Read the Docs puts it before the version."""
_OTHER_VERSION = re.compile(rf"{_LANGUAGE}/(?:v?\d[\w.-]*|dev|main|master|next)(?:/|$)")


class OutsideLink(NamedTuple):
    file: str
    line: int
    written: str
    url: str
    """As the site spells it, with any fragment."""
    destination: Destination
    mended: str = ""
    """What to write in its place, if it has moved."""


class EmptyGlob(NamedTuple):
    """A glob in the settings that matches no file, so that it checks nothing."""

    glob: str


class LinkFinder:
    def __init__(self, router: Router, version: str = "") -> None:
        self._router, self._site = router, router.site
        self._as_served = router.as_served()
        versions = (*_ALIASES, *filter(None, [version]))
        self._version = re.compile(rf"{_LANGUAGE}/(?:{'|'.join(map(re.escape, versions))})(?=/|$)")
        above, _, last = self._site.base.rpartition("/")
        is_versioned = router.only_relative or urls.decode(last) in versions
        self._top = SiteUrl(self._site.origin, above) if is_versioned else self._site

    def in_files(
        self, root: Path, globs: Iterable[str], output: Path
    ) -> Iterator[OutsideLink | EmptyGlob]:
        def files(glob: str) -> set[str]:
            found = iglob(glob, root_dir=root, recursive=True)  # noqa: PTH207
            return {name for name in found if (root / name).is_file()}

        names = {each: files(f"{each}/**" if (root / each).is_dir() else each) for each in globs}
        yield from (EmptyGlob(clean_name(each)) for each, some in names.items() if not some)
        for name in sorted(set[str]().union(*names.values())):
            path = root / name
            is_built = path.resolve().is_relative_to(output.resolve())
            if not is_built and path.stat().st_size <= MAX_BYTES:
                yield from self._in(decode_source(read_bytes(path)).text, clean_name(name), _FULL)

    def in_llms_file(self, output: Folder, name: str = LLMS_FILE) -> list[OutsideLink]:
        text = decode_source(output.read(LLMS_FILE)).text if output.has(LLMS_FILE) else ""
        # In code, `handlers[name](request)` is no link.
        return list(self._in(_CODE.sub(lambda e: e[0].replace("](", "] "), text), name, _ANY))

    def repair_llms_file(self, output: Folder) -> None:
        mended = {each.written: each.mended for each in self.in_llms_file(output) if each.mended}

        def mend(found: re.Match[str]) -> str:
            written = _trimmed(found[0])
            return mended.get(written, written) + found[0][len(written) :]

        if mended:
            text = output.read(LLMS_FILE).decode(errors="surrogateescape")
            output.write(LLMS_FILE, _ANY.sub(mend, text).encode(errors="surrogateescape"))

    def _in(self, text: str, file: str, pattern: re.Pattern[str]) -> Iterator[OutsideLink]:
        line, at = 1, 0
        router = self._router if pattern is _ANY else self._as_served  # only llms.txt is repaired
        for found in pattern.finditer(text):
            line, at = line + text.count("\n", at, found.start()), found.start()
            is_whole = not (_UNFINISHED.search(found[0]) or _COMPLETED.match(text, found.end()))
            if is_whole and (link := self._link(file, line, _trimmed(found[0]), router)):
                # Code keeps the start of some URLs in a constant.
                before, after = text[max(0, at - 40) : at], text[found.end() : found.end() + 1]
                is_a_value = after in ("'", '"', "`") or before.endswith("=")
                is_folder = f"{link.url.removesuffix('/')}/" in self._router.catalog.folders
                is_start = (is_a_value and is_folder) or _JOINING.search(before)
                is_missing = link.destination.state is LinkState.MISSING
                if not (is_missing and (is_start or self._runs_into_prose(link.url))):
                    yield link

    def _runs_into_prose(self, url: str) -> bool:
        """Whether Chinese or Japanese follows a live URL, as those put no space after one."""
        found = _UNSPACED_WORDS.search(path := urls.decode(urls.split(url)[0]))
        return bool(found and self._router.catalog.find(urls.escape(path[: found.start()])))

    def _is_in_a_folder(self, path: str) -> bool:
        """Whether it starts with one of the site's own, which is no version or language."""
        top = path[: path.find("/", 1) + 1]
        return top in self._router.catalog.folders

    def _version_in(self, path: str) -> str:
        """Return the start of a path that names this build's version, such as `/en/latest`."""
        found = self._version.match(path)
        if not found or self._router.catalog.find(path):
            return ""
        has_language = found[0].count("/") > 1
        return "" if has_language and self._is_in_a_folder(path) else found[0]

    def _link(self, file: str, line: int, written: str, router: Router) -> OutsideLink | None:
        full = written
        if not urls.is_external(written):
            full = self._site.origin + urls.resolve(f"{self._site.base}/", written)
        if not written or written.startswith("//") or not (url := self._top.local(full)):
            return None
        path, query, fragment = urls.split(url)
        start = self._top
        if version := self._version_in(path):
            path = path.removeprefix(version) or "/"
            start = SiteUrl(start.origin, start.base + version)
        elif start != self._site:
            if not (inside := self._site.local(full)):
                return None  # of another version
            path, start = urls.split(inside)[0], self._site
        destination = router.follow(urls.merge_slashes(path), query, fragment)
        is_of_a_version = _OTHER_VERSION.match(path) and not self._is_in_a_folder(path)
        if destination.state is LinkState.MISSING and is_of_a_version:
            return None
        new = destination.moved_to or ""
        new = urls.with_fragment(new, fragment) if new and destination.keep_fragment else new
        if new and query and destination.keep_query and "?" not in new:
            new = urls.join(urls.split(new)[0], query, urls.split(new)[2])
        mended = new and (start.absolute(new) if full == written else start.rooted(new))
        return OutsideLink(file, line, written, urls.join(path, "", fragment), destination, mended)


def _trimmed(url: str) -> str:
    """Take off the punctuation of the sentence around it, but not that of `#Client.__init__`."""
    url = url.removesuffix("--").rstrip(".:!?").removesuffix("~~")
    return url if _NAME_IN_CODE.search(url) else url.rstrip(".:!?_")
