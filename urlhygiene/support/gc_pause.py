"""A pause in garbage collection, which the `pelican` benchmark depends on."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def gc_paused() -> Iterator[None]:
    """We make many small objects and few cycles, and a generator's heap is slow to search."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            if not gc.get_freeze_count():
                # This ages what we made without searching it, as the next collection would.
                gc.freeze()
                gc.unfreeze()
            gc.enable()
