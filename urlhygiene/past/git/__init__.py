"""The states and the copies of the record that git holds."""
