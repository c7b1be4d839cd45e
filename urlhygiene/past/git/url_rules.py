"""The URLs that a source would get under today's settings, or under those of an old commit."""

import logging
import posixpath
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.matching.fingerprint import OF_SOURCES
from urlhygiene.matching.sections.model import Section, sections
from urlhygiene.matching.text import Text
from urlhygiene.past.git.generator import Generator, OldConfig, ReadFile, config_in
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.settings.schema import parse_settings
from urlhygiene.site import outline
from urlhygiene.site.front_matter import head_of
from urlhygiene.site.model import Page
from urlhygiene.support.files import Folder


class SourceRules:
    """The `Rules` of one config."""

    sampling = OF_SOURCES

    def __init__(self, generator: Generator, config: OldConfig, slugs: SlugRules) -> None:
        self._generator, self._config, self.slugs = generator, config, slugs
        self._by_head = cache(self._describe)
        self.sections = lru_cache(2**8)(self._cut)

    def page(self, path: str, text: Text) -> Page | None:
        return self._by_head(path, head_of(path, text.whole))

    def urls(self, path: str, text: Text) -> list[str]:
        """Return the URLs that a source could take, best first. A draft has none."""
        page = self.page(path, text)
        return [each.url for each in self.slugs.options(page)] if page and page.tracked else []

    def copies(self, path: str, texts: Iterable[tuple[str, str]]) -> bool:
        return self._generator.copies(self._config, path, texts)

    def give_same_urls(self, path: str, one: Text, other: Text) -> bool:
        has_same_head = head_of(path, one.whole) == head_of(path, other.whole)
        return has_same_head or self.urls(path, one) == self.urls(path, other)

    def _cut(self, path: str, text: Text) -> Sequence[Section]:
        heading_id = partial(self._generator.heading_id, path)
        return sections(outline.passages(path, text.whole, heading_id), outline.as_seen)

    def _describe(self, path: str, head: str) -> Page | None:
        # What a generator logs of an old source is no news, and could fail a strict build.
        level = logging.root.manager.disable
        logging.disable(logging.CRITICAL)
        try:
            with TemporaryDirectory(prefix="urlhygiene-") as scratch:
                # The sources may lie above the site's root, so the root goes deep enough.
                inner = "site/" * path.count("../")
                root = Path(scratch, inner)
                root.mkdir(parents=True, exist_ok=True)
                Folder(Path(scratch)).write(posixpath.normpath(inner + path), head.encode())
                page = self._generator.describe(self._config, root, path)
            options = self.slugs.options(page) if page else ()
            return page if all(urls.parse(each.url) == each.url for each in options) else None
        except UserError:  # that version could not be built
            return None
        finally:
            logging.disable(level)


class RuleBook:
    """Hands out one object for all the configs that give the same URLs."""

    def __init__(self, generator: Generator, content: str, slugs: SlugRules) -> None:
        self._generator, self._slugs = generator, slugs
        self._unchanged = OldConfig(content, {})
        self._known: dict[str, SourceRules] = {}
        self.today = self._rules(self._unchanged, slugs)

    @property
    def native(self) -> SourceRules:
        """Today's generator, without us."""
        return self._rules(self._unchanged, SlugRules())

    def of_commit(
        self, root: str, read: ReadFile, folder_configs: Sequence[str], is_ours: bool
    ) -> SourceRules:
        config = config_in(root, self._generator, read, folder_configs) or self._unchanged
        slugs = self._slugs
        if config.settings is not None:
            with suppress(UserError):  # then that commit was never built
                slugs = SlugRules.of(parse_settings(config.settings), slugs.guards)
        return self._rules(config, slugs if is_ours and config.is_enabled else SlugRules())

    def _rules(self, config: OldConfig, slugs: SlugRules) -> SourceRules:
        key = repr((config.content, config.options, slugs.slugs, slugs.longest_url))
        return self._known.setdefault(key, SourceRules(self._generator, config, slugs))
