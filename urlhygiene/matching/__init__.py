"""Which page, section or file of one moment is which of another."""
