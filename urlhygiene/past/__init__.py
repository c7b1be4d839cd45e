"""Brings the record from its stored copies, through git, up to today."""
