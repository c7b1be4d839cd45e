"""The URLs that a source would get under today's settings, or under those of an old commit."""

import logging
import posixpath
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.build.generator import Generator, OldConfig, ReadFile
from urlhygiene.build.slug_rules import SlugRules
from urlhygiene.errors import UserError
from urlhygiene.matching.sections import Section, sections
from urlhygiene.matching.state import Text
from urlhygiene.settings.schema import parse_settings
from urlhygiene.site import outline
from urlhygiene.site.front_matter import head_of
from urlhygiene.support.files import Folder


class _Outcome(NamedTuple):
    urls: Sequence[str] = ()
    former_urls: Sequence[str] = ()
    """Where it stays if it is there: by the first edition of the slug rules, or by `keep`."""
    date: str = ""


class SourceUrls:
    """The `UrlRules` of one config."""

    def __init__(self, generator: Generator, config: OldConfig, slugs: SlugRules) -> None:
        self._generator, self._config, self._slugs = generator, config, slugs
        self._by_head = cache(self._work_out)
        self._outlines = lru_cache(2**8)(self._cut)

    def urls(self, path: str, text: Text) -> Sequence[str]:
        return self._by_head(path, head_of(path, text.whole)).urls

    def former_urls(self, path: str, text: Text) -> Sequence[str]:
        today, former, _ = self._by_head(path, head_of(path, text.whole))
        return () if former[:1] == today[:1] else former

    def date(self, path: str, text: Text) -> str:
        return self._by_head(path, head_of(path, text.whole)).date

    def has_same_head(self, path: str, one: Text, other: Text) -> bool:
        return head_of(path, one.whole) == head_of(path, other.whole)

    def give_same_urls(self, path: str, one: Text, other: Text) -> bool:
        return self.has_same_head(path, one, other) or self.urls(path, one) == self.urls(
            path, other
        )

    def sections(self, path: str, text: Text) -> Sequence[Section]:
        return self._outlines(path, text)

    def _cut(self, path: str, text: Text) -> Sequence[Section]:
        return sections(outline.parts(path, text.whole), partial(self._generator.heading_id, path))

    def _work_out(self, path: str, head: str) -> _Outcome:
        # What a generator logs of an old source is no news, and could fail a strict build.
        level = logging.root.manager.disable
        logging.disable(logging.CRITICAL)
        try:
            with TemporaryDirectory(prefix="urlhygiene-") as scratch:
                # The sources may lie above the site's root, so the root goes deep enough.
                inner = "site/" * (1 + path.count("../"))
                root = Path(scratch, inner)
                root.mkdir(parents=True)
                Folder(Path(scratch)).write(posixpath.normpath(inner + path), head.encode())
                page = self._generator.describe(self._config, root, path)
            before = SlugRules() if self._slugs.keeps_existing else self._slugs.first_edition
            editions = (self._slugs, before)
            found = (rules.options(page) if page and page.tracked else [] for rules in editions)
            today, former = ([p.url for p in some if urls.parse(p.url) == p.url] for some in found)
            return _Outcome(today, former, page.date if page and today else "")
        except Exception:  # that version could not be built, whatever it raised
            return _Outcome()
        finally:
            logging.disable(level)


class RuleBook:
    """Hands out one object for all the configs that give the same URLs."""

    def __init__(self, generator: Generator, content: str, slugs: SlugRules) -> None:
        self._generator, self._slugs = generator, slugs
        self._unchanged = OldConfig(content, {})
        self._known: dict[str, SourceUrls] = {}
        self.today = self._rules(self._unchanged, slugs)

    @property
    def native(self) -> SourceUrls:
        """Today's generator, without us."""
        return self._rules(self._unchanged, SlugRules())

    def of_commit(self, read: ReadFile, is_ours: bool) -> SourceUrls:
        config = self._generator.read_config(read) or self._unchanged
        slugs = self._slugs
        if config.settings is not None:
            with suppress(UserError):  # then that commit was never built
                slugs = SlugRules.of(parse_settings(config.settings))
        return self._rules(config, slugs if is_ours and config.is_enabled else SlugRules())

    def _rules(self, config: OldConfig, slugs: SlugRules) -> SourceUrls:
        key = repr((config.content, config.options, slugs))
        return self._known.setdefault(key, SourceUrls(self._generator, config, slugs))
