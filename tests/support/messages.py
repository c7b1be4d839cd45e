"""All that the team and its oracle take from the words of a build."""

import re
from typing import NamedTuple

STOPS_FOR_WANT_OF_A_RECORD = "cannot know which URLs are published"
_COMMAND = re.compile(r"urlhygiene (?:move|retire)\b")
_URL = re.compile(r"(?<![\w./:>-])/[\w./#-]*[\w/]")
_MANY_LOST = re.compile(r"\[url-lost\] \d+ pages were published, and are gone: (.*)")
_HANDOVER = r"(?![\w/#]).*\b(belonged to|was a redirect|now shows|now leads to)\b"


class Offer(NamedTuple):
    url: str
    options: tuple


def offers(text):
    """Return each URL or deep link that a line names beside `move` or `retire`, or as lost.

    Those that may be retired come first: settling a lost page can mend the redirects to it too.
    """
    found = {}
    lines = filter(_COMMAND.search, text.splitlines())
    for line in sorted(lines, key=lambda line: "urlhygiene retire" not in line):
        options = ("--add",) if "--add" in line else ()
        for url in _URL.findall(line)[: 1 if re.search(r"urlhygiene move '?/", line) else None]:
            found.setdefault(url, Offer(url, options))
    for many in _MANY_LOST.findall(text):
        for url in _URL.findall(many):
            found.setdefault(url, Offer(url, ("--add",)))
    return list(found.values())


def tells_of_handover(text, url):
    """Whether a line says that the URL has passed to another page.

    Either URL style counts, as a branch may have had the other when it was told.
    """
    stem = re.escape(url.removesuffix(".html").removesuffix("/"))
    return bool(re.search(rf"(?<![\w/]){stem}(/|\.html){_HANDOVER}", text))
