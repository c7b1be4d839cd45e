"""Short URLs, automatic 301s and a URL linter for static sites."""

from urlhygiene.slugs import slugify

__all__ = ["slugify"]
