"""Plumbing that knows nothing of sites: files, git, HTTP and wording."""
