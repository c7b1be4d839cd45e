"""Pelican signals in, core calls out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from blinker import ANY
from pelican import signals

from pelican_urlhygiene import internals, neighbours, reader
from pelican_urlhygiene.run import Run
from urlhygiene.build.facade import Mode, Session, Severity, Strictness

NAME = "pelican_urlhygiene"
_IS_ON = "_URLHYGIENE_IS_ON"


class _Terminal:
    """The core's console. It prints and exits, as Pelican gives any exception a traceback."""

    def show(self, messages: Sequence[tuple[Severity, str]], *, is_urgent: bool) -> None:
        if is_urgent or not internals.is_quiet():
            for _, text in messages:
                internals.say(text)

    def fail(self, message: str) -> NoReturn:
        internals.say(message)
        raise SystemExit(1) from None


class Plugin:
    def __init__(self) -> None:
        self.session = Session(_Terminal())
        self.dry_run_config: Path | None = None
        """Set by a command, which finishes the run itself."""
        self._run: Run | None = None

    @property
    def run(self) -> Run | None:
        return self._run if self.session.is_running else None

    def register(self) -> None:
        # Pelican is about to put the plugins that it found into PLUGINS, as if they were listed.
        settings = internals.settings_being_loaded()
        is_listed = settings.get("PLUGINS") is not None
        settings.setdefault(_IS_ON, is_listed or settings.get("URLHYGIENE") is not None)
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
            for receiver in neighbours.receivers_of("i18n_subsites", signal):
                _put_last(signal, receiver)
        ours = self.note_rendered, self.finish
        others = [each for each in signals.finalized.receivers_for(ANY) if each not in ours]
        first = [self.note_rendered] if others else []
        for receiver in (*first, *others, self.finish):
            _put_last(signals.finalized, receiver)

    def add_reader(self, readers: Any) -> None:
        if _is_enabled(readers.settings):
            reader.install(readers)

    def start(self, pelican: Any) -> None:
        if internals.is_subsite():
            return
        self._run = None
        if _is_enabled(pelican.settings):
            mode = Mode.PREVIEW if internals.is_watching() else Mode.BUILD
            with self.session.guard():
                self.session.start(Mode.DRY_RUN if self.dry_run_config else mode)
                config = self.dry_run_config or internals.config_file(pelican.settings)
                self._run = Run(self.session, pelican.settings, config)

    def place(self, generator: Any) -> None:
        with self.session.guard():
            if self.run:
                self.run.place(generator)

    def note_static_files(self, generator: Any) -> None:
        if self.run:
            self.run.static_generators.append(generator)

    def keep_feed_ids(self, context: Any, feed: Any) -> None:
        if self.run:
            self.run.keep_feed_ids(context, feed)

    def note_written(self, path: str, context: Any) -> None:
        with self.session.guard():
            if self.run:
                self.run.note_written(path, context)

    def note_rendered(self, _pelican: Any) -> None:
        if self.run and not internals.is_subsite():
            self.run.note_rendered()

    def finish(self, _pelican: Any) -> None:
        if self.run and not internals.is_subsite() and not self.dry_run_config:
            strictness = Strictness(internals.warnings_are_fatal())
            with self.session.guard():
                self.session.finish(self.run.build, self.run.inventory(), strictness)


def _is_enabled(settings: dict[str, Any]) -> bool:
    """Whether this site uses us. Signals outlive a site, and one process may build several."""
    return bool(settings.get(_IS_ON))


def _put_last(signal: Any, receiver: Any) -> None:
    is_weak = receiver not in signal.receivers.values()  # else nothing but the signal may hold it
    signal.disconnect(receiver)
    signal.connect(receiver, weak=is_weak)


# Pelican's signals are global and hold weak references, so one instance has to live here.
plugin = Plugin()
register = plugin.register
