"""What changed since the history was written, and on what evidence."""
