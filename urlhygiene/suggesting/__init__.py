"""`suggest`: from a report of 404s to a list of redirects to review."""
