"""Findings and changes, for people and for machines."""
