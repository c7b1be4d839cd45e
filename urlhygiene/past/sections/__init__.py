"""Follows each id that leaves a page.

A build compares its pages with the sections on record, which an earlier build put there. Sources
are compared with one another, to see what happened in the commits between the two.
"""
