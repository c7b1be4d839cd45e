"""What `publishconf.py` would keep from the public, of all that `pelicanconf.py` shows."""

from collections.abc import Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any

from pelican.contents import Article

from pelican_urlhygiene.literal_config import read_settings
from pelican_urlhygiene.old_sources import PUBLISHING, is_a
from urlhygiene.build.facade import Purpose, read_if_present

_PURPOSES = {"pelicanconf.py": Purpose.DEVELOPMENT, PUBLISHING: Purpose.PUBLISHING}


def purpose_of(config: Path) -> Purpose | None:
    return _PURPOSES.get(config.name) if config.with_name(PUBLISHING).exists() else None


def settings(root: Path, today: Mapping[str, Any]) -> dict[str, Any]:
    """Return today's settings, with those that the config to publish with spells out anew."""
    ours, theirs = (
        read_settings(config, lambda name: read_if_present(root / name)) or {}
        for config in _PURPOSES
    )
    new = {key: value for key, value in theirs.items() if value != ours.get(key)}
    return {**today, **{k: v for k, v in new.items() if isinstance(v, type(today.get(k)))}}


def held_until(content: Any, public: dict[str, Any]) -> str:
    """Return the day before which those settings do not publish some content, if there is one."""
    if content.status == "draft":
        return ""
    is_post = isinstance(content, Article)
    kind, name = "ARTICLE" if is_post else "PAGE", content.get_relative_source_path()
    is_excluded = is_a(kind, name, content.settings) and not is_a(kind, name, public)
    if is_excluded or {**public["DEFAULT_METADATA"], **content.metadata}.get("status") == "draft":
        return str(date.max)
    due = getattr(content, "date", None) if is_post and not public["WITH_FUTURE_DATES"] else None
    return str(due.date()) if due and due > datetime.now(due.tzinfo) else ""
