"""Scores today's pages for a dead URL. It makes suggestions, and never a redirect."""
