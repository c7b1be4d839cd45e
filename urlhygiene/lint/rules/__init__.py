"""The checks, grouped by what they look at. `urlhygiene.lint` lists them."""
