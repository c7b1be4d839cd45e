"""urlhygiene under Pelican's convention. It does nothing unless it is listed, or has settings."""

from pelican_urlhygiene.plugin import register

__all__ = ["register"]
