"""The MkDocs plugin. Enable it with `urlhygiene` under `plugins` in mkdocs.yml."""

from mkdocs_urlhygiene.plugin import UrlHygienePlugin

__all__ = ["UrlHygienePlugin"]
