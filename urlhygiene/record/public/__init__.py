"""The copy of the record that a site publishes, and how far a build may trust it."""
