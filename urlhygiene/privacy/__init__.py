"""Which pages and files are meant for anyone to find, and what guards the others."""
