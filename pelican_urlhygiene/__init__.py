"""The Pelican plugin. Pelican finds it as `pelican.plugins.urlhygiene`, or by this name."""

from pelican_urlhygiene.plugin import register

__all__ = ["register"]
