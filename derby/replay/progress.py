"""How long work says how far it is."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias, TypeVar

Progress: TypeAlias = Callable[[float], object]  # is told the share that is done, from 0 to 1
_Item = TypeVar("_Item")


def reporting(items: Sequence[_Item], progress: Progress | None) -> Iterator[_Item]:
    for done, item in enumerate(items, 1):
        yield item
        if progress:
            progress(done / len(items))
