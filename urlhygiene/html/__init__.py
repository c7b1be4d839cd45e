"""Reading pages and splicing edits into them, with every other byte left as it was."""
