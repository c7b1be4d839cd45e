"""`urls.baseline`: the findings that a site has accepted, so that only new ones fail.

A line names a rule, a page and a subject. It has no line number, and the page's URL is looked up
through the redirects, so that it survives edits and moves.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from urlhygiene import urls
from urlhygiene.errors import UserError, did_you_mean
from urlhygiene.lint import RULES
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.lint.findings import Finding
from urlhygiene.support import files, records
from urlhygiene.support.text import unicode_lines_of

FILE = "urls.baseline"
FORMAT = 1
_MANY_PAGES = "*"
_NOTHING = "-"

Accepted = tuple[str, str, str]


def read(root: Path) -> list[Accepted]:
    path = root / FILE
    text = unicode_lines_of(files.read_bytes(path), FILE) if path.exists() else ""
    accepted = []
    for number, words in records.read(text, FILE, "baseline", FORMAT):
        if len(words) != 3 or words[0] not in RULES:
            hint = did_you_mean(words[0], RULES.keys() - {words[0]}) if len(words) == 3 else ""
            raise UserError(
                f"{FILE}:{number}: a line needs a rule, a page and a subject.{hint} "
                "Mend or delete the line."
            )
        accepted.append((words[0], words[1], urls.respell(words[2])))
    return accepted


def write(root: Path, findings: Iterable[Finding]) -> None:
    """Accept those of the findings that can be accepted."""
    lines = sorted({"\t".join(_key(each)) for each in findings if each.is_acceptable})
    advice = "# Findings that no longer fail the build. Delete a line to hear of it again."
    text = "\n".join([records.header("baseline", FORMAT), advice, *lines, ""])
    files.replace((root / FILE).resolve(), text.encode(), durable=True)


def subtract(findings: Sequence[Finding], root: Path, built: BuiltSite) -> list[Finding]:
    """Return the findings that the baseline in a folder does not accept."""
    known, router = set(read(root)), built.router
    for rule, page, subject in list(known):
        file = router.route(page).file if page.startswith("/") else None
        if file:
            known.add((rule, router.catalog.url_of(file), subject))

    def is_accepted(finding: Finding) -> bool:
        rule, page, subject = _key(finding)
        each = finding.pages or (page,)
        # A template's fault stays accepted when it is down to one page, but not in a source.
        from_template = bool(finding.pages) or finding.line is None or not built.has_sources
        return finding.is_acceptable and (
            all((rule, url, subject) in known for url in each)
            or (from_template and (rule, _MANY_PAGES, subject) in known)
        )

    return [finding for finding in findings if not is_accepted(finding)]


def _key(finding: Finding) -> Accepted:
    page = _MANY_PAGES if finding.pages else finding.url or _NOTHING
    return finding.rule, page, urls.escape(finding.subject) or _NOTHING
