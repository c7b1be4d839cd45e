"""Readers for the redirect lists of other tools and hosts."""
