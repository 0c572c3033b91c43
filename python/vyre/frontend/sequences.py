"""What loops run over."""

from dataclasses import replace
from functools import reduce

from ..scalars import i64, u32
from . import memory
from .arithmetic import binary, minus
from .context import Context
from .numbers import as_int, bounds_of, clamp, compare, hull, make_int, select, trap_if
from .values import Bitset, Buffer, Number, Queue, Refusal, Scalar, Sequence, describe

MAX_CHOICES = 256


def pick(t: Context, choices: tuple[object, ...], index: object) -> object:
    """An element of a tuple."""
    number = as_int(t.b, index, "an index")
    if isinstance(number, int):
        if not -len(choices) <= number < len(choices):
            raise Refusal(f"{describe(choices)} has no element {number}")
        return t.adopt(choices[number])
    if not 0 < len(choices) <= MAX_CHOICES:
        raise Refusal(f"a tuple whose index is no constant must have 1 to {MAX_CHOICES} "
                      "elements; pass an array")
    low, high = bounds_of(number)
    if low < 0 or high >= len(choices):
        trap_if(t.b, compare(t.b, "ge", memory.to_word(t, number), len(choices)),
                "an index is outside its tuple")

    def search(begin: int, end: int) -> object:
        middle = (begin + end) // 2
        if middle == begin:
            return t.adopt(choices[begin])
        return t.choose(compare(t.b, "lt", number, middle), lambda: search(begin, middle),
                        lambda: search(middle, end))

    return search(0, len(choices))


def as_sequence(t: Context, value: object) -> Sequence:
    if isinstance(value, Sequence):
        return value
    if isinstance(value, range):
        return make_range(t, value.start, value.stop, value.step)
    if isinstance(value, tuple):
        choices = value
        return Sequence(0, len(value), lambda index: pick(t, choices, index))
    if isinstance(value, Queue):
        queue = value
        return Sequence(0, memory.size_of(t, queue), lambda slot: memory.load(t, queue.slots, slot),
                        queues=(queue,), find_end=lambda: memory.size_of(t, queue))
    if isinstance(value, Bitset):
        bits = binary(t.b, "*", memory.length_of(t, memory.as_array(t, value.words, "read")), 32)
        return Sequence(0, clamp(t.b, bits, 0, u32.max), lambda member: member, mask=value)
    if isinstance(value, Buffer) or hasattr(value, "__len__"):
        array = memory.as_array(t, value, "read")
        return Sequence(0, memory.length_of(t, array), lambda index: memory.load(t, array, index))
    raise Refusal(f"a loop cannot run over {describe(value)}")


def count_of(t: Context, items: Sequence) -> Number:
    if items.mask:
        raise Refusal("the members of a bitset have no positions; count them in a loop")
    if items.begin == 0:
        return clamp(t.b, items.end, 0, i64.max)
    return clamp(t.b, binary(t.b, "-", items.end, items.begin), 0, i64.max)


def from_zero(t: Context, items: Sequence) -> Sequence:
    """The same, with counters that start at 0."""
    def at(position: Number) -> object:
        counter = binary(t.b, "+", items.begin, position)
        return items.at(make_int(t.b, counter, counter_bounds(items)))

    return replace(items, begin=0, end=count_of(t, items), is_row=False,
                   at=items.at if items.begin == 0 else at)


def counter_bounds(items: Sequence) -> tuple[int, int]:
    low = bounds_of(items.begin)[0]
    return low, max(low, bounds_of(items.end)[1] - 1)


def make_range(t: Context, *arguments: object) -> Sequence:
    if not 1 <= len(arguments) <= 3:
        raise Refusal(f"a range takes 1 to 3 arguments, not {len(arguments)}")
    given = [as_int(t.b, each, "the bound of a range") for each in arguments]
    start, stop, step = (0, given[0], 1) if len(given) == 1 else (*given, 1)[:3]
    if step == 1:
        return Sequence(start, stop, lambda counter: counter)
    if step == 0:
        raise Refusal("the step of a range must not be zero")
    span, stride = binary(t.b, "-", stop, start), step
    if isinstance(step, Scalar):
        falls = compare(t.b, "lt", step, 0)
        span = make_int(t.b, select(t.b, falls, minus(t.b, span), span, i64), (i64.min, i64.max))
        stride = binary(t.b, "max", step, minus(t.b, step))
        trap_if(t.b, compare(t.b, "eq", step, 0), "the step of a range is zero")
    elif step < 0:
        span, stride = minus(t.b, span), -step
    count = binary(t.b, "+", binary(t.b, "//", binary(t.b, "-", span, 1), stride), 1)
    bounds = hull(bounds_of(start), bounds_of(stop))
    return Sequence(0, count, lambda position: make_int(
        t.b, binary(t.b, "+", start, binary(t.b, "*", position, step)), bounds))


def make_forall(t: Context, *items: object) -> Sequence:
    is_range = len(items) != 1 or isinstance(items[0], (Scalar, int, float))
    found = make_range(t, *items) if is_range else as_sequence(t, items[0])
    return replace(found, is_parallel=True, is_row=False)


def make_row(t: Context, offsets: object, item: object) -> Sequence:
    last = as_int(t.b, item, "an index")
    if isinstance(offsets, Buffer):
        bounds = [memory.load(t, offsets, each) for each in (last, binary(t.b, "+", last, 1))]
        begin, end = (memory.to_word(t, each, "an offset") for each in bounds)
    else:
        first = as_int(t.b, offsets, "the start of a row")
        is_outside = binary(t.b, "|", bounds_of(first)[0] < 0 and compare(t.b, "lt", first, 0),
                            bounds_of(last)[1] > u32.max and compare(t.b, "gt", last, u32.max))
        trap_if(t.b, is_outside, f"a row must lie between 0 and {u32.max}")
        begin, end = (memory.to_word(t, clamp(t.b, each, 0, u32.max)) for each in (first, last))
    return Sequence(as_int(t.b, begin, ""), as_int(t.b, end, ""), lambda counter: counter,
                    is_row=True)


def make_enumerate(t: Context, iterable: object, start: object = 0) -> Sequence:
    items, first = from_zero(t, as_sequence(t, iterable)), as_int(t.b, start, "a start")
    return replace(items, at=lambda position: (
        position if first == 0 else binary(t.b, "+", position, first), items.at(position)))


def make_zip(t: Context, *iterables: object) -> Sequence:
    parts = [from_zero(t, as_sequence(t, each)) for each in iterables]

    def least(ends: list[Number]) -> Number:
        return reduce(lambda x, y: binary(t.b, "min", x, y), ends or [0])

    def find_end() -> Number:
        return least([part.find_end() if part.find_end else part.end for part in parts])

    queues = tuple(queue for part in parts for queue in part.queues)
    return Sequence(0, least([part.end for part in parts]),
                    lambda position: tuple(part.at(position) for part in parts),
                    is_parallel=any(part.is_parallel for part in parts), queues=queues,
                    find_end=find_end if queues else None)


def make_reversed(t: Context, iterable: object) -> Sequence:
    items = from_zero(t, as_sequence(t, iterable))
    last = binary(t.b, "-", items.end, 1)
    return replace(items, find_end=None, at=lambda position: items.at(
        make_int(t.b, binary(t.b, "-", last, position), counter_bounds(items))))
