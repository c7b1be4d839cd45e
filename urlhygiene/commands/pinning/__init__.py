"""`pin`: gives pages the slug that they were published with, so that a retitle leaves them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.planning.plan import Plan
from urlhygiene.commands.pinning.slug_field import with_slug
from urlhygiene.errors import UserError, did_you_mean
from urlhygiene.site.model import Kind, Page
from urlhygiene.site.owner import Owner
from urlhygiene.site.sources import source_name
from urlhygiene.support import files

_SNIPPETS = re.compile(r"""-8<-+(?: +["'].*|\s*\n(?s:.*?)-8<-)""")
"""How PyMdown Extensions include files: on one line, or in a block."""
_FILE = re.compile(r"\w[\w /.-]*\.\w+")


class Pinned(NamedTuple):
    """With neither a slug nor a refusal, the page needed no pin."""

    source: str
    slug: str = ""
    refusal: str = ""


def pin(site: DryRun, sources: Sequence[str], *, first: bool) -> Iterator[Pinned]:
    """Pin these files and folders, or every page if none is named."""
    included = set(_included(site.plan))
    translated = (page for page in site.plan.catalog.pages if page.translation_group)
    paired_by = {page.translation_group: page.meta.slug for page in translated if page.has_own_slug}
    for page in _chosen(site, sources):
        slug = _published_slug(page, site.plan, first=first)
        path = site.job.sources.tree.find(page.source)
        if page.has_own_slug or not slug or not (path or sources):
            yield Pinned(page.source)
            continue
        try:
            if path is None:
                raise UserError(f"a plugin generates it. Have that write the slug {slug}.")
            if page.meta.unreadable:
                raise UserError("its front matter cannot be read. Mend it first.")
            if page.source in included:
                raise UserError("another page includes it, and would show its front matter.")
            if page.title_language and paired_by.get(page.translation_group, slug) != slug:
                raise UserError(
                    f"Pelican pairs it with a translation by its slug. Give both {slug}."
                )
            data = files.read_bytes(path)
            data = with_slug(
                data, page.source, slug, prefers_yaml=site.job.sources.generator.prefers_yaml
            )
            files.replace(path.resolve(), data, durable=True)
        except UserError as error:
            yield Pinned(page.source, refusal=str(error))
        else:
            yield Pinned(page.source, slug)


def _included(plan: Plan) -> Iterator[str]:
    """Yield the sources that other pages may include."""
    for owner, version in plan.past.memory.versions.items():
        snippets = "\n".join(_SNIPPETS.findall(version.text.whole if version.text else ""))
        for name in _FILE.findall(snippets):
            yield from (each for each in plan.catalog.readings(name) if each != owner.name)


def _chosen(site: DryRun, sources: Sequence[str]) -> list[Page]:
    catalog = site.plan.catalog
    pages = [p for p in catalog.by_owner.values() if p.kind is Kind.CONTENT and not p.is_copy]
    chosen = {} if sources else {page.source: page for page in pages}
    for typed in sources:
        name = source_name(Path(typed).absolute(), site.job.site.root)
        named = catalog.page_named(Owner(name)) or catalog.page_named(Owner(typed))
        found = [named] if named else [page for page in pages if page.source.startswith(f"{name}/")]
        if not found:
            hint = did_you_mean(name, (page.source for page in pages))
            raise UserError(f"{typed} is not a published page of this site.{hint}")
        chosen |= {page.source: page for page in found}
    # Pelican pairs translations by slug, so those with one title are pinned together.
    paired = {
        (page.translation_group, page.title) for page in chosen.values() if page.title_language
    }
    chosen |= {
        page.source: page for page in pages if (page.translation_group, page.title) in paired
    }
    return [chosen[source] for source in sorted(chosen)]


def _published_slug(page: Page, plan: Plan, *, first: bool = False) -> str | None:
    """The slug of a page's last published URL, or of its first. None for an index page."""
    if page.pattern is None:
        return None
    known = plan.before.named(page.owner)
    published = known.first if first and known else plan.before.latest(page.owner)
    slug = page.pattern.slug_in(published or page.url)
    # If the folder or the pattern has changed since, the URL moves whatever we write.
    slug = slug or page.pattern.slug_in(page.url)
    return slug.removeprefix(f"{page.meta.id}/") if slug and page.id_folder else slug
