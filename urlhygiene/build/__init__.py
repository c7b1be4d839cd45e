"""One build: place, read, plan, edit, write, judge. Adapters come in by `facade`."""
