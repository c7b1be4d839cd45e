"""Apache's `.htaccess`. Our rules go first, in a marked block, and the user's stay as they are."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence

from urlhygiene import urls
from urlhygiene.hosts.apache_rules import Translation
from urlhygiene.hosts.host import Ability, Deployment, Host
from urlhygiene.support import files, marked_block
from urlhygiene.support.wording import count, listed

FILE = ".htaccess"

# What Apache spends on the block for each request, on the machine of docs/performance.md.
_MILLISECONDS_FOR_A_LINE = 0.0023
_MILLISECONDS_FOR_A_BYTE = 0.000_003_5
_NOTICEABLE_MILLISECONDS = 1

_ENGINE = re.compile(rb'^[ \t]*RewriteEngine[ \t]+"?(on|off)\b', re.IGNORECASE | re.MULTILINE)
_REWRITING = re.compile(r"^[ \t]*Rewrite[A-Z]", re.IGNORECASE | re.MULTILINE)


def write(deployment: Deployment, _options: None) -> Iterable[str]:
    output, path = deployment.output, deployment.output.path / FILE
    translation = Translation(deployment.redirects, deployment.catalog, deployment.site.url.base)
    lines = [line for rule in translation.rules for line in rule.lines]
    before = files.read_bytes(path) if path.is_file() else b""
    users = marked_block.strip_bytes(before)
    # Even an empty block would cancel the rewrite rules of the folders above.
    if lines or users != before:
        # Only Apache for Windows skips a byte order mark, and only at the start of the file.
        output.update(FILE, _block(lines) + users.removeprefix(BOM_UTF8) if lines else users)
    notices = list(_unreached(deployment, translation))
    if lines:
        notices += [*_clashes(deployment, users), *_slowness(deployment, lines)]
    return notices


def leaves_out(deployment: Deployment) -> Iterable[str]:
    return Translation(deployment.redirects, deployment.catalog, deployment.site.url.base).too_long


def _block(lines: Sequence[str]) -> bytes:
    guarded = ["<IfModule mod_rewrite.c>", "RewriteEngine On", *lines, "</IfModule>"]
    remark = ": rewritten by each build. Put your own rules after it."
    return marked_block.wrap(guarded, remark).encode()


def _unreached(deployment: Deployment, translation: Translation) -> Iterator[str]:
    if too_long := [old if len(old) < 60 else f"{old[:57]}..." for old in translation.too_long]:
        yield f"Apache has no rule for {listed(too_long)}: the URL or its target is too long."
    if outside := deployment.redirects.outside:
        olds = [f"{each.prefix}*" for each in reversed(outside.wildcards)]
        olds += (each.old for each in outside.exact)
        yield (
            f"Apache has no rule for {listed(olds)}: it reads {FILE} only for URLs below "
            f"{deployment.site.url.base}/. Redirect the former path in the server's configuration."
        )


def _clashes(deployment: Deployment, users: bytes) -> Iterator[str]:
    """Files of the user's that would defeat our block, or that it would displace."""
    site, served = deployment.site, deployment.catalog.files
    if [state.lower() for state in _ENGINE.findall(users)][-1:] == [b"off"]:
        yield f"`RewriteEngine Off` in your {FILE} turns off our redirects too. Remove that line."
    if FILE not in served and (site.root / site.content / FILE).is_file():
        yield (
            f"{site.content}/{FILE} is not copied to the output, so its rules are not in the "
            f'{FILE} there. Set `exclude_docs: "!{FILE}"` in MkDocs, or STATIC_PATHS in Pelican.'
        )
    redirects = deployment.redirects
    olds = [*(each.old for each in redirects.exact), *(each.prefix for each in redirects.wildcards)]
    for file in sorted(file for file in served if file.endswith(f"/{FILE}")):
        folder = urls.folder(urls.from_file(file))
        hidden = [old for old in olds if old.startswith(folder)]
        if hidden and _REWRITING.search(files.read_if_present(site.output / file)):
            yield (
                f"Apache will not redirect {listed(hidden)}: the rewrite rules in {file} cancel "
                f"ours in that folder. Move them to the {FILE} at the top."
            )


def _slowness(deployment: Deployment, lines: Sequence[str]) -> Iterator[str]:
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
