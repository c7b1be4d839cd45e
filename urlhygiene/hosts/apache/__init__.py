"""Apache's `.htaccess`. Our rules go last, in a marked block, and the user's stay as they are."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.hosts.apache.rules import Translation
from urlhygiene.hosts.apache.syntax import directives, prefix_pattern
from urlhygiene.hosts.host import BLOCK_REMARK, Ability, Deployment, Host
from urlhygiene.site.model import Problem
from urlhygiene.support import files, marked_block
from urlhygiene.support.wording import count, listed

FILE = ".htaccess"

# What Apache spends on the block for each request, on the machine of docs/performance.md.
_MILLISECONDS_FOR_A_LINE = 0.004
_MILLISECONDS_FOR_A_BYTE = 0.000_007
_NOTICEABLE_MILLISECONDS = 1
_ADDS_HTML = re.compile(r"^\s*RewriteRule\s+\S+\s+\S*(?:\$\d|\})\.html", re.I | re.M)
_IF_IT_EXISTS = re.compile(r"^\s*RewriteCond\s+\S+\s+-[fd]\b", re.I | re.M)
_STATUS = re.compile(r"\d{3}|permanent|temp|seeother|gone", re.IGNORECASE)
_NESTING = {"<if": 1, "<elseif": 1, "<else": 1, "</if": -1, "</elseif": -1, "</else": -1}
_ANY_NAME = "urlhygiene-any-name"


class _Rule(NamedTuple):
    """One of the user's."""

    pattern: re.Pattern[str]
    target: str
    cut: str = ""
    """What Apache takes off a path before matching."""

    @property
    def is_rewrite(self) -> bool:
        return bool(self.cut)

    def takes(self, path: str) -> bool:
        return self.pattern.search(urls.decode(path).removeprefix(self.cut)) is not None


def write(deployment: Deployment, _options: None) -> Iterable[str]:
    output, path = deployment.output, deployment.output.path / FILE
    translation = Translation(deployment, _users_rules(deployment))
    before = files.read_bytes(path) if path.is_file() else b""
    users = marked_block.strip_bytes(before)
    if translation.lines:
        # Only Apache for Windows skips a byte order mark.
        own = users.removeprefix(BOM_UTF8)
        if own and not own.endswith(b"\n"):
            own += b"\n"
        guarded = ["<IfModule mod_alias.c>", *translation.lines, "</IfModule>"]
        output.update(FILE, own + marked_block.wrap(guarded, BLOCK_REMARK).encode())
    elif users != before:
        output.update(FILE, users)
    return [*_unreached(deployment, translation), *_notices(deployment, translation.lines)]


def loops(deployment: Deployment) -> Iterator[Problem]:
    """Find the user's rules that send a page's visitors to an old URL of that page."""
    text = marked_block.strip(files.read_if_present(deployment.output.path / FILE))
    folder = f"{urls.decode(deployment.site.url.base)}/"
    # Once existing files have been let through, a rewrite rule takes no page.
    at = found.start() if (found := _IF_IT_EXISTS.search(text)) else len(text)
    later = (each for each in _rules(text[at:], folder) if not each.is_rewrite)
    for rule in (*_rules(text[:at], folder), *later):
        yield from deployment.loop_through(rule.takes, rule.target, FILE)


def leaves_out(deployment: Deployment) -> Iterable[str]:
    return Translation(deployment, lambda path: False).unfit


def _users_rules(deployment: Deployment) -> Callable[[str], bool]:
    """Return a test for the paths that the user's own files redirect or rewrite.

    Redirects by mod_rewrite come before ours anyway. The user's other rules would lose to ours.
    """
    base = urls.decode(deployment.site.url.base)
    tests: list[tuple[str, _Rule]] = []
    hides_html = False
    for file in {FILE, *(each for each in deployment.catalog.files if each.endswith(f"/{FILE}"))}:
        text = files.read_if_present(deployment.output.path / file)
        folder = f"/{file.removesuffix(FILE)}"
        tests += ((folder, each) for each in _rules(text, base + folder))
        hides_html = hides_html or _ADDS_HTML.search(text) is not None

    def is_theirs(url: str) -> bool:
        path = urls.decode(url)
        return (hides_html and f"{url}.html" in deployment.catalog.file_at) or any(
            path.startswith(folder) and rule.takes(deployment.site.url.base + url)
            for folder, rule in tests
        )

    return is_theirs


def _rules(text: str, folder: str) -> Iterator[_Rule]:
    """Yield those that hold for every request of a path."""
    has_condition, open_ifs = False, 0
    for _, (directive, *words) in directives(text):
        directive, rest = directive.lower(), [e for e in words if not _STATUS.fullmatch(e)]
        target = "".join(rest[1:2])  # `Redirect gone` has none
        open_ifs += _NESTING.get(directive.removesuffix(">"), 0)
        if open_ifs > 0:
            continue
        with suppress(re.error):
            if directive == "rewriterule" and words[1:] and words[1] != "-" and not has_condition:
                if not (pattern := re.compile(words[0])).search(_ANY_NAME):  # no catch-all
                    yield _Rule(pattern, words[1], folder)
            elif directive == "redirectmatch" and rest:
                yield _Rule(re.compile(rest[0]), target)
            elif directive.startswith("redirect") and rest:
                yield _Rule(re.compile(prefix_pattern(rest[0])), target)
        has_condition = directive == "rewritecond"


def _unreached(deployment: Deployment, translation: Translation) -> Iterator[str]:
    if unfit := [old if len(old) < 60 else f"{old[:57]}..." for old in translation.unfit]:
        yield (
            f"Apache has no rule for {listed(unfit)}: the URL or its target is too long, holds "
            "a character that Apache cannot pass on, or is a live one behind a proxy."
        )
    if outside := deployment.redirects.outside:
        olds = [f"{each.prefix}*" for each in reversed(outside.wildcards)]
        olds += (each.old for each in outside.exact)
        yield (
            f"Apache has no rule for {listed(olds)}: it reads {FILE} only for URLs below "
            f"{deployment.site.url.base}/. Redirect the former path in the server's configuration."
        )


def _notices(deployment: Deployment, lines: Sequence[str]) -> Iterator[str]:
    site = deployment.site
    is_left_behind = (site.root / site.content / FILE).is_file()
    if lines and is_left_behind and FILE not in deployment.catalog.files:
        yield (
            f"{site.content}/{FILE} is not copied to the output, so its rules are not in the "
            f'{FILE} there. Set `exclude_docs: "!{FILE}"` in MkDocs, or STATIC_PATHS in Pelican.'
        )
    size = sum(len(line.encode()) for line in lines)
    cost = len(lines) * _MILLISECONDS_FOR_A_LINE + size * _MILLISECONDS_FOR_A_BYTE
    if cost >= _NOTICEABLE_MILLISECONDS:
        yield (
            f"Apache reads {FILE} for every request, and "
            f"{count(len(deployment.redirects), 'redirect')} add roughly {cost:.0f} ms to each. "
            "To avoid that, move our block into the site's <Directory> section after each deploy."
        )


HOST = Host(
    "apache",
    write,
    files=(FILE,),
    abilities=frozenset(Ability) - {Ability.HTML_AT_FOLDER},
    deploy_hint=f"{FILE} for Apache (in the output)",
    leaves_out=leaves_out,
)
