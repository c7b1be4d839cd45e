"""Finds each recorded page among the pages of a state, whatever it is called there."""
