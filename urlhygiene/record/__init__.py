"""The record of every URL that a site has published."""
