"""Which copied files people link to from elsewhere: downloads and images, not a theme's parts."""

import posixpath
import re
from collections.abc import Container, Iterable

from urlhygiene import urls
from urlhygiene.support.files import PACKERS

_IMAGE = re.compile(r"\.(?:a?png|avif|bmp|gif|ico|jpe?g|jxl|svg|tiff?|webp)$", re.IGNORECASE)
_ASSET = re.compile(
    r"\.(?:s?css|less|[cm]?js(?:\.LICENSE\.txt)?|map|eot|[ot]tf|woff2?|wasm|webmanifest)$", re.I
)
_HASHED = re.compile(
    r"[.-](?!\d*(?:feb|dec)\d*\.)(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{8,}\.(?:min\.)?\w+$"
)
"""A bundler's name for one version of a file. `15feb2024` is a date."""
_PLAIN = re.compile(r"(?:[^./][^/]*/)*(?:[^./][^/]*\.\w+|[^./_][^./]*)")
"""No dot-file, and no host's file such as `_headers`."""


def is_followed(file: str) -> bool:
    """Whether an output file is a download or an image, whose URL is worth keeping."""
    is_part_of_a_page = file.endswith(urls.PAGE_SUFFIXES) or _ASSET.search(file)
    return bool(_PLAIN.fullmatch(file)) and not (is_part_of_a_page or _HASHED.search(file))


def is_download(file: str) -> bool:
    """Whether its loss is worth a warning. A name with no suffix may be a tool's, as `CNAME` is."""
    return is_followed(file) and "." in posixpath.basename(file) and not _IMAGE.search(file)


def page_of_source(source: str, *, is_flat: bool = False) -> str:
    """Return the file that most generators make of a source, by its path among the sources."""
    stem = re.sub(r"(^|/)README$", r"\1index", posixpath.splitext(source)[0])
    return f"{stem}.html" if is_flat or f"/{stem}".endswith("/index") else f"{stem}/{urls.INDEX}"


def markdown_twins(page: str) -> list[str]:
    """Return the files in which generators put a page's Markdown, in a fixed order of styles."""
    stem = posixpath.splitext(page)[0]
    return [f"{stem}.md", f"{page}.md", f"{stem.removesuffix('/index')}.md"]


def twins(pages: Iterable[str], files: Container[str]) -> set[str]:
    """Find the files that are only another form of a page, and so share its fate."""
    plain = [each for page in pages for each in (page, *markdown_twins(page)) if each in files]
    packed = (file + suffix for file in plain for suffix in PACKERS)
    return {*(e for e in plain if e.endswith(".md")), *filter(files.__contains__, packed)}
