"""Pelican signals in, core calls out."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from blinker import ANY
from pelican import signals

from pelican_urlhygiene import invocation, reader
from pelican_urlhygiene.run import Run
from urlhygiene.errors import UserError
from urlhygiene.pipeline.build import Mode
from urlhygiene.reporting.text import Report, describe_all

NAME = "pelican_urlhygiene"


class Plugin:
    def __init__(self) -> None:
        self.run: Run | None = None
        self.surveyed_root: Path | None = None
        """Set by the command line, which finishes the run itself."""
        self._mode = Mode.BUILD

    def register(self) -> None:
        signals.initialized.connect(self.take_our_turn)
        signals.readers_init.connect(self.add_reader)
        signals.get_generators.connect(self.start)
        # Earlier, translations are not yet paired by slug. Later, links have been resolved.
        signals.article_generator_pretaxonomy.connect(self.place)
        signals.page_generator_finalized.connect(self.place)
        signals.static_generator_finalized.connect(self.note_static_files)
        signals.feed_generated.connect(self.keep_feed_ids)
        signals.content_written.connect(self.note_written)
        signals.finalized.connect(self.finish)

    def take_our_turn(self, _pelican: Any) -> None:
        """Whatever the order of PLUGINS, place pages before i18n_subsites, and finish last."""
        for signal in (signals.article_generator_pretaxonomy, signals.page_generator_finalized):
            for receiver in list(signal.receivers_for(ANY)):
                if "i18n_subsites" in getattr(receiver, "__module__", ""):
                    _put_last(signal, receiver)
        _put_last(signals.finalized, self.finish)

    def add_reader(self, readers: Any) -> None:
        if _is_enabled(readers.settings):
            reader.install(readers)

    def start(self, pelican: Any) -> None:
        if invocation.is_subsite():
            return
        # A preview's open tab should follow its page's retitle.
        previous = self.run.history if self.run and invocation.is_watching() else None
        self.run = None
        self._mode = Mode.PREVIEW if invocation.is_watching() else Mode.BUILD
        if self.surveyed_root:
            self._mode = Mode.SURVEY
        if _is_enabled(pelican.settings):
            with self._guard():
                root = self.surveyed_root or invocation.site_root(pelican.settings)
                self.run = Run(pelican.settings, root, self._mode, previous)

    def place(self, generator: Any) -> None:
        with self._guard():
            if self.run:
                self.run.place(generator)

    def note_static_files(self, generator: Any) -> None:
        if self.run:
            self.run.static_generators.append(generator)

    def keep_feed_ids(self, context: Any, feed: Any) -> None:
        if self.run:
            self.run.keep_feed_ids(context, feed)

    def note_written(self, path: str, context: Any) -> None:
        with self._guard():
            if self.run:
                self.run.note_written(path, context)

    def finish(self, _pelican: Any) -> None:
        if self.run and not invocation.is_subsite() and self._mode is not Mode.SURVEY:
            with self._guard():
                _tell(self.run.finish(strict=invocation.warnings_are_fatal()))

    @contextmanager
    def _guard(self) -> Iterator[None]:
        """Pelican shows any exception with a traceback, and under -r would rebuild for ever."""
        try:
            yield
        except UserError as error:
            if self._mode is Mode.SURVEY:
                raise
            self.run = None
            invocation.say(f"urlhygiene: {error}")
            if self._mode is Mode.BUILD:
                raise SystemExit(1) from None


def _tell(report: Report) -> None:
    is_quiet = invocation.is_quiet() and not report.failure
    if not is_quiet:
        for _, text in describe_all(report.findings):
            invocation.say(text)
        invocation.say(report.summary())
    if report.failure:
        invocation.say(report.failure)
        raise SystemExit(1)


def _is_enabled(settings: dict[str, Any]) -> bool:
    """Signals outlive a site, and one process may build several."""
    return NAME in (settings.get("PLUGINS") or ())


def _put_last(signal: Any, receiver: Any) -> None:
    signal.disconnect(receiver)
    signal.connect(receiver)


# Pelican's signals are global and hold weak references, so one instance has to live here.
plugin = Plugin()
register = plugin.register
