"""The state of a translation, and its branches."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from ..errors import CompileError
from ..scalars import ScalarType, find_type
from . import shapes
from .emitter import Block, Emitter, quote
from .numbers import convert, negate
from .sharing import Sharing
from .source import Captures, text_of
from .values import Bitset, Buckets, Buffer, Queue, Refusal, Scalar, Undefined

Variables = dict[str, object]

# MLIR's `scf` has no jumps, so these hidden variables stand for them. SKIP says that the rest
# of the round or the function does not run, and BREAK that no further round does.
SKIP, BREAK, RETURN, RESULT, RAISED = "$skip", "$break", "$returned", "$result", "$raised"
NO_EXITS: Variables = {SKIP: False, BREAK: False, RETURN: False}


@dataclass
class Loop:
    is_unordered: bool = False
    is_endless: bool = False
    carried: set[str] = field(default_factory=set)
    # The variables that a path out of the loop leaves without a value.
    partial: set[str] = field(default_factory=set)


@dataclass(eq=False)
class Frame:
    """One call of a function."""

    function: Any
    locals: set[str]
    parent: "Frame | None" = None
    variables: Variables = field(default_factory=NO_EXITS.copy)
    declared: dict[str, ScalarType] = field(default_factory=dict)
    loop: Loop = field(default_factory=Loop)
    is_generator: bool = False

    @property
    def file(self) -> str:
        return str(self.function.__code__.co_filename)


@dataclass
class Item:
    """The body of a parallel loop."""

    counter: str
    # The loops that could become the op's second region, and the one that has.
    last_loops: list[ast.For]
    locals: set[str]
    buckets: Buckets | None = None
    row: ast.For | None = None
    # Set in that region.
    row_counter: str = ""
    row_needs_one_thread: bool = False
    # By the SSA names of their counters.
    pushed: set[str] = field(default_factory=set)
    measured: set[str] = field(default_factory=set)
    sharing: Sharing = field(default_factory=Sharing)
    # What earlier translations of the loop have found to be so.
    contended: set[str] = field(default_factory=set)


def position_of(file: str, node: ast.AST) -> str:
    return f"{file}:{node.lineno}:{node.col_offset + 1}"


class Context(ABC):
    def __init__(self, frame: Frame) -> None:
        self.b = Emitter()
        self.captures = Captures()
        self.frame = frame
        self._item: Item | None = None
        # Each call that is being translated: the callee, and the call's position and location.
        self.calls: list[tuple[object, str, str]] = []
        self.position = ""
        # How many branches and loops surround the present statement.
        self.depth = 0
        # Those of the branches, and whether each holds here.
        self.conditions: list[tuple[Scalar, bool]] = []
        self.scratch_count = self.parallel_count = 0
        # The positions of items' accesses, by whether the index follows the item.
        self.own_places: set[str] = set()
        self.shared_places: set[str] = set()

    @property
    def item(self) -> Item | None:
        return self._item

    @item.setter
    def item(self, item: Item | None) -> None:
        self._item, self.b.is_in_item = item, item is not None

    @property
    def sharing(self) -> Sharing:
        return self.item.sharing if self.item else Sharing()

    @abstractmethod
    def evaluate(self, node: ast.expr) -> object: ...

    @abstractmethod
    def test(self, node: ast.expr) -> Scalar | bool: ...

    @abstractmethod
    def run(self, body: list[ast.stmt]) -> None: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: object) -> None: ...

    @abstractmethod
    def call(self, callee: object, *arguments: object, **keywords: object) -> object: ...

    @contextmanager
    def at(self, node: ast.AST) -> Iterator[None]:
        """Gives ops and refusals the place of `node`."""
        before, file = (self.b.location, self.position), self.frame.file
        self.position = position_of(file, node)
        self.b.location = quote(file) + self.position[len(file):]
        if self.calls:
            self.b.location = f"callsite({self.b.location} at {self.calls[-1][2]})"
        try:
            yield
        except (Refusal, OverflowError) as refusal:
            line = text_of(file).split("\n")[node.lineno - 1:node.lineno]
            raise CompileError("\n".join([
                f"{self.position}: {refusal}", *(f"    {each.strip()}" for each in line),
                *(f"called from {place}" for _, place, _ in reversed(self.calls))])) from None
        finally:
            self.b.location, self.position = before

    @contextmanager
    def nested(self, ops: Block | None = None) -> Iterator[Block]:
        self.depth += 1
        sharing = self.sharing
        assigned = dict(sharing.assigned)
        with self.b.block(ops) as block:
            yield block
        # The block need not run.
        sharing.assigned = assigned
        self.depth -= 1

    def adopt(self, value: Any) -> object:
        """A captured object as a value. NumPy's scalars keep their types."""
        if not isinstance(value, type) and (known := find_type(type(value))) \
                and hasattr(value, "dtype"):
            return convert(self.b, value.item(), known)
        for plain in (bool, int, float):
            if isinstance(value, plain):
                return plain(value)
        return value

    def suggest_name(self, value: object, name: str) -> None:
        if isinstance(value, Queue):
            self.b.suggest_name(value.counter.ssa, f"{name}_count")
        if isinstance(value, (Scalar, Buffer, Queue, Bitset)):
            self.b.suggest_name(shapes.leaves_of(value)[0].ssa, name)

    def branch(self, condition: Scalar | bool, then: Callable[[], object],
               otherwise: Callable[[], object] = lambda: None) -> None:
        """Runs one of two functions, and merges the variables that they leave."""
        if not isinstance(condition, Scalar):
            (then if condition else otherwise)()
            return
        frame, before = self.frame, self.frame.variables
        arms: list[tuple[Block, Variables]] = []
        assigned = []
        for body, is_true in ((then, True), (otherwise, False)):
            frame.variables = dict(before)
            self.conditions.append((condition, is_true))
            with self.nested() as block:
                body()
                assigned.append(self.sharing.assigned)
            self.conditions.pop()
            arms.append((block, frame.variables))
        self.sharing.assigned = {key: text for key, text in assigned[0].items()
                                 if key in assigned[1]}
        if arms[1][0] and not arms[0][0]:
            arms.reverse()
            condition = convert(self.b, negate(self.b, condition), condition.type)

        frame.variables, chosen = self._merge(arms[0][1], arms[1][1])
        results = [leaf for name in chosen for leaf in shapes.leaves_of(frame.variables[name])]
        for block, variables in arms if results else ():
            with self.b.block(block):
                given = [leaf for name in chosen for leaf in shapes.coerce(
                    self.b, _defined(variables, name), frame.variables[name])]
                self.b.emit(f"scf.yield{shapes.operands_of(given)}")
        types = f"-> ({shapes.types_of(results)}) " if results else ""
        rest: list[str | Block] = [" else ", arms[1][0]] if arms[1][0] else []
        self.b.emit(f"scf.if {condition.ssa} {types}", arms[0][0], *rest,
                    results=[leaf.ssa for leaf in results])

    def _merge(self, *arms: Variables) -> tuple[Variables, list[str]]:
        """The variables after a branch, and those among them that are its results."""
        merged: Variables = {RAISED: True} if all(RAISED in arm for arm in arms) else {}
        chosen = []
        for name in {**arms[0], **arms[1]}:
            if name == RAISED:
                continue
            values = [arm[name] for arm in arms if name in arm]
            if len(values) == 2 and shapes.is_same(*values):
                merged[name] = values[0]
                continue
            values = [arm.get(name, Undefined("is not assigned on every path to here"))
                      for arm in arms if not self._can_lack(arm, name)]
            problems = [each for each in values if isinstance(each, Undefined)]
            if problems or not values:
                merged[name] = problems[0] if problems else Undefined("has no value here")
            elif len(values) == 1 and not _has_ssa(values[0]):
                merged[name] = values[0]
            else:
                try:
                    shape = shapes.join(values[0], values[-1])
                    merged[name] = shapes.instantiate(self.b, shape, name)
                    chosen.append(name)
                except Refusal as refusal:
                    merged[name] = Undefined(f"has no one type after {self.position}: {refusal}")
        return merged, chosen

    def _can_lack(self, arm: Variables, name: str) -> bool:
        """Whether an arm has no value for a variable, and nothing will miss it."""
        if name.startswith("$"):
            return name not in arm
        if name in arm and not isinstance(arm[name], Undefined):
            return False
        if RAISED in arm or arm[RETURN] is True:
            return True
        loop = self.frame.loop
        if arm[SKIP] is not True or name in loop.carried:
            return False
        if arm[BREAK] is not False or not loop.is_endless:
            loop.partial.add(name)
        return True

    def choose(self, condition: Scalar | bool, then: Callable[[], object],
               otherwise: Callable[[], object]) -> object:
        """The value of one of two functions."""
        def keep(body: Callable[[], object]) -> None:
            value = body()
            self.frame.variables["$chosen"] = value

        self.branch(condition, lambda: keep(then), lambda: keep(otherwise))
        value = self.frame.variables.pop("$chosen")
        if isinstance(value, Undefined):
            raise Refusal(f"this expression {value.reason}")
        return value


def _defined(variables: Variables, name: str) -> object:
    value = variables.get(name)
    return None if isinstance(value, Undefined) else value


def _has_ssa(value: object) -> bool:
    """False for constants and captured objects, which any block may use."""
    return any(type(leaf).__module__ == Scalar.__module__ for leaf in shapes.leaves_of(value))
