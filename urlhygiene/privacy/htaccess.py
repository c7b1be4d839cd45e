"""The paths that an `.htaccess` forbids, asks a password for, or keeps from crawlers."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fnmatch import translate

from urlhygiene.hosts.apache.syntax import directives

_DENIAL = re.compile(
    r"(?im)^[ \t]*(?:Require\s+(?!all\s+granted)\S|Deny\s+from|Header\s.*X-Robots-Tag.*noindex)"
)
_SECTION = re.compile(r"(?ims)^[ \t]*<(Files|FilesMatch|If)\s+([^\n]*)>(.*?)</\1>")
_FORBIDDING = re.compile(
    r"(?i)^(?:rewriterule\s.*[\[,](?:f|forbidden|r=40[134])[,\]]|redirect\w*\s+40[134]\s)"
)


def rules(text: str, folder: str) -> Iterator[Callable[[str], object]]:
    """Yield a test for each rule of the file in a folder."""
    text = text.replace("\\\n", "")  # a line that goes on in the next
    if _DENIAL.search(_SECTION.sub("", text)):
        yield lambda path: path.startswith(folder)
    for pattern in _patterns(text, folder):
        with suppress(re.error):
            yield re.compile(pattern, re.IGNORECASE).search


def _patterns(text: str, folder: str) -> Iterator[str]:
    for kind, argument, body in _SECTION.findall(text):
        name = argument.strip("~\"' ")
        if not _DENIAL.search(body):
            continue
        if kind.lower() == "if":
            tests = re.findall(
                r"REQUEST_URI\}\s*\S+\s*(?:m(\W)|([/']))(.+?)(?:\1|\2)(?!\w\w)", argument
            )
            yield from (pattern for *_, pattern in tests)
        else:
            is_regex = kind.lower() == "filesmatch" or argument.startswith("~")
            yield _below("/", name if is_regex else f"^{translate(name)}") + "[^/]*$"
    conditions: list[tuple[str, str]] = []
    for _, line in directives(text):
        directive, words = line[0].lower(), [*line[1:], "", ""]
        is_forbidding = _FORBIDDING.match(" ".join(line))
        if directive.startswith("setenvif") and words[0].lower() == "request_uri":
            yield from words[1:2] if _DENIAL.search(text) else ()
        elif directive == "rewritecond":
            conditions.append((words[0], words[1]))
        elif directive == "rewriterule":
            # A rule against hotlinking keeps nothing from the site's own visitors.
            if is_forbidding and not any("REFERER" in name for name, _ in conditions):
                yield from (test for name, test in conditions if "REQUEST_URI" in name)
                yield _below(folder, words[0])
            conditions = []
        elif is_forbidding:
            yield words[1] if directive == "redirectmatch" else f"^{re.escape(words[1])}"


def _below(folder: str, pattern: str) -> str:
    """Make a pattern for what follows a folder into one for the whole path."""
    return re.escape(folder) + (f"(?:{pattern[1:]})" if pattern[:1] == "^" else f".*(?:{pattern})")
