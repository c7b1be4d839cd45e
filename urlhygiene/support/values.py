"""`replace` for msgspec's Structs, which we use as they are much faster than dataclasses."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # mypy checks the keywords of this one, and takes a Struct for a dataclass
    from dataclasses import replace
else:
    from msgspec.structs import replace

__all__ = ["replace"]
