"""Values that cross the edge of a branch or a loop.

A shape is a value without SSA names. It says what a variable may hold where paths meet.
"""

import struct
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..scalars import boolean, f32, f64, i64, u32, u64
from .emitter import Emitter
from .numbers import (bounds_of, carrier_of, convert, declared_type, holds, hull, is_bool,
                      is_float, promote)
from .values import Bitset, Buffer, Number, Queue, Refusal, Scalar, describe, is_number

Leaf = Scalar | Buffer


def is_same(a: object, b: object) -> bool:
    if type(a) is not type(b):
        return False
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(is_same, a, b))
    return a is b or isinstance(a, (int, float, str, Scalar, Buffer)) and repr(a) == repr(b)


def _map(visit: Callable[..., object], *values: Any) -> object:
    """Calls `visit` on the corresponding leaves of values, and builds one from the results."""
    first = values[0]
    if isinstance(first, (tuple, Queue, Bitset)):
        parts = [each if isinstance(each, tuple) else tuple(vars(each).values())
                 for each in values if isinstance(each, tuple if isinstance(first, tuple)
                                                  else type(first))]
        if len(parts) == len(values) and len({len(each) for each in parts}) == 1:
            results: list[Any] = [_map(visit, *each) for each in zip(*parts)]
            return tuple(results) if isinstance(first, tuple) else type(first)(*results)
    return visit(*values)


def leaves_of(value: object) -> list[Any]:
    found: list[Any] = []
    _map(found.append, value)
    return found


def mlir_type(leaf: Leaf) -> str:
    return leaf.mlir if isinstance(leaf, Buffer) else leaf.type.mlir


def _is_exact_f32(value: Number) -> bool:
    if isinstance(value, Scalar) or 1e38 < abs(value) < float("inf"):
        return False
    return bool(value != value or struct.unpack("f", struct.pack("f", value))[0] == value)


def _join_numbers(a: Number, b: Number) -> Scalar:
    first, second = declared_type(a), declared_type(b)
    if first and second:
        return Scalar("", promote(first, second))
    if is_bool(a) and is_bool(b):
        return Scalar("", boolean)
    if is_float(a) or is_float(b):
        return Scalar("", f32 if f32 in (first, second) and _is_exact_f32(b if first else a)
                      else f64)
    bounds = hull(bounds_of(a), bounds_of(b))
    if holds(i64, bounds):
        return Scalar("", carrier_of(bounds), bounds)
    if holds(u64, bounds):
        return Scalar("", u64)
    raise Refusal(f"no integer holds all values from {bounds[0]} to {bounds[1]}")


def _join(a: object, b: object) -> Leaf:
    if is_number(a) and is_number(b):
        return _join_numbers(a, b)
    if isinstance(a, Buffer) and isinstance(b, Buffer) and a.element == b.element:
        if {a.access, b.access} == {"read", "write"}:
            raise Refusal("it is an In array on one path, and an Out array on another")
        return Buffer("", a.element, min(a.access, b.access, key=len), max(a.born, b.born),
                      a.is_made_by_item or b.is_made_by_item, a.origins | b.origins)
    if describe(a) == describe(b):
        raise Refusal(f"{describe(a)} cannot be chosen at run time")
    raise Refusal(f"it is {describe(a)} on one path, and {describe(b)} on another")


def join(a: object, b: object) -> object:
    """The shape that holds both."""
    return _map(_join, a, b)


def widen(shape: object) -> object:
    """Gives each `int` all values of its carrier, so that the shapes of a loop soon settle."""
    def visit(leaf: Leaf) -> Leaf:
        if isinstance(leaf, Scalar) and leaf.bounds:
            return replace(leaf, bounds=(leaf.type.min, leaf.type.max))
        return leaf

    return _map(visit, shape)


def instantiate(b: Emitter, shape: object, name: str) -> object:
    """A value of that shape, with new SSA names."""
    return _map(lambda leaf: replace(leaf, ssa=b.fresh(name)), shape)


def coerce(b: Emitter, value: object, shape: object) -> list[Leaf]:
    """The leaves of `value`, with the types of `shape`. None gives any such leaves."""
    def visit(wanted: Leaf, given: Any) -> Leaf:
        if isinstance(wanted, Scalar):
            return convert(b, 0 if given is None else given, wanted.type)
        if given is None:
            return replace(wanted, ssa=b.value(f"ub.poison : {wanted.mlir}"))
        if given.access == wanted.access:
            return replace(wanted, ssa=given.ssa)
        whole = f"{b.constant(0, u32)}, {b.constant(u32.max, u32)}"
        return replace(wanted, ssa=b.value(
            f"vyre.slice {given.ssa}[{whole}] : {given.mlir} -> {wanted.mlir}"))

    wanted = leaves_of(shape)
    return list(map(visit, wanted, [None] * len(wanted) if value is None else leaves_of(value)))


def names_of(leaves: list[Leaf]) -> str:
    return ", ".join(leaf.ssa for leaf in leaves)


def types_of(leaves: list[Leaf]) -> str:
    return ", ".join(map(mlir_type, leaves))


def operands_of(leaves: list[Leaf]) -> str:
    """With a space before them, if there are any."""
    return f" {names_of(leaves)} : {types_of(leaves)}" if leaves else ""
