"""The Pelican plugin. Enable it with `PLUGINS = ["pelican_urlhygiene"]`."""

from pelican_urlhygiene.plugin import register

__all__ = ["register"]
