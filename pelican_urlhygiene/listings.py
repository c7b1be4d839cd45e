"""The pages that Pelican makes from templates alone: tags, categories, archives and the like."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from pelican.urlwrappers import URLWrapper

from pelican_urlhygiene.contents import Subsite
from urlhygiene.build.facade import Address, Kind, OwnerKind, Page, Problem, listed

_GROUPS = {"tag": OwnerKind.TAG, "category": OwnerKind.CATEGORY, "author": OwnerKind.AUTHOR}
_PERIODS = ("YEAR", "MONTH", "DAY")


def describe(context: Any, subsite: Subsite) -> Page:
    """Describe a listing from its template's context, as Pelican's signal carries no URL."""
    file = context["output_file"]
    name, owner_kind, url = _identify(context, subsite.settings)
    kind = Kind.LISTING
    if getattr(context.get("articles_page"), "number", 1) > 1:
        name, owner_kind, url = file, OwnerKind.TEMPLATE, context["articles_page"].url
        kind = Kind.AUXILIARY
    address = subsite.address(file, url)
    posts = context["articles"] if owner_kind is not OwnerKind.TEMPLATE else ()
    return Page(
        subsite.own(name, owner_kind),
        address,
        address,
        Kind.NOT_FOUND if file == "404.html" else kind,
        language=subsite.language,
        members=subsite.members(posts),
    )


def _identify(context: Any, settings: dict[str, Any]) -> tuple[str, OwnerKind, str | None]:
    """A listing's name, its kind, and its URL if a setting gives one."""
    for key, kind in _GROUPS.items():
        if isinstance(context.get(key), URLWrapper):
            return context[key].slug, kind, context[key].url
    if period := context.get("period_num"):
        url = settings[f"{_PERIODS[len(period) - 1]}_ARCHIVE_URL"] or ""
        name = "-".join(f"{part:02}" for part in period)
        return name, OwnerKind.ARCHIVE, url.format(date=context["dates"][0].date)
    for template, file in _direct_templates(settings).items():
        if context.get("page_name") == posixpath.splitext(file)[0]:
            return template, OwnerKind.TEMPLATE, settings.get(f"{template.upper()}_URL")
    return context["output_file"], OwnerKind.TEMPLATE, None


def _direct_templates(settings: dict[str, Any]) -> dict[str, str]:
    names = settings["DIRECT_TEMPLATES"]
    files = {name: settings.get(f"{name.upper()}_SAVE_AS", f"{name}.html") for name in names}
    return {name: str(file) for name, file in files.items() if file}


def foreseen(articles: Iterable[Any], subsite: Subsite) -> list[Address]:
    """List where listings are going to be written, so that no post is sent there."""
    groups = {
        (type(group), group.name): group
        for article in articles
        for group in (*getattr(article, "tags", ()), *getattr(article, "authors", ()))
        + ((article.category,) if hasattr(article, "category") else ())
    }
    settings = subsite.settings
    files = [
        *(
            group.save_as
            for (kind, _), group in groups.items()
            if settings.get(f"{kind.__name__.upper()}_SAVE_AS")
        ),
        *_direct_templates(settings).values(),
        *(settings["TEMPLATE_PAGES"] or {}).values(),
    ]
    return [subsite.address(file) for file in files]


def merged_tags(tagged: Iterable[tuple[Any, Page]]) -> Iterator[Problem]:
    """Report tags that get one slug and page, though they differ in more than case or spacing."""
    names: dict[str, dict[str, tuple[str, Page]]] = defaultdict(dict)
    seen = set()
    for article, page in sorted(tagged, key=lambda pair: pair[1].owner):
        for tag in getattr(article, "tags", ()):
            if tag.name not in seen:  # each post has objects of its own, and a slug is slow to make
                seen.add(tag.name)
                spelling = re.sub(r"[\s_-]", "", tag.name.lower())
                names[tag.slug].setdefault(spelling, (tag.name, page))
    for slug, tags in names.items():
        if len(tags) > 1:
            name, page = max(tags.values(), key=lambda tag: len(tag[0]))
            all_names = listed(sorted(name for name, _ in tags.values()), 10)
            yield Problem(
                "front-matter",
                page.url,
                f"Pelican merges the tags {all_names} into one page, {slug}.",
                "Rename them, or tell them apart with TAG_REGEX_SUBSTITUTIONS.",
                page.source,
                subject=f"tag:{slug}",
                clues=(name,),
            )
