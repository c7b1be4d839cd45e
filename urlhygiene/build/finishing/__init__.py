"""The end of a build: it writes the plan, judges the site, and keeps the record."""
