"""Speed and memory, against peers and at scale. Run with `make bench`."""
