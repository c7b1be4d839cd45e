"""Run the command line as `python -m urlhygiene`."""

from urlhygiene.cli import main

main(prog_name="urlhygiene")
