"""Irregular parallel programs, written as functions and run on the arrays that you have."""

from typing import TYPE_CHECKING

from ._native import version as __version__
from .array import Array
from .device import Device, Module
from .egraph import extract, saturate, simplify
from .errors import ArgumentError, CompileError, Error
from .graph import Graph
from .language import (NOT_WAITING, UNREACHED, Bitset, Buckets, Queue, atomic_add, atomic_and,
                       atomic_cas, atomic_exchange, atomic_load, atomic_max, atomic_min,
                       atomic_or, atomic_store, atomic_xor, forall, reduce_add, reduce_and,
                       reduce_max, reduce_min, reduce_or, reduce_xor, row, scratch)
from .programs import Program, program

if TYPE_CHECKING:
    from .hints import (In, InOut, Out, bf16, f16, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64)
else:
    from .scalars import (In, InOut, Out, bf16, f16, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64)

__all__ = [
    "__version__", "program", "Program", "Device", "Module", "Array", "Graph", "saturate",
    "simplify", "extract", "Error", "ArgumentError", "CompileError",
    "In", "Out", "InOut", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16", "bf16",
    "f32", "f64",
    "forall", "row", "scratch", "Queue", "Bitset", "Buckets", "NOT_WAITING", "UNREACHED",
    "reduce_add", "reduce_min", "reduce_max", "reduce_and", "reduce_or", "reduce_xor",
    "atomic_add", "atomic_min", "atomic_max", "atomic_and", "atomic_or", "atomic_xor",
    "atomic_exchange", "atomic_cas", "atomic_load", "atomic_store"]
