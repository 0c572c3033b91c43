"""The types of numbers, and conversions among them.

A constant takes the type of the other operand. An `int` that is no constant, such as a length or
a loop's counter, has exact results up to 64 bits: it is kept in 32 only while its bounds prove
that nothing is lost.
"""

from ..scalars import BY_NAME, ScalarType, boolean, f32, f64, i32, i64, u32, u64
from .emitter import Emitter, quote
from .values import Bounds, Number, Refusal, Scalar, as_number, describe

ANY_INT = (i64.min, i64.max)


def is_float(value: Number) -> bool:
    return value.type.is_float if isinstance(value, Scalar) else isinstance(value, float)


def is_bool(value: object) -> bool:
    return value.type == boolean if isinstance(value, Scalar) else isinstance(value, bool)


def declared_type(value: Number) -> ScalarType | None:
    """None for a constant, an `int` or a bool."""
    if isinstance(value, Scalar) and not value.bounds and value.type != boolean:
        return value.type
    return None


def bounds_of(value: Number) -> Bounds:
    if isinstance(value, Scalar):
        return value.bounds or (value.type.min, value.type.max)
    return int(value), int(value)


def hull(*all: Bounds) -> Bounds:
    return min(low for low, _ in all), max(high for _, high in all)


def holds(type: ScalarType, bounds: Bounds) -> bool:
    return type.min <= bounds[0] and bounds[1] <= type.max


def carrier_of(bounds: Bounds) -> ScalarType:
    return next((type for type in (u32, i32) if holds(type, bounds)), i64)


def promote(a: ScalarType, b: ScalarType) -> ScalarType:
    """As NumPy does, but that it gives a float for `u64` and a signed type."""
    if a == b:
        return a
    if a.is_float or b.is_float:
        bits = max(each.bits if each.is_float else min(2 * each.bits, 64) for each in (a, b))
        if bits == 16 and not (a.is_float and b.is_float):
            return a if a.is_float else b
        return f64 if bits == 64 else f32
    if a.is_signed == b.is_signed:
        return a if a.bits > b.bits else b
    if u64 in (a, b):
        raise Refusal(f"no integer holds both {a} and {b}; convert one, as by vyre.i64(x)")
    return BY_NAME[f"i{max(each.bits * (1 if each.is_signed else 2) for each in (a, b))}"]


def common_type(a: Number, b: Number) -> ScalarType | None:
    """The type in which two operands meet. None stands for `int`."""
    first, second = declared_type(a), declared_type(b)
    if first and second:
        return promote(first, second)
    known = first or second
    if is_float(a) or is_float(b):
        return known if known and known.is_float else f64
    if any(isinstance(each, int) and each > i64.max for each in (a, b)):
        known = promote(known or u64, u64)
    for each in (a, b):
        if isinstance(each, int) and not i64.min <= each <= u64.max:
            raise Refusal(f"{each} does not fit 64 bits")
    other = b if first else a
    if known == u64 or known and isinstance(other, int) and holds(known, bounds_of(other)):
        return known
    return None


def convert(b: Emitter, value: Number, type: ScalarType) -> Scalar:
    """Integers wrap, and floats saturate on the way to an integer."""
    if type == boolean:
        known = truth(b, value)
        return known if isinstance(known, Scalar) else Scalar(b.constant(known, type), type)
    if isinstance(value, float) and not type.is_float:
        value = Scalar(b.constant(value, f64), f64)
    if not isinstance(value, Scalar):
        return Scalar(b.constant(value, type), type)
    source = value.type
    if source.mlir == type.mlir:
        return Scalar(value.ssa, type)
    if source.is_float and type.is_float:
        if source.bits == type.bits:
            return convert(b, convert(b, value, f32), type)
        op = "extf" if source.bits < type.bits else "truncf"
    elif source.is_float:
        op = "fptosi" if type.is_signed else "fptoui"
    elif type.is_float:
        op = "sitofp" if source.is_signed else "uitofp"
    else:
        op = "trunci" if source.bits > type.bits else "extsi" if source.is_signed else "extui"
    return Scalar(b.value(f"arith.{op} {value.ssa} : {source.mlir} to {type.mlir}"), type)


def make_int(b: Emitter, value: Number, bounds: Bounds) -> Scalar:
    """An `int` from a value that is known to lie within `bounds`."""
    type = carrier_of(bounds)
    return Scalar(convert(b, value, type).ssa, type, bounds)


def as_integer(value: object, role: str) -> Number:
    if is_float(number := as_number(value)):
        raise Refusal(f"expected an integer as {role}, found {describe(value)}")
    return number


def as_int(b: Emitter, value: object, role: str) -> Number:
    """Any integer as an `int`."""
    number = as_integer(value, role)
    if not holds(i64, bounds_of(number)):
        return make_int(b, fit(b, number, i64, role), (0, i64.max))
    return make_int(b, number, bounds_of(number)) if isinstance(number, Scalar) else int(number)


def assignable(b: Emitter, value: object, type: ScalarType, role: str) -> Scalar:
    """For a store: an integer wraps, but a constant must fit, and a float stay one."""
    number = as_number(value)
    if is_float(number) and type.is_integer:
        raise Refusal(f"{role} is of {type}, and would cut off {describe(number)}; "
                      "write int(x) if that is meant")
    if isinstance(number, int) and type.is_integer and not holds(type, bounds_of(number)):
        raise Refusal(f"{number} does not fit {role}, which is of {type}")
    return convert(b, number, type)


def fit(b: Emitter, value: object, type: ScalarType, role: str) -> Scalar:
    """As `assignable`, but an integer that would wrap is a fault."""
    result, number = assignable(b, value, type, role), as_number(value)
    if type.is_integer and not holds(type, bounds_of(number)):
        trap_if(b, compare(b, "ne", result, number), f"the value of {role} does not fit {type}")
    return result


def trap_if(b: Emitter, condition: Number, message: str) -> None:
    if isinstance(condition, Scalar):
        with b.block() as body:
            b.emit(f"vyre.trap {quote(message)}")
        b.emit(f"scf.if {condition.ssa} ", body)
    elif condition:
        b.emit(f"vyre.trap {quote(message)}")


def truth(b: Emitter, value: Number) -> Scalar | bool:
    if isinstance(value, Scalar) and value.type == boolean:
        return value
    return compare(b, "ne", value, 0)


def negate(b: Emitter, condition: Scalar | bool) -> Scalar | bool:
    if isinstance(condition, Scalar):
        return Scalar(b.value(f"arith.xori {condition.ssa}, {b.constant(1, boolean)} : i1"),
                      boolean)
    return not condition


def select(b: Emitter, condition: Number, yes: Number, no: Number, type: ScalarType) -> Scalar:
    if not isinstance(condition, Scalar):
        return convert(b, yes if condition else no, type)
    operands = f"{condition.ssa}, {convert(b, yes, type).ssa}, {convert(b, no, type).ssa}"
    return Scalar(b.value(f"arith.select {operands} : {type.mlir}"), type)


def _decide(predicate: str, x: int | float, y: int | float) -> bool:
    return {"eq": x == y, "ne": x != y, "lt": x < y, "le": x <= y, "gt": x > y,
            "ge": x >= y}[predicate]


def compare(b: Emitter, predicate: str, x: Number, y: Number) -> Scalar | bool:
    """Integers are compared by value, whatever their types."""
    if not isinstance(x, Scalar) and not isinstance(y, Scalar):
        return _decide(predicate, x, y)
    scalars = [each for each in (x, y) if isinstance(each, Scalar)]
    if is_float(x) or is_float(y):
        type = f64 if any(each.bounds for each in scalars) else common_type(x, y) or f64
        op = f"cmpf {'u' if predicate == 'ne' else 'o'}{predicate}"
    else:
        left, right = bounds_of(x), bounds_of(y)
        types = [type for type in (*(each.type for each in scalars), i64)
                 if holds(type, hull(left, right))]
        if not types and (left[1] < right[0] or right[1] < left[0]):
            return _decide(predicate, left[0], right[0])
        if not types:
            is_negative = compare(b, "lt", x if left[0] < 0 else y, 0)
            unsigned = compare(b, predicate, convert(b, x, u64), convert(b, y, u64))
            return select(b, is_negative, _decide(predicate, left[0], right[0]), unsigned, boolean)
        type = types[0]
        sign = "" if predicate in ("eq", "ne") else "s" if type.is_signed else "u"
        op = f"cmpi {sign}{predicate}"
    operands = f"{convert(b, x, type).ssa}, {convert(b, y, type).ssa}"
    return Scalar(b.value(f"arith.{op}, {operands} : {type.mlir}"), boolean)


def clamp(b: Emitter, value: Number, low: int, high: int) -> Number:
    """An integer as an `int` within these. The runtime can compute it before a launch."""
    if not isinstance(value, Scalar):
        return min(max(int(value), low), high)
    (least, most), result = bounds_of(value), value
    if most < low or least > high:
        return low if most < low else high
    if least < low:
        result = select(b, compare(b, "lt", result, low), low, result, value.type)
    if most > high:
        result = select(b, compare(b, "gt", result, high), high, result, value.type)
    return make_int(b, result, (max(least, low), min(most, high)))
