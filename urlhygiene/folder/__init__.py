"""The third adapter: a folder that any generator has built."""
