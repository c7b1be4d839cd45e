"""Which copied files people link to from elsewhere: downloads and images, not a theme's parts."""

import re

from urlhygiene import urls

_IMAGE = re.compile(r"\.(?:a?png|avif|bmp|gif|ico|jpe?g|jxl|svg|tiff?|webp)$", re.IGNORECASE)
_ASSET = re.compile(r"\.(?:s?css|less|[cm]?js|map|eot|[ot]tf|woff2?|wasm|webmanifest)$", re.I)
_HASHED = re.compile(r"[.-](?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{8,}\.(?:min\.)?\w+$")
_PLAIN = re.compile(r"(?:[^./][^/]*/)*[^./][^/]*\.\w+")


def is_followed(file: str) -> bool:
    """For a path in the output folder."""
    is_part_of_a_page = file.endswith(urls.PAGE_SUFFIXES) or _ASSET.search(file)
    return bool(_PLAIN.fullmatch(file)) and not (is_part_of_a_page or _HASHED.search(file))


def is_download(file: str) -> bool:
    return is_followed(file) and not _IMAGE.search(file)
