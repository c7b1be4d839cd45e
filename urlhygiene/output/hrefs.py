"""Takes a link's text apart as a browser does, by the WHATWG URL standard."""

import re
from functools import lru_cache
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.html.values import trim

_BREAKS = re.compile(r"[\t\r\n]")
_WEB_SCHEME = re.compile(r"https?:", re.ASCII | re.IGNORECASE)
_AUTHORITY = re.compile(r"[/\\]*(?P<user>[^/\\?#]*@)?(?P<host>[^/\\?#]*)")
_TWO_SLASHES = re.compile(r"[/\\]{2}")
_PORT = re.compile(r":0*+(\d*+)$")
_LIKE_A_HOST = re.compile(r"[/\\]?[\w-]+\.\w")
_SESSION = re.compile(r";(jsessionid=.*)", re.IGNORECASE)
_CLIMB = re.compile(r"(?:\.\.?(?:/|$))*")


class Href(NamedTuple):
    """A link's text, taken apart once for all the pages that have it."""

    origin: str
    """`scheme://host` or `//host`, if the link names a host."""
    ups: int
    """How many folders a relative path climbs before `path`. -1 for the page itself."""
    path: str
    query: str
    fragment: str
    relative: bool
    rest: str
    """All that follows the origin or the leading `../`, as written."""
    user: str = ""
    """Any `name:password@` before the host."""
    lacks_slash: bool = False
    """Whether it is like `https:/example.com`, which is a path but was meant for a host."""

    def path_from(self, base: str, *, climb: bool = True) -> str:
        """The path that it leads to from `base`, which without `climb` is `ups` folders up."""
        if self.ups < 0:
            return base
        start = "./" + "../" * (self.ups if climb else 0) if self.relative else ""
        return urls.resolve(base, start + self.path)


def relative_href(url: str, base: str) -> str:
    """Return the encoded link from the page at `base` to a URL, with its query and fragment."""
    path, query, fragment = urls.split(url)
    return urls.encode(urls.join(urls.relative(path, base), query, fragment))


def scheme_of(origin: str, otherwise: str = "https:") -> str:
    """Return a web scheme in lower case, with its colon."""
    scheme = _WEB_SCHEME.match(origin)
    return scheme[0].lower() if scheme else otherwise


@lru_cache(maxsize=2**15)
def parse_href(text: str, page_scheme: str = "https:") -> Href | None:
    """Take a link's text apart. Return None if it is no web link, such as `mailto:`."""
    written = _BREAKS.sub("", trim(text))
    scheme = scheme_of(written, "")
    if not scheme and urls.has_scheme(written):
        return None
    origin, user, text = "", "", written[len(scheme) :]
    # After the page's own scheme a host needs two slashes, and after another it needs none.
    if scheme not in ("", page_scheme) or _TWO_SLASHES.match(text):
        host, user, text = _split_host(text)
        origin, written = f"{written[: len(scheme)]}//{host}", text
    path, query, fragment = urls.split(text)
    path = path.replace("\\", "/")
    if session := _SESSION.search(path, path.rfind("/") + 1):
        path, query = path[: session.start()], "&".join(filter(None, [session[1], query]))
    climb = _CLIMB.match(path)
    assert climb is not None
    return Href(
        origin,
        climb[0].count("..") if path else -1,
        urls.respell(path[climb.end() :]),
        query,
        fragment,
        relative=not path.startswith("/"),
        rest=text[climb.end() :] if climb[0] else written,
        user=user,
        lacks_slash=bool(scheme and not origin and _LIKE_A_HOST.match(text)),
    )


def _split_host(text: str) -> tuple[str, str, str]:
    """The host with any port, the user, and the rest from its first slash."""
    authority = _AUTHORITY.match(text)
    assert authority is not None
    host = _PORT.sub(lambda port: f":{port[1] or 0}", authority["host"].removesuffix(":"))
    rest = text[authority.end() :]
    return host, authority["user"] or "", rest if rest.startswith(("/", "\\")) else f"/{rest}"
