"""Which section of one state is which section of the next."""
