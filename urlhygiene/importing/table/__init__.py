"""Reads old and new URLs from a spreadsheet."""
