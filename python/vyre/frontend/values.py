"""What an expression stands for during translation.

Beside these classes, a value may be a constant of Python's, a tuple of values, or any object
that the function has captured.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeGuard

from ..scalars import ScalarType, boolean, u8

Bounds = tuple[int, int]


class Refusal(Exception):
    """The reason why something cannot be translated. The translator adds the place."""


@dataclass(frozen=True)
class Scalar:
    ssa: str
    type: ScalarType
    # Set for an `int` of Python's, whose `type` is merely one that holds these.
    bounds: Bounds | None = None


Number = Scalar | int | float


@dataclass(frozen=True)
class Buffer:
    ssa: str
    element: ScalarType
    access: str
    # Scratch arrays are numbered from 1 as they are made. This is the last that it may be.
    born: int = field(default=0, compare=False)
    is_made_by_item: bool = field(default=False, compare=False)
    # The SSA names of the arguments and scratch arrays that it may be a part of.
    origins: frozenset[str] = field(default=frozenset(), repr=False)

    @property
    def stored(self) -> ScalarType:
        return u8 if self.element == boolean else self.element

    @property
    def mlir(self) -> str:
        return f"!vyre.buffer<{self.stored.mlir}, {self.access}>"


@dataclass(frozen=True)
class Queue:
    slots: Buffer
    counter: Buffer


@dataclass(frozen=True)
class Bitset:
    words: Buffer


@dataclass(eq=False)
class Buckets:
    count: Scalar
    first: object


@dataclass(frozen=True)
class Sequence:
    """What a loop runs over: `at(counter)` for each counter from `begin` up to `end`."""

    begin: Number
    end: Number
    at: Callable[[Number], object]
    is_parallel: bool = False
    is_row: bool = False
    # Only the counters in this set count.
    mask: Bitset | None = None
    # The queues that it reads, and a way to compute `end` again after they have changed.
    queues: tuple[Queue, ...] = ()
    find_end: Callable[[], Number] | None = None


@dataclass(eq=False)
class Closure:
    """A function or a lambda that is defined in the program."""

    node: ast.FunctionDef | ast.Lambda
    frame: Any
    defaults: dict[str, object]
    annotations: dict[str, object]


@dataclass(frozen=True)
class Intrinsic:
    """A function that the translator runs, on values."""

    name: str
    run: Callable[..., object]


@dataclass(eq=False)
class Accumulator:
    """A variable into which the items of a parallel loop combine values."""

    shape: Scalar
    cell: Buffer


@dataclass(frozen=True)
class Undefined:
    """A variable that must not be read, with the rest of a sentence that says why."""

    reason: str


def is_number(value: object) -> TypeGuard[Number]:
    return isinstance(value, (Scalar, int, float))


def describe(value: object) -> str:
    if isinstance(value, Scalar):
        name = "int" if value.bounds else value.type.name
    elif isinstance(value, Buffer):
        name = f"array of {value.element}"
    elif isinstance(value, Queue):
        name = f"queue of {value.slots.element}"
    elif isinstance(value, tuple):
        name = f"tuple of {len(value)}"
    elif isinstance(value, Sequence):
        name = "range"
    elif isinstance(value, (Closure, Intrinsic)):
        name = "function"
    elif value is None:
        return "None"
    else:
        name = type(value).__name__
    return f"{'an' if name[0] in 'aeio' or name[:2] in ('f1', 'f3', 'f6', 'nd') else 'a'} {name}"


def as_number(value: object) -> Number:
    if not is_number(value):
        raise Refusal(f"expected a number, found {describe(value)}")
    return value
