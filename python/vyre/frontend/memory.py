"""Arrays, queues and bitsets."""

from dataclasses import replace

from ..scalars import ScalarType, boolean, find_type, i64, u32, u64
from .arithmetic import apply, binary
from .context import Context
from .numbers import (as_int, as_integer, assignable, bounds_of, clamp, compare, convert, fit,
                      holds, make_int, select, trap_if, truth)
from .sizes import before_launch
from .values import Bitset, Buffer, Number, Queue, Refusal, Scalar, describe

_COMBINERS = {"+": "add", "&": "and", "|": "or", "^": "xor"}


def _name(t: Context, array: Buffer) -> str:
    name = t.b.name_of(array.ssa)
    return f"'{name}'" if name else "the array"


def as_array(t: Context, value: object, access: str = "") -> Buffer:
    if not isinstance(value, Buffer):
        hint = "; pass it as an argument" if hasattr(value, "__len__") else ""
        raise Refusal(f"expected an array of the program's, found {describe(value)}{hint}")
    if access and value.access not in (access, "read_write"):
        verb, name = ("written", "In") if value.access == "read" else ("read", "Out")
        raise Refusal(f"{_name(t, value)} is vyre.{name}, and cannot be {verb}; "
                      "annotate it as vyre.InOut")
    return value


def length_of(t: Context, array: Buffer) -> Scalar:
    return Scalar(t.b.value(f"vyre.length {array.ssa} : {array.mlir}"), u32, (0, u32.max))


def to_word(t: Context, value: object, role: str = "an index") -> Scalar:
    """What 32 unsigned bits cannot hold becomes a number that is out of all bounds."""
    number = as_integer(value, role)
    if isinstance(number, Scalar) and number.type.bits == 64 and not holds(u32, bounds_of(number)):
        number = apply(t.b, "arith.minui", u64, number, u32.max)
    elif isinstance(number, int) and not holds(u32, bounds_of(number)):
        raise Refusal(f"expected {role} from 0 to {u32.max}, found {number}")
    return convert(t.b, number, u32)


def _note_access(t: Context, array: Buffer, index: str, is_atomic: bool) -> None:
    if not t.item:
        return
    t.item.sharing.origins[array.ssa] = array.origins
    t.item.sharing.places.append((t.position, index))
    if is_atomic:
        t.item.sharing.atomic.append(array)


def _element(t: Context, array: Buffer, index: object, is_atomic: bool = True) -> str:
    if isinstance(index, tuple):
        raise Refusal("an array has one dimension here; write a[row * width + column]")
    if isinstance(index, Scalar) and index.type == boolean:
        raise Refusal("NumPy takes a bool as a mask, and not as an index; write int(x)")
    if isinstance(index, int) and index < 0:
        index = binary(t.b, "+", length_of(t, array), index)
    word = to_word(t, index).ssa
    _note_access(t, array, word, is_atomic)
    return f"{array.ssa}[{word}]"


def _loaded(t: Context, array: Buffer, text: str) -> Scalar:
    return convert(t.b, Scalar(t.b.value(f"{text} : {array.mlir}"), array.stored), array.element)


def _to_store(t: Context, array: Buffer, value: object, may_wrap: bool = True) -> str:
    element = (assignable if may_wrap else fit)(t.b, value, array.element, _name(t, array))
    return convert(t.b, element, array.stored).ssa


def load(t: Context, array: object, index: object) -> Scalar:
    array = as_array(t, array, "read")
    return _loaded(t, array, f"vyre.load {_element(t, array, index, is_atomic=False)}")


def store(t: Context, array: object, index: object, value: object) -> None:
    array = as_array(t, array, "write")
    t.b.emit(f"vyre.store {_to_store(t, array, value)}, "
             f"{_element(t, array, index, is_atomic=False)} : {array.mlir}")


def _combination(t: Context, op: str, array: Buffer, value: object) -> str:
    type = array.element
    if op in ("min", "max"):
        kind = op + ("f" if type.is_float else "s" if type.is_signed else "u")
        return f"{kind} {_to_store(t, array, value, may_wrap=False)}"
    if type.is_float and op in ("&", "|", "^") or type == boolean and op == "+":
        raise Refusal(f"{_name(t, array)} is of {type}, which {op} cannot update")
    return f"{_COMBINERS.get(op, op)} {_to_store(t, array, value)}"


def reduce(t: Context, op: str, array: object, index: object, value: object) -> None:
    array = as_array(t, array, "read_write")
    t.b.emit(f"vyre.reduce {_combination(t, op, array, value)} into "
             f"{_element(t, array, index)} : {array.mlir}")


def atomic(t: Context, op: str, array: object, index: object, value: object) -> Scalar:
    array = as_array(t, array, "read_write")
    return _loaded(t, array, f"vyre.atomic.rmw {_combination(t, op, array, value)}, "
                             f"{_element(t, array, index)} relaxed device")


def atomic_cas(t: Context, array: object, index: object, expected: object, value: object) -> Scalar:
    array = as_array(t, array, "read_write")
    operands = f"{_to_store(t, array, expected, may_wrap=False)}, {_to_store(t, array, value)}"
    return _loaded(t, array,
                   f"vyre.atomic.cas {operands}, {_element(t, array, index)} relaxed device")


def atomic_load(t: Context, array: object, index: object) -> Scalar:
    array = as_array(t, array, "read")
    return _loaded(t, array, f"vyre.atomic.load {_element(t, array, index)} relaxed device")


def atomic_store(t: Context, array: object, index: object, value: object) -> None:
    array = as_array(t, array, "write")
    t.b.emit(f"vyre.atomic.store {_to_store(t, array, value)}, {_element(t, array, index)} "
             f"relaxed device : {array.mlir}")


def slice_of(t: Context, array: Buffer, part: slice) -> Buffer:
    if part.step not in (None, 1):
        raise Refusal("a slice must be contiguous; loop over a range with that step")

    def place(given: object, default: int) -> Number:
        number = default if given is None else as_int(t.b, given, "the bound of a slice")
        if bounds_of(number)[0] < 0:
            from_end = binary(t.b, "+", length_of(t, array), number)
            number = select(t.b, compare(t.b, "lt", number, 0), from_end, number, i64)
        return clamp(t.b, number, 0, u32.max)

    begin, end = place(part.start, 0), place(part.stop, u32.max)
    length = clamp(t.b, binary(t.b, "-", end, begin), 0, u32.max)
    text = f"vyre.slice {array.ssa}[{to_word(t, begin).ssa}, {to_word(t, length).ssa}]"
    return replace(array, ssa=t.b.value(f"{text} : {array.mlir} -> {array.mlir}"),
                   is_made_by_item=t.item is not None)


def allocate(t: Context, element: ScalarType, length: object, is_zeroed: bool = True) -> Buffer:
    if t.item:
        raise Refusal("an item cannot make an array, a queue or a bitset; make one before the "
                      "parallel loop, and give each item a slice")
    number = as_integer(length, "a length")
    if bounds_of(number)[0] < 0:
        # The runtime makes it before the launch, even if this line is never reached.
        trap_if(t.b, compare(t.b, "lt", number, 0), "a size is negative")
        number = clamp(t.b, number, 0, i64.max)
    size = before_launch(t, convert(t.b, number, u32 if holds(u32, bounds_of(number)) else i64))
    t.scratch_count += 1
    ssa = t.b.fresh()
    array = Buffer(ssa, element, "read_write", t.scratch_count, origins=frozenset([ssa]))
    # That placeholder becomes the name of the variable.
    t.b.emit(f'vyre.scratch "@{array.ssa[1:]}" {size.ssa}{"" if is_zeroed else " uninitialized"}'
             f" : {size.type.mlir} -> {array.mlir}", results=[array.ssa])
    return array


def _as_type(spelling: object) -> ScalarType:
    if type := find_type(spelling):
        return type
    raise Refusal(f"expected a type such as vyre.u32, found {describe(spelling)}")


def _as_words(t: Context, value: object, role: str) -> Buffer:
    if (array := as_array(t, value)).element.mlir != "i32":
        raise Refusal(f"expected an array of u32 as {role}, found {describe(array)}")
    return replace(array, element=u32)


def make_scratch(t: Context, element: object, length: object) -> Buffer:
    return allocate(t, _as_type(element), length)


def make_queue(t: Context, element: object, capacity: object) -> Queue:
    if isinstance(element, Buffer):
        return Queue(element, _as_words(t, capacity, "a queue's count"))
    return Queue(allocate(t, _as_type(element), capacity, is_zeroed=False), allocate(t, u32, 1))


def _note_use(t: Context, queue: Queue, pushes: bool) -> None:
    if t.item:
        (t.item.pushed if pushes else t.item.measured).add(queue.counter.ssa)
        if t.item.pushed & t.item.measured:
            raise Refusal(
                f"the items of this loop push to {_name(t, queue.slots)}, so its length is not "
                "settled until the loop ends; push to a second queue, or loop over the slots "
                "in vyre.forall(begin, end)")


def size_of(t: Context, queue: Queue) -> Scalar:
    _note_use(t, queue, pushes=False)
    count, capacity = load(t, queue.counter, 0), length_of(t, queue.slots)
    trap_if(t.b, compare(t.b, "gt", count, capacity),
            f"more was pushed to {_name(t, queue.slots)} than its capacity")
    return make_int(t.b, binary(t.b, "min", count, capacity), (0, u32.max))


def load_slot(t: Context, queue: Queue, slot: object) -> Scalar:
    if isinstance(slot, int) and slot < 0:
        slot = binary(t.b, "+", size_of(t, queue), slot)
    elif not t.item:
        trap_if(t.b, compare(t.b, "ge", to_word(t, slot), size_of(t, queue)),
                f"an index is past the end of {_name(t, queue.slots)}")
    return load(t, queue.slots, slot)


def push(t: Context, queue: Queue, value: object) -> None:
    _note_use(t, queue, pushes=True)
    slots, counter = as_array(t, queue.slots, "write"), as_array(t, queue.counter, "read_write")
    t.b.emit(f"vyre.queue.push {_to_store(t, slots, value)} to {slots.ssa}, {counter.ssa} : "
             f"{slots.mlir}, {counter.mlir}")


def _set_size(t: Context, queue: Queue, size: Number) -> None:
    if t.item and not queue.counter.is_made_by_item:
        raise Refusal("items share this queue, so none may shorten it")
    store(t, queue.counter, 0, size)


def pop(t: Context, queue: Queue) -> Scalar:
    last = binary(t.b, "-", size_of(t, queue), 1)
    trap_if(t.b, compare(t.b, "lt", last, 0), f"pop from {_name(t, queue.slots)}, which is empty")
    _set_size(t, queue, clamp(t.b, last, 0, u32.max))
    return load(t, queue.slots, last)


def clear_queue(t: Context, queue: Queue) -> None:
    _set_size(t, queue, 0)


def make_bitset(t: Context, size: object) -> Bitset:
    if isinstance(size, Buffer):
        return Bitset(_as_words(t, size, "a bitset's words"))
    bits = as_int(t.b, size, "a size")
    return Bitset(allocate(t, u32, binary(t.b, ">>", binary(t.b, "+", bits, 31), 5)))


def _bit(t: Context, bits: Bitset, member: object, access: str) -> str:
    words = as_array(t, bits.words, access)
    t.sharing.origins[words.ssa] = words.origins
    return f"{words.ssa}[{to_word(t, member, 'a member').ssa}] : {words.mlir}"


def has_bit(t: Context, bits: Bitset, member: object) -> Scalar:
    return Scalar(t.b.value(f"vyre.bitset.test {_bit(t, bits, member, 'read')}"), boolean)


def insert_bit(t: Context, bits: Bitset, member: object) -> Scalar:
    return Scalar(t.b.value(f"vyre.bitset.insert {_bit(t, bits, member, 'read_write')}"), boolean)


def add_bit(t: Context, bits: Bitset, member: object) -> None:
    t.b.emit(f"vyre.bitset.set {_bit(t, bits, member, 'read_write')}")


def discard_bit(t: Context, bits: Bitset, member: object) -> None:
    word = to_word(t, member, "a member")
    bit = binary(t.b, "<<", 1, binary(t.b, "&", word, 31))
    atomic(t, "&", bits.words, binary(t.b, ">>", word, 5), binary(t.b, "^", bit, u32.max))


def truth_of(t: Context, value: object) -> Scalar | bool:
    if isinstance(value, Queue):
        value = size_of(t, value)
    if isinstance(value, (Scalar, int, float)):
        return truth(t.b, value)
    if value is None or isinstance(value, (tuple, str)):
        return bool(value)
    raise Refusal(f"{describe(value)} is neither true nor false")
