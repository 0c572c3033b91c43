"""Python's operators on numbers."""

import operator
from collections.abc import Callable
from typing import Any

from ..scalars import ScalarType, boolean, f64, i64, u64
from .emitter import Emitter
from .numbers import (ANY_INT, bounds_of, carrier_of, common_type, compare, convert,
                      declared_type, fit, holds, hull, is_bool, is_float, make_int, select,
                      trap_if)
from .values import Bounds, Number, Refusal, Scalar

_ON_CONSTANTS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "//": operator.floordiv, "%": operator.mod, "**": operator.pow, "<<": operator.lshift,
    ">>": operator.rshift, "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "min": min, "max": max}
# For unsigned and for signed integers.
_INTEGER_OPS = {
    "+": ("addi", "addi"), "-": ("subi", "subi"), "*": ("muli", "muli"),
    "//": ("divui", "floordivsi"), "%": ("remui", "remsi"), "<<": ("shli", "shli"),
    ">>": ("shrui", "shrsi"), "&": ("andi", "andi"), "|": ("ori", "ori"), "^": ("xori", "xori"),
    "min": ("minui", "minsi"), "max": ("maxui", "maxsi")}
_FLOAT_OPS = {"+": "arith.addf", "-": "arith.subf", "*": "arith.mulf", "/": "arith.divf",
              "**": "math.powf", "min": "arith.minimumf", "max": "arith.maximumf"}


def apply(b: Emitter, op: str, type: ScalarType, *operands: Number, flags: str = "") -> Scalar:
    """An op whose operands and result are all of `type`."""
    names = ", ".join(convert(b, each, type).ssa for each in operands)
    return Scalar(b.value(f"{op} {names}{flags} : {type.mlir}"), type)


def _fold(op: str, x: int | float, y: int | float) -> Number:
    if op in ("**", "<<") and isinstance(x, int) and isinstance(y, int) and y > 4096:
        raise Refusal(f"{x} {op} {y} does not fit 64 bits")
    try:
        result = _ON_CONSTANTS[op](x, y)
    except (ArithmeticError, TypeError, ValueError) as error:
        raise Refusal(str(error)) from None
    if not isinstance(result, (int, float)):
        raise Refusal(f"{x} {op} {y} is no real number")
    return result


def _bound(op: str, x: Bounds, y: Bounds) -> Bounds:
    """Of the exact result."""
    is_shift = op in ("<<", ">>") and 0 <= y[0] and y[1] < 64
    if op in ("+", "-", "*", "min", "max") or is_shift or op == "//" and y[0] > 0:
        corners = [_ON_CONSTANTS[op](first, second) for first in x for second in y]
        return min(corners), max(corners)
    if op == ">>" or op == "//" and y[0] == 0:
        return hull(x, (0, 0))
    if op == "%":
        return min(y[0] + 1, 0), max(y[1] - 1, 0)
    if op == "&" and max(x[0], y[0]) >= 0:
        return 0, min(high for low, high in (x, y) if low >= 0)
    if op in ("|", "^") and min(x[0], y[0]) >= 0:
        return 0, (1 << max(x[1], y[1]).bit_length()) - 1
    return ANY_INT


def _take_sign_of(b: Emitter, divisor: Number, rest: Scalar) -> tuple[Number, Scalar]:
    """Whether C's remainder differs from Python's, and the latter."""
    signs = compare(b, "ne", compare(b, "lt", rest, 0), compare(b, "lt", divisor, 0))
    differs = binary(b, "&", compare(b, "ne", rest, 0), signs)
    moved = apply(b, "arith.addf" if rest.type.is_float else "arith.addi", rest.type, rest, divisor)
    return differs, select(b, differs, moved, rest, rest.type)


def _without_signed_op(b: Emitter, op: str, x: Number, y: Number,
                       type: ScalarType) -> Scalar | None:
    """The runtime computes the sizes of scratch arrays, and has only unsigned ops for that."""
    if b.is_in_item:
        return None
    if op in ("min", "max"):
        return select(b, compare(b, "lt" if op == "min" else "gt", x, y), x, y, type)
    if op not in ("//", ">>") or bounds_of(y)[0] < 0:
        return None
    # Rounding down commutes with flipping all bits.
    flip = select(b, compare(b, "lt", x, 0), -1, 0, type)
    unsigned = apply(b, f"arith.{_INTEGER_OPS[op][0]}", type,
                     apply(b, "arith.xori", type, x, flip), y)
    return apply(b, "arith.xori", type, unsigned, flip)


def _on_integers(b: Emitter, op: str, x: Number, y: Number, type: ScalarType) -> Scalar:
    if op == "**":
        trap_if(b, bounds_of(y)[0] < 0 and compare(b, "lt", y, 0),
                "an integer has a negative power; make it a float")
        return convert(b, apply(b, "math.ipowi", i64, x, y), type)
    if op in ("<<", ">>") and bounds_of(y)[0] < 0:
        trap_if(b, compare(b, "lt", y, 0), "negative shift count")
    is_signed = type.is_signed and min(bounds_of(x)[0], bounds_of(y)[0]) < 0
    if is_signed and (result := _without_signed_op(b, op, x, y, type)):
        return result
    result = apply(b, f"arith.{_INTEGER_OPS[op][is_signed]}", type, x, y)
    return _take_sign_of(b, y, result)[1] if op == "%" and is_signed else result


def _on_ints(b: Emitter, op: str, x: Number, y: Number) -> Number:
    left, right = bounds_of(x), bounds_of(y)
    bounds = _bound(op, left, right)
    if not holds(i64, bounds):
        bounds = ANY_INT
    return make_int(b, _on_integers(b, op, x, y, carrier_of(hull(left, right, bounds))), bounds)


def _divide_floats(b: Emitter, op: str, x: Number, y: Number, type: ScalarType) -> Scalar:
    """`//` and `%`, by the steps that Python takes."""
    y = convert(b, y, type)
    rest = apply(b, "arith.remf", type, x, y)
    differs, modulus = _take_sign_of(b, y, rest)
    if op == "%":
        return apply(b, "math.copysign", type, modulus, y)
    whole = apply(b, "arith.divf", type, apply(b, "arith.subf", type, x, rest), y)
    rounded = apply(b, "math.roundeven", type, apply(b, "arith.subf", type, whole, differs))
    return select(b, compare(b, "eq", y, 0), apply(b, "arith.divf", type, x, y), rounded, type)


def binary(b: Emitter, op: str, x: Number, y: Number, reorders: bool = False) -> Number:
    """With `reorders`, a sum of floats may be regrouped."""
    if not isinstance(x, Scalar) and not isinstance(y, Scalar):
        return _fold(op, x, y)
    if is_bool(x) and is_bool(y) and op in ("&", "|", "^", "min", "max"):
        return apply(b, f"arith.{_INTEGER_OPS[{'min': '&', 'max': '|'}.get(op, op)][0]}",
                     boolean, x, y)
    is_real = op == "/" or op == "**" and isinstance(y, int) and y < 0
    type = f64 if is_real and not is_float(x) and not is_float(y) else common_type(x, y)
    if type is None:
        return _on_ints(b, op, x, y)
    if not type.is_float:
        if type == u64 and op in ("//", "%", ">>", "min", "max"):
            x, y = (fit(b, each, u64, f"an operand of {op}") for each in (x, y))
        return _on_integers(b, op, x, y, type)
    if op in ("//", "%"):
        return _divide_floats(b, op, x, y, type)
    if op not in _FLOAT_OPS:
        raise Refusal(f"{op} needs integers, but one operand is a float")
    if op == "**" and y == 2:
        # A square is rounded once, which a device's pow does not promise.
        op, y = "*", x
    return apply(b, _FLOAT_OPS[op], type, x, y, flags=" fastmath<reassoc>" if reorders else "")


def minus(b: Emitter, x: Number) -> Number:
    if not isinstance(x, Scalar):
        return -x
    return apply(b, "arith.negf", x.type, x) if x.type.is_float else binary(b, "-", 0, x)


def invert(b: Emitter, x: Number) -> Number:
    if is_bool(x):
        raise Refusal("~ means different things for Python's bools and NumPy's; write 'not'")
    if is_float(x):
        raise Refusal("~ needs an integer, but its operand is a float")
    if type := declared_type(x):
        return apply(b, "arith.xori", type, x, -1)
    return binary(b, "-", -1, x)


def absolute(b: Emitter, x: Number) -> Number:
    if not isinstance(x, Scalar):
        return abs(x)
    if x.type.is_float:
        return apply(b, "math.absf", x.type, x)
    if x.bounds:
        return binary(b, "max", x, minus(b, x))
    return apply(b, "math.absi", x.type, x) if x.type.is_signed else x
