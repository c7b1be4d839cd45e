"""`init`: adopts a site in one step."""
