"""Which URL each page gets."""
