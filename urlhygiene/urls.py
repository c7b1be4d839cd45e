"""How a URL is spelled, compared and encoded. No other module quotes or unquotes.

Inside urlhygiene a URL is a string in one spelling: `/path[?query][#fragment]`, relative to the
site's root, with letters of any script as they are. Only what would be ambiguous or invisible is
percent-escaped: `%`, `?`, `#`, white space, unprintable characters, and text that is not in NFC
(a server treats that as another URL). `encode` gives the form that goes on the wire.
"""

import posixpath
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from urllib.parse import parse_qsl, quote, unquote, urljoin, urlsplit

from msgspec import Struct

from urlhygiene.errors import UserError

INDEX = "index.html"
PAGE_SUFFIXES = (".html", ".htm")
MAX_LENGTH = 3000
"""Characters of an encoded URL. nginx cannot read a longer one from its configuration."""

_MAX_HOST = 253
_PLAIN = re.compile(r"[A-Za-z0-9/._~-]*")
_UNUSUAL = re.compile(r"[^A-Za-z0-9/._~-]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_DOT_SEGMENT = re.compile(r"\.(?<![^/\\]\.)\.?(?![^/\\])")
_ORIGIN = re.compile(r"(?:[A-Za-z]+:)?//[^/?#]*")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_RESERVED = re.compile(r"(?:.+\.)?(?:example\.(?:com|net|org)|example|test|invalid)\.?(?::\d+)?")
_LOOPBACK = re.compile(r"(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])(?::\d+)?")
_LEFT_RAW_BY_BROWSERS = "!$&'()*+,;=:@[]"


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def is_plain(text: str) -> bool:
    """Whether the text reads the same encoded, decoded and in any file that we write."""
    return _PLAIN.fullmatch(text) is not None


def _quote(text: str, safe: str = "") -> str:
    return quote(text, safe=safe, errors="surrogateescape")


def escape(text: str) -> str:
    """Spell decoded text, such as a file's path."""
    if is_plain(text):
        return text
    composed = unicodedata.is_normalized("NFC", text)
    if not composed and "/" in text:
        return "/".join(map(escape, text.split("/")))

    def spell(unusual: re.Match[str]) -> str:
        char = unusual[0]
        is_clear = char.isprintable() and char not in "%?# " and (composed or char.isascii())
        return char if is_clear else _quote(char)

    return _UNUSUAL.sub(spell, text)


def decode(text: str) -> str:
    return unquote(text, errors="surrogateescape") if "%" in text else text


def respell(text: str) -> str:
    """Our spelling of a path or fragment, however much of it was percent-encoded."""
    return escape(decode(text))


def encode(url: str, *, as_browser: bool = False) -> str:
    """The ASCII form of a URL. `as_browser` leaves raw the punctuation that browsers do."""
    if is_plain(url) or is_external(url):
        return url
    path, query, fragment = split(url)
    path = _quote(path, "/%" + (_LEFT_RAW_BY_BROWSERS if as_browser else ""))
    return join(path, query, _quote(fragment, "/%:="))


def encode_as_script(url: str) -> str:
    """Like `encode`, but each segment of the path as JavaScript's `encodeURIComponent` has it."""
    path, query, fragment = split(url)
    return url if is_external(url) else _quote(path, "/%!*'()") + encode(join("", query, fragment))


def lower(path: str) -> str:
    return escape(decode(path).lower())


def encode_pattern(pattern: str) -> str:
    """The ASCII form of a robots.txt rule, whose punctuation has a meaning."""
    return _quote(pattern, "/%?" + _LEFT_RAW_BY_BROWSERS)


def split(url: str) -> tuple[str, str, str]:
    """The path, the query and the fragment."""
    rest, _, fragment = url.partition("#")
    path, _, query = rest.partition("?")
    return path, query, fragment


def join(path: str, query: str = "", fragment: str = "") -> str:
    return path + (f"?{query}" if query else "") + (f"#{fragment}" if fragment else "")


def with_fragment(url: str, fragment: str) -> str:
    """The URL with this fragment, or with its own if none is given."""
    if not fragment:
        return url
    return f"{url.partition('#')[0]}#{_quote(fragment, '/%:') if is_external(url) else fragment}"


def parameters(query: str) -> list[tuple[str, str]]:
    """A query's decoded names and values."""
    return parse_qsl(query, keep_blank_values=True, errors="surrogateescape")


def query_of(values: Mapping[str, str]) -> str:
    return "&".join(f"{_quote(name)}={_quote(text)}" for name, text in values.items())


def respell_query(query: str) -> str:
    """One spelling for every order and encoding of the same parameters."""
    return "&".join(sorted({f"{_quote(name)}={_quote(text)}" for name, text in parameters(query)}))


def from_file(file: str) -> str:
    """The URL at which a file of the output folder is served."""
    return drop_index("/" + escape(file))


def to_file(url: str) -> str:
    """The file of the output folder that a server looks for first."""
    return decode(url[1:]) + (INDEX if url.endswith("/") else "")


def drop_index(path: str) -> str:
    return path.removesuffix(INDEX) if path.endswith("/" + INDEX) else path


def merge_slashes(path: str) -> str:
    """What a server does before it looks for a file."""
    return re.sub("//+", "/", path) if "//" in path else path


@lru_cache(maxsize=2**13)
def ignoring_slash(url: str) -> str:
    """A key that is equal for `/old`, `/old/` and `/old/index.html`."""
    path, query, _ = split(url)
    return join(drop_index(merge_slashes(path)).removesuffix("/") or "/", query)


@lru_cache(maxsize=2**13)
def ignoring_case(url: str) -> str:
    """Like `ignoring_slash`, and equal for `/Old/` too, as on a case-blind disk or host."""
    return nfc(decode(ignoring_slash(url))).lower()


def ignoring_html(url: str) -> str:
    """Like `ignoring_case`, and equal for `/old.html` too, which some hosts serve at `/old`."""
    return ignoring_case(url).removesuffix(".html")


def spellings(path: str) -> list[str]:
    """The paths by which visitors ask for a URL, itself first."""
    stem = ignoring_slash(path).removesuffix("/")
    if posixpath.splitext(drop_index(path))[1] and not path.endswith(("/", "/" + INDEX)):
        return list(dict.fromkeys([path, stem, f"{stem}/"]))
    extensionless = [f"{stem}.html"] if path == stem else []
    variants = [path, stem, f"{stem}/", f"{stem}/{INDEX}", *extensionless]
    return [variant for variant in dict.fromkeys(variants) if variant]


def segments(url: str) -> list[str]:
    """The decoded parts of the path, without a page's file extension."""
    path = decode(ignoring_slash(split(url)[0]))
    if path.endswith(PAGE_SUFFIXES):
        path = path.rpartition(".")[0]
    return [segment for segment in path.split("/") if segment]


def folder(path: str) -> str:
    """What a relative link on the page at this path starts from."""
    return path[: path.rfind("/") + 1]


def folders(path: str) -> list[str]:
    """The folders that a path is or lies in, deepest first."""
    path = path if path.endswith("/") else f"{path}/"
    return [path[: at + 1] for at in reversed(range(len(path))) if path[at] == "/"]


def extend(url: str, tail: str) -> str:
    """More path at the end of a URL of this site or of another."""
    return url + (encode(tail) if is_external(url) else tail)


def resolve(base: str, reference: str) -> str:
    """The path that a browser reaches by following a path from the page at `base`."""
    if not reference:
        return base
    path = reference if reference.startswith("/") else folder(base) + reference
    if "/." not in path:
        return path
    parts: list[str] = []
    for part in path.split("/")[1:]:
        if part == "..":
            del parts[-1:]
        elif part != ".":
            parts.append(part)
    return "/" + "/".join([*parts, ""] if path.endswith(("/.", "/..")) else parts)


def follow(url: str, link: str) -> str:
    """Return where a link leads from a URL. One with a host like `[your-domain]` stays as it is."""
    try:
        return urljoin(url, link)
    except ValueError:
        return link


def relative(path: str, base: str) -> str:
    """The shortest reference to `path` from the page at `base`."""
    here, there = base.split("/")[:-1], path.split("/")
    shared = 0
    while shared < min(len(here), len(there) - 1) and here[shared] == there[shared]:
        shared += 1
    reference = "../" * (len(here) - shared) + "/".join(there[shared:])
    return reference if reference and not reference.startswith("/") else f"./{reference}"


def is_external(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://"))


def is_url(text: str) -> bool:
    """Whether a word is a rooted path or a full URL, and not the name of a file."""
    return text.startswith("/") or is_external(text)


def has_scheme(text: str) -> bool:
    return _SCHEME.match(text) is not None


def check_path(path: str, shown: str) -> None:
    """Refuse a decoded path that could leave the output folder or add a line to a file."""
    if _CONTROL.search(path):
        raise UserError(f"{shown[:80]!r} holds a control character or a line break. Remove it.")
    if _DOT_SEGMENT.search(path):
        raise UserError(f"{shown[:80]!r} has a '.' or '..' segment. Write the path in full.")
    if len(path) * 12 > MAX_LENGTH and len(_quote(path, "/")) > MAX_LENGTH:
        raise UserError(
            f"{shown[:40]!r}... is over {MAX_LENGTH:,} characters once encoded. Shorten it."
        )


def parse(text: str) -> str:
    """A URL of this site as a user typed it: rooted, with an optional query and fragment."""
    text = nfc(text.strip())
    if not text.startswith("/") or text.startswith(("//", "/\\")):
        raise UserError(
            f"{text[:80]!r} is not a path on this site. Start it with one slash, as in /old/page/."
        )
    path, query, fragment = split(text)
    check_path(decode(path), text)
    if query or fragment:
        check_path(decode(f"?{query}#{fragment}").replace("/", "-"), text)
    return join(drop_index(respell(path)), respell_query(query), respell(fragment))


def parse_external(text: str) -> str:
    """An http or https URL as a user typed it, in its ASCII form."""
    text = text.strip()
    try:
        parts = urlsplit(text)
        host = _ascii_host(parts.netloc)
    except ValueError:
        host = ""
    if not is_external(text) or not re.fullmatch(r"[\w.:\[\]-]+", host) or _CONTROL.search(text):
        raise UserError(
            f"{text[:80]!r} is not a usable URL. Write a path such as /new/page/, or a full "
            "URL such as https://example.com/page/."
        )
    rest = _quote(join(parts.path, parts.query, parts.fragment), "/%?#&=:@+,;!*()")
    if len(host + rest) > MAX_LENGTH:
        raise UserError(f"{text[:40]!r}... is over {MAX_LENGTH:,} characters. Shorten it.")
    return f"{parts.scheme}://{host.lower()}{rest}"


def split_login(url: str) -> tuple[str, str]:
    """Return a URL without its `user:password@`, and those two decoded."""
    login = re.search(r"(?:^|//)([^/]*)@", url) or re.search(r"//([^/:]*:\D.*)@", url)
    return (url[: login.start(1)] + url[login.end() :], decode(login[1])) if login else (url, "")


def split_origin(url: str) -> tuple[str, str]:
    """The `scheme://host` of a full or `//host` URL, and the rest from its first slash."""
    match = _ORIGIN.match(url)
    origin = match[0] if match else ""
    return origin, "/" + url[len(origin) :].removeprefix("/")


def _ascii_host(host: str) -> str:
    """A host, with any port, as browsers send it. Raises ValueError if it can have no such form."""
    if not host.isascii():
        import idna

        # `idna.encode` refuses underscores and emoji, which browsers accept.
        name, colon, port = idna.uts46_remap(host, std3_rules=False).partition(":")
        if len(name) > _MAX_HOST:
            raise ValueError("the host name is too long")
        labels = (
            label if label.isascii() else "xn--" + label.encode("punycode").decode()
            for label in name.split(".")
        )
        host = ".".join(labels) + colon + port
    return host.encode("idna").decode()  # on ASCII, this only checks each label's length


@lru_cache
def _host(origin: str) -> str:
    """What all spellings of a host share: in any case or script, with or without a usual port."""
    host = origin.partition("//")[2]
    with suppress(ValueError):
        host = _ascii_host(decode(host))
    return re.sub(r":(80|443)$", "", host.lower())


class SiteUrl(Struct, frozen=True):
    """Where a site is served. This is the only place that adds or removes a sub-path."""

    origin: str = ""
    """`https://example.com`, or nothing if the site does not say."""
    base: str = ""
    """The sub-path with no trailing slash, such as `/docs`."""

    @classmethod
    def parse(cls, text: str | None) -> "SiteUrl":
        text = (text or "").strip()
        if text.startswith("//"):
            text = f"https:{text}"
        if is_external(text):
            origin, path = split_origin(parse_external(text))
        else:
            origin, path = "", text if text.startswith("/") else ""
        return cls(origin, respell(split(path)[0]).rstrip("/"))

    def __str__(self) -> str:
        return self.absolute("/")

    @property
    def is_loopback(self) -> bool:
        return _LOOPBACK.fullmatch(_host(self.origin)) is not None

    @property
    def is_reserved(self) -> bool:
        """Whether its name is kept for examples and tests, so that no real site has it."""
        return _RESERVED.fullmatch(_host(self.origin)) is not None

    def rooted(self, url: str) -> str:
        """The encoded form from the host's root. External URLs pass through."""
        return url if is_external(url) else encode(self.base + url)

    def absolute(self, url: str) -> str:
        return url if is_external(url) else self.origin + self.rooted(url)

    def is_at(self, origin: str) -> bool:
        return bool(self.origin) and _host(origin) == _host(self.origin)

    def inside(self, path: str) -> str | None:
        """The site's URL for a path from the host's root, if the path lies in the site."""
        if path.startswith(self.base + "/"):
            return path[len(self.base) :]
        return "/" if path == self.base else None

    def local(self, url: str) -> str | None:
        """The site's URL for a full URL, if that points into the site."""
        origin, rest = split_origin(url)
        path, query, fragment = split(rest)
        inside = self.inside(respell(path)) if self.is_at(origin) else None
        return inside and join(inside, query, fragment)

    def is_same(self, full: str, url: str) -> bool:
        """Whether a full URL is this URL of the site."""
        return drop_index(self.local(full) or "") == url

    def parse_old(self, text: str) -> str:
        """A URL that once led to this site. The host of a full URL may be a former one."""
        text = text.strip()
        if is_external(text):
            text = self.local(text) or split_origin(text)[1]
        return parse(text).partition("#")[0]

    def parse_anchor(self, text: str) -> str:
        """Like `parse_old`, with any fragment kept."""
        fragment = text.strip().partition("#")[2]
        return join(self.parse_old(text), fragment=respell(nfc(fragment)))

    def parse_target(self, text: str) -> str:
        """Where a redirect or a canonical leads: a URL of this site, or an external one."""
        text = text.strip()
        if has_scheme(text) or text.startswith("//"):
            external = parse_external(text)
            local = self.local(external)
            return parse(local) if local else external
        return parse(text)
