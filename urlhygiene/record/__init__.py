"""The record of what a site has published, and the files that hold it."""
