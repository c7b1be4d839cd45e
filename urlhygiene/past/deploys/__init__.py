"""Reads what the last deploy has left: on the live site, or in the branch that holds it."""
