"""What a program may call.

The front end knows these by identity, and never runs them. Their bodies give the same meaning
in plain Python, one item after another, so that a debugger can step through `Program.function`.
"""

import heapq
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .scalars import find_type

NOT_WAITING = UNREACHED = 2**32 - 1


def forall(*items: Any) -> Iterable[Any]:
    """Items that run in parallel: the numbers of `range(*items)`, or what one iterable holds."""
    if len(items) == 1 and isinstance(items[0], Iterable):
        return items[0]
    return range(*items)


def row(offsets: Any, item: Any) -> range:
    """The numbers from `offsets[item]` up to `offsets[item + 1]`, in any order.

    With a number in place of `offsets`, those of `range(offsets, item)`.
    """
    if hasattr(offsets, "__len__"):
        return range(offsets[item], offsets[int(item) + 1])
    return range(offsets, item)


def scratch(element: Any, length: int) -> Any:
    """An array of zeros that lasts for one launch."""
    import numpy

    known = find_type(element)
    return numpy.zeros(length, known.numpy_name if known else element)


class Queue:
    """`Queue(type, capacity)` is empty, and lasts for one launch.

    `Queue(slots, count)` keeps its values and their number in two arrays of yours.
    """

    def __init__(self, element: Any, capacity: Any) -> None:
        is_new = find_type(element) is not None
        self._slots = scratch(element, capacity) if is_new else element
        self._count = [0] if is_new else capacity

    def __len__(self) -> int:
        return int(self._count[0])

    def __getitem__(self, slot: int) -> Any:
        return self._slots[:len(self)][slot]

    def __iter__(self) -> Iterator[Any]:
        slot = 0
        while slot < len(self):
            yield self[slot]
            slot += 1

    def push(self, value: Any) -> None:
        self._slots[len(self)] = value
        self._count[0] += 1

    def pop(self) -> Any:
        """Removes the last value. No item may do this."""
        last = self[-1]
        self._count[0] -= 1
        return last

    def clear(self) -> None:
        self._count[0] = 0


class Bitset:
    """`Bitset(size)` is an empty set of numbers below `size`, and lasts for one launch.

    `Bitset(words)` keeps its bits in an array of yours, of `u32`.
    """

    def __init__(self, size: Any) -> None:
        self._words = size if hasattr(size, "__len__") else [0] * ((int(size) + 31) // 32)

    def __contains__(self, member: int) -> bool:
        return bool(int(self._words[member // 32]) >> int(member) % 32 & 1)

    def __iter__(self) -> Iterator[int]:
        return (member for member in range(32 * len(self._words)) if member in self)

    def add(self, member: int) -> None:
        """Other items may see the member only after the loop."""
        self._words[member // 32] |= 1 << int(member) % 32

    def insert(self, member: int) -> bool:
        """Adds a member at once. Of all who insert a new one, exactly one gets True."""
        is_new = member not in self
        self.add(member)
        return is_new

    def discard(self, member: int) -> None:
        self._words[member // 32] &= 0xFFFFFFFF ^ 1 << int(member) % 32

    def clear(self) -> None:
        self._words[:] = [0] * len(self._words)


class Buckets:
    """A worklist of items below `count`. A loop over it gets each with its priority.

    All items of the lowest priority run in parallel. `first` is the one item that waits at the
    start, with priority 0, or a function from an item to its priority or `NOT_WAITING`.
    """

    def __init__(self, count: int, first: int | Callable[[int], Any]) -> None:
        self._count, self._first = count, first
        self._present = 0
        self._waiting: dict[int, int] = {}
        self._heap: list[tuple[int, int]] = []

    def __iter__(self) -> Iterator[tuple[int, int]]:
        self._present = 0
        if not callable(self._first):
            self.put(self._first, 0)
        else:
            for item in range(self._count):
                if (priority := self._first(item)) < NOT_WAITING:
                    self.put(item, priority)
        while self._heap:
            self._present, item = heapq.heappop(self._heap)
            if self._waiting.get(item) == self._present:
                yield item, self._waiting.pop(item)

    def put(self, item: int, priority: Any) -> None:
        """Makes an item wait. One that does so already keeps the lower priority."""
        rank = int(max(min(priority, NOT_WAITING - 1), self._present))
        if rank < self._waiting.get(int(item), NOT_WAITING):
            self._waiting[int(item)] = rank
            heapq.heappush(self._heap, (rank, int(item)))


def _make_update(name: str, combine: Callable[[Any, Any], Any]) -> Callable[[Any, int, Any], Any]:
    def update(array: Any, index: int, value: Any) -> Any:
        old = array[index]
        array[index] = combine(old, value)
        return old if name.startswith("atomic") else None

    update.__name__ = update.__qualname__ = name
    update.__doc__ = "Combines `value` into `array[index]`" + (
        " at once, and gives the old element." if name.startswith("atomic")
        else ", at the latest when the parallel loop ends.")
    return update


reduce_add = _make_update("reduce_add", operator.add)
reduce_min = _make_update("reduce_min", min)
reduce_max = _make_update("reduce_max", max)
reduce_and = _make_update("reduce_and", operator.and_)
reduce_or = _make_update("reduce_or", operator.or_)
reduce_xor = _make_update("reduce_xor", operator.xor)
atomic_add = _make_update("atomic_add", operator.add)
atomic_min = _make_update("atomic_min", min)
atomic_max = _make_update("atomic_max", max)
atomic_and = _make_update("atomic_and", operator.and_)
atomic_or = _make_update("atomic_or", operator.or_)
atomic_xor = _make_update("atomic_xor", operator.xor)
atomic_exchange = _make_update("atomic_exchange", lambda old, new: new)


def atomic_cas(array: Any, index: int, expected: Any, value: Any) -> Any:
    """Replaces `array[index]` if it is as expected, and gives the old element."""
    old = array[index]
    if old == expected:
        array[index] = value
    return old


def atomic_load(array: Any, index: int) -> Any:
    """Reads an element that other items update atomically."""
    return array[index]


def atomic_store(array: Any, index: int, value: Any) -> None:
    """Writes an element that other items access atomically."""
    array[index] = value
