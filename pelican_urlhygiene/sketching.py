"""Has Pelican go through a build without rendering, for commands that need only its URLs."""

import re
from typing import Any

from pelican import signals
from pelican.writers import Writer

from urlhygiene.build.facade import front_matter

SETTING = "URLHYGIENE_SKETCH"
_FILE_LINK = re.compile(r"[{|](?:attach|static)[}|]")


class _Blank:
    """Stands in for every template. It gives a whole page, since other plugins may parse that."""

    def render(self, context: dict[str, Any]) -> str:
        getattr(context.get("article") or context.get("page"), "content", None)  # to attach files
        return "<!doctype html><html><head><title></title></head><body></body></html>"


class _BlankWriter(Writer):  # type: ignore[misc]
    def write_file(self, name: str, _template: object, *args: Any, **kwargs: Any) -> None:
        super().write_file(name, _Blank(), *args, **kwargs)


def enable(settings: dict[str, Any]) -> None:
    settings[SETTING] = True
    signals.get_writer.connect(_writer)


def _writer(pelican: Any) -> type | None:
    return _BlankWriter if pelican.settings.get(SETTING) else None


def outline(path: str, text: str) -> str:
    """Cut off a source's body, unless its links bring files into the site."""
    return text if _FILE_LINK.search(text) else front_matter.head_of(path, text)
