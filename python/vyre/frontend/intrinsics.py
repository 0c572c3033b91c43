"""The functions and methods that the translator knows."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from .. import language
from ..scalars import ScalarType, boolean, f64, find_type, i64
from . import folds, memory, parallel, sequences
from .arithmetic import absolute, apply, binary
from .context import Context
from .numbers import ANY_INT, as_int, as_integer, common_type, convert, is_float, make_int
from .values import (Bitset, Buckets, Buffer, Intrinsic, Number, Queue, Refusal, Scalar, Sequence,
                     as_number, describe)

Handler = Callable[..., object]

# From the names in `math` and NumPy to those of MLIR.
_MATHS = {
    **{name: name for name in
       "acos acosh asin asinh atan atan2 atanh cbrt copysign cos cosh erf erfc exp exp2 expm1 "
       "log log10 log1p log2 sin sinh sqrt tan tanh floor ceil trunc".split()},
    **{f"arc{name}": f"a{name}" for name in "cos cosh sin sinh tan tan2 tanh".split()},
    "fabs": "absf", "pow": "powf", "rint": "roundeven"}
_TESTS = ("isfinite", "isinf", "isnan")


def _length(t: Context, value: Any) -> object:
    if isinstance(value, Buffer):
        return memory.length_of(t, value)
    if isinstance(value, Queue):
        return memory.size_of(t, value)
    if isinstance(value, (Sequence, Bitset)):
        return sequences.count_of(t, sequences.as_sequence(t, value))
    if not hasattr(value, "__len__"):
        raise Refusal(f"{describe(value)} has no length")
    return len(value) if isinstance(value, tuple) else t.captures.read(len, value)


def _to_int(t: Context, rounding: str, value: object) -> Number:
    number = as_number(value)
    if not is_float(number):
        return as_int(t.b, number, "the argument")
    if not isinstance(number, Scalar):
        if not math.isfinite(number):
            raise Refusal(f"{number} is no integer")
        return int(round(number) if rounding == "roundeven" else getattr(math, rounding)(number))
    if rounding != "trunc":
        number = apply(t.b, f"math.{rounding}", number.type, number)
    return make_int(t.b, convert(t.b, number, i64), ANY_INT)


def _to_float(t: Context, value: object) -> Number:
    if isinstance(value, str):
        try:
            return float(value)
        except ValueError as error:
            raise Refusal(str(error)) from None
    number = as_number(value)
    return convert(t.b, number, f64) if isinstance(number, Scalar) else float(number)


def _convert(t: Context, type: ScalarType, value: object) -> Scalar:
    return convert(t.b, as_number(value), type)


def _maths(t: Context, name: str, function: Any, *values: object) -> object:
    """Those of `math` compute in f64, and NumPy's in the type of their argument."""
    numbers = [as_number(each) for each in values]
    is_plain = getattr(math, name, None) is function
    if is_plain and not any(isinstance(each, Scalar) for each in numbers):
        try:
            return function(*numbers)
        except (ValueError, TypeError) as error:
            raise Refusal(f"math.{name}: {error}") from None
    op = _MATHS.get(name, name)
    if name == "log" and is_plain and len(numbers) == 2:
        value, base = (as_number(_maths(t, name, function, each)) for each in numbers)
        return binary(t.b, "/", value, base)
    if len(numbers) != (wanted := 2 if op in ("atan2", "copysign", "powf") else 1):
        raise Refusal(f"{name} takes {wanted} arguments, not {len(numbers)}")
    type = common_type(numbers[0], numbers[-1]) if any(map(is_float, numbers)) else None
    result = apply(t.b, f"math.{op}", f64 if is_plain or not type else type, *numbers)
    return Scalar(result.ssa, boolean) if name in _TESTS else result


def _on_constants(t: Context, function: Any, *values: object) -> object:
    """A function without effects, which Python can call now."""
    if not all(isinstance(each, (int, float)) or find_type(each) for each in values):
        raise Refusal(f"a program can call '{function.__name__}' only on constants")
    try:
        return function(*(each.numpy_name if isinstance(each, ScalarType) else each
                          for each in values))
    except (ValueError, TypeError) as error:
        raise Refusal(f"{function.__name__}: {error}") from None


def _operate(t: Context, op: str, x: object, y: object) -> Number:
    return binary(t.b, op, as_number(x), as_number(y))


def _count_bits(t: Context, method: str, value: object) -> Number:
    number = as_integer(value, "the argument")
    wide = convert(t.b, absolute(t.b, number if not isinstance(number, Scalar)
                                 or not number.type.is_signed else as_int(t.b, number, "")), i64)
    if method == "bit_count":
        return make_int(t.b, apply(t.b, "math.ctpop", i64, wide), (0, 64))
    return binary(t.b, "-", 64, make_int(t.b, apply(t.b, "math.ctlz", i64, wide), (0, 64)))


def _with(handler: Handler, *first: object) -> Handler:
    """Binds the arguments that follow the context."""
    return lambda t, *rest, **keywords: handler(t, *first, *rest, **keywords)


_UPDATES = {"add": "+", "min": "min", "max": "max", "and": "&", "or": "|", "xor": "^"}
_FUNCTIONS: dict[object, Handler] = {
    len: _length,
    range: sequences.make_range,
    enumerate: sequences.make_enumerate,
    zip: sequences.make_zip,
    reversed: sequences.make_reversed,
    sum: folds.total,
    min: _with(folds.extreme, "min"),
    max: _with(folds.extreme, "max"),
    any: _with(folds.find, True),
    all: _with(folds.find, False),
    abs: lambda t, x: absolute(t.b, as_number(x)),
    pow: _with(_operate, "**"),
    divmod: lambda t, x, y: (_operate(t, "//", x, y), _operate(t, "%", x, y)),
    bool: memory.truth_of,
    float: _to_float,
    int: _with(_to_int, "trunc"),
    round: _with(_to_int, "roundeven"),
    **{getattr(math, name): _with(_to_int, name) for name in ("floor", "ceil", "trunc")},
    language.forall: sequences.make_forall,
    language.row: sequences.make_row,
    language.scratch: memory.make_scratch,
    language.Queue: memory.make_queue,
    language.Bitset: memory.make_bitset,
    language.Buckets: parallel.make_buckets,
    **{getattr(language, f"reduce_{name}"): _with(memory.reduce, op)
       for name, op in _UPDATES.items()},
    **{getattr(language, f"atomic_{name}"): _with(memory.atomic, op)
       for name, op in {**_UPDATES, "exchange": "exchange"}.items()},
    language.atomic_cas: memory.atomic_cas,
    language.atomic_load: memory.atomic_load,
    language.atomic_store: memory.atomic_store,
}
_NUMPY_FUNCTIONS = {"absolute": _FUNCTIONS[abs], "minimum": _with(_operate, "min"),
                    "maximum": _with(_operate, "max"), "power": _FUNCTIONS[pow]}
_METHODS: dict[type, dict[str, Handler]] = {
    Buffer: {"fill": parallel.fill},
    Queue: {"push": memory.push, "pop": memory.pop, "clear": memory.clear_queue},
    Bitset: {"add": memory.add_bit, "insert": memory.insert_bit, "discard": memory.discard_bit,
             "clear": lambda t, bits: parallel.fill(t, bits.words, 0)},
    Buckets: {"put": parallel.put},
    **{kind: {name: _with(_count_bits, name) for name in ("bit_count", "bit_length")}
       for kind in (Scalar, int)},
}


def find_function(t: Context, callee: object) -> Intrinsic | None:
    name = str(getattr(callee, "__name__", callee))
    handler = next((each for known, each in _FUNCTIONS.items() if known is callee), None)
    is_numpy = type(callee).__name__ == "ufunc"
    if not handler and (scalar := find_type(callee)):
        handler = _with(_convert, scalar)
    if not handler and (is_numpy or getattr(math, name, None) is callee):
        is_maths = name in _MATHS or name in _TESTS
        handler = _with(_maths, name, callee) if is_maths else _NUMPY_FUNCTIONS.get(name)
    if not handler and (getattr(math, name, None) is callee or name in ("iinfo", "finfo")
                        and getattr(callee, "__module__", "").startswith("numpy")):
        handler = _with(_on_constants, callee)
    return Intrinsic(name, partial(handler, t)) if handler else None


def find_attribute(t: Context, owner: object, name: str) -> object:
    """Of a value that exists only at run time."""
    if isinstance(owner, Buffer) and name in ("size", "shape", "dtype"):
        if name == "dtype":
            return owner.element
        return memory.length_of(t, owner) if name == "size" else (memory.length_of(t, owner),)
    methods = _METHODS.get(type(owner), {})
    if name not in methods:
        known = f", but {', '.join(map(repr, methods))}" if methods else ""
        raise Refusal(f"{describe(owner)} has no '{name}' in a program{known}")
    return Intrinsic(name, partial(methods[name], t, owner))
