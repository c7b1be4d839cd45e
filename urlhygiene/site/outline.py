"""A source cut into its sections, and the ids that their headings get."""

import html
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from urlhygiene.html.passages import Passage
from urlhygiene.html.scan import scan
from urlhygiene.site import front_matter, headings

_MARKDOWN = re.compile(
    r"""\n(?:  # a literal start lets the search skip from line to line
        [ \t]*(?P<fence>```+|~~~+)[^`\n]*(?=\n) (?:\n(?![ \t]*(?P=fence)).*)* \n?
      | <!--(?s:.*?)(?:-->|\Z)
      | \$\$[^$]*+\$\$
      | \{%-?\s*+if\b(?s:.*?)(?:endif\s*+-?%\}|\Z)  # only a build shows what a template keeps
      | (?P<hashes>\#{1,6})(?P<hashed>.+)
      | (?<![^\n]\n)(?P<title>\S.*+)\n(?P<line>=+|-+)[ \t]*$
    )""",
    re.MULTILINE | re.VERBOSE,
)
_REST = re.compile(r"^(?P<over>[^\w\s]{3,}\n)?(?P<title>.+)\n(?P<sign>[^\w\s])(?P=sign){2,}$", re.M)
_UNSEEN = re.compile(
    r"<!--(?s:.*?)(?:-->|\Z)|</?[a-z][^<>]*+>|\{[:#. ][^{}\n]*+\}|!\[[^\[\]]*+\]"
    r"|\((?<=\]\()[^()\n]*+\)|\[(?<=\]\[)[^\[\]]*+\]"
    r"|\n[ \t]*+(?:```.*|~~~.*|\d+\. |\[[^]\n]++\]: .*)"
)
"""Comments, tags, attributes, images, the targets of links, fences and the numbers of lists.

Each kind starts with a fixed sign, so that the search can skip the text between.
"""
_PLAIN_WORDS = re.compile(r"[A-Za-z][A-Za-z0-9]*(?: [A-Za-z0-9]+)*")
_INLINE_EXTENSIONS = {
    *("toc", "attr_list", "extra", "smarty", "emoji", "keys", "smartsymbols"),
    *("caret", "mark", "tilde", "betterem"),
}
"""The extensions that affect a heading's id. Others may read files, or report to a plugin."""


class Part(NamedTuple):
    heading: str
    """As written. The text before the first heading has none."""
    level: int
    body: str


def parts(name: str, source: str) -> list[Part]:
    """Cut a Markdown or reST source at its headings. Any other markup gives no parts."""
    if name.endswith(front_matter.MARKDOWN):
        text = front_matter.body_of(source)
        found = list(_markdown_headings(text))
    elif name.endswith(".rst"):
        text, found = source, list(_rest_headings(source))
    else:
        return []
    marks = [("", 0, 0, 0), *found, ("", 0, len(text), 0)]
    return [
        Part(heading, level, text[end:following])
        for (heading, level, _, end), (_, _, following, _) in pairwise(marks)
    ]


def passages(name: str, source: str, heading_id: Callable[[str], str]) -> Iterator[Passage]:
    """Foretell the passages of the built page. Their texts still have their markup."""
    used = Counter[str]()
    for heading, level, body in parts(name, source):
        own = heading_id(heading) if heading else ""
        unique = f"{own}_{used[own]}" if own and used[own] else own
        yield Passage(unique, level, heading, body)
        used[own] += 1


def as_seen(body: str) -> str:
    """Keep the words that a reader will see."""
    return html.unescape(_UNSEEN.sub(" ", f"\n{body}"))


def _markdown_headings(text: str) -> Iterator[tuple[str, int, int, int]]:
    for match in _MARKDOWN.finditer(f"\n{text}"):
        if heading := (match["hashed"] or match["title"] or "").strip():
            level = len(match["hashes"] or "") or (1 if "=" in match["line"] else 2)
            yield heading[: front_matter.MAX_TITLE], level, match.start(), match.end() - 1


def _rest_headings(text: str) -> Iterator[tuple[str, int, int, int]]:
    """Find the headings of a reST source, but for the document's title, which has no id."""
    styles: dict[tuple[str, bool], int] = {}
    for match in _REST.finditer(text):
        level = styles.setdefault((match["sign"], bool(match["over"])), len(styles) + 1)
        if level > 1:
            yield match["title"].strip()[: front_matter.MAX_TITLE], level, *match.span()


def markdown_ids(extensions: Collection[Any], configs: Mapping[str, Any]) -> Callable[[str], str]:
    """Make a function that gives a heading's id, if any, under a site's Markdown settings."""

    @cache
    def converter() -> Any:
        from markdown import Markdown

        def bears(extension: Any) -> bool:
            name = extension if isinstance(extension, str) else type(extension).__module__
            return name.partition(":")[0].rpartition(".")[2] in _INLINE_EXTENSIONS

        return Markdown(extensions=list(filter(bears, extensions)), extension_configs=configs)

    @cache
    def heading_id(heading: str) -> str:
        if headings.is_template(heading):
            return ""
        if _PLAIN_WORDS.fullmatch(heading) and "toc" in converter().treeprocessors:
            toc = converter().treeprocessors["toc"]  # converting would take fifty times as long
            return str(toc.slugify(heading, toc.sep))
        markup = converter().reset().convert(f"## {headings.without_references(heading)}")
        ids = scan(markup.partition(">")[0].encode(errors="replace") + b">").ids
        # A heading that gives no slug is numbered by its position, which only a build shows.
        return "" if ids in ([], ["_1"]) else ids[0]

    return heading_id
