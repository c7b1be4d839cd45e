"""The settings: one schema, and one loader for builds and commands."""
