"""Serial loops, and the variables that they carry."""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..scalars import boolean, i64
from . import memory, shapes, syntax
from .arithmetic import binary
from .context import BREAK, NO_EXITS, RAISED, RESULT, RETURN, SKIP, Context, Loop
from .emitter import Block
from .numbers import bounds_of, carrier_of, clamp, compare, convert, hull, make_int
from .sequences import counter_bounds
from .values import Accumulator, Buffer, Number, Refusal, Scalar, Sequence, Undefined

_COUNTER = "$counter"


@dataclass
class _Round:
    """A loop's body, with what enters the loop, enters a round, leaves one, and leaves the loop."""

    block: Block
    goes_on: Scalar | None
    initial: list[shapes.Leaf]
    arguments: list[shapes.Leaf]
    yielded: list[shapes.Leaf]
    results: list[shapes.Leaf]

    @property
    def bindings(self) -> str:
        return ", ".join(f"{a.ssa} = {i.ssa}" for a, i in zip(self.arguments, self.initial))


def _settle(t: Context, names: Iterable[str], loop: Loop, body: Callable[[], Scalar | bool | None],
            exports: Iterable[str] = ()) -> _Round:
    """Translates `body` until the types of the variables that it assigns hold all their values.

    `exports` need no value before the loop, since its last round gives them one.
    """
    frame, outer, scratch_count = t.frame, t.frame.loop, t.scratch_count
    entry = dict(frame.variables)
    place = t.position
    lost = Undefined(f"is first assigned in the loop at {place}; give it a value before that")
    carried: dict[str, object] = {}
    exported: dict[str, object] = {}

    def absorb(known: dict[str, object], name: str, value: object) -> bool:
        """Whether the variable's shape had to change."""
        old = known.get(name)
        try:
            if isinstance(value, Undefined):
                raise Refusal(f"it {value.reason}")
            shape = shapes.widen(shapes.join(value if old is None else old, value))
            if any(isinstance(leaf, Buffer) and leaf.born > scratch_count
                   for leaf in shapes.leaves_of(shape)):
                raise Refusal("what a round makes has the same memory in the next; make two "
                              "before the loop, and swap them")
            known[name] = shape
            return shape != old
        except Refusal as refusal:
            entry[name] = Undefined(f"cannot go from round to round at {place}: {refusal}")
            return known.pop(name, None) is not None

    for name in dict.fromkeys(names):
        if not isinstance(entry.setdefault(name, lost), (Undefined, Accumulator)):
            absorb(carried, name, entry[name])
    exports = [name for name in dict.fromkeys(exports) if name not in carried]

    frame.loop, has_changed = loop, True
    while has_changed:
        loop.carried, loop.partial = set(carried), set()
        arguments = {name: shapes.instantiate(t.b, each, name) for name, each in carried.items()}
        frame.variables = {**entry, **arguments, **NO_EXITS}
        with t.nested() as block:
            goes_on = body()
        last = frame.variables
        has_changed = any([absorb(carried, name, last[name]) for name in list(carried)])
    frame.loop = outer
    for name in exports:
        value = last.get(name, lost)
        if name in (BREAK, RETURN) and value is False or name in loop.partial:
            continue
        if name == RESULT and (value is None or isinstance(value, Undefined)):
            entry.update({RESULT: value} if RESULT in last else {})
        elif not isinstance(value, (Undefined, Accumulator)):
            absorb(exported, name, value)

    state = {**carried, **exported}
    arguments.update({name: shapes.instantiate(t.b, each, name) for name, each in exported.items()})
    results = {name: shapes.instantiate(t.b, shape, name) for name, shape in state.items()}
    with t.b.block(block):
        yielded = [leaf for name in state for leaf in shapes.coerce(t.b, last[name], state[name])]
    initial = [leaf for name in state for leaf in
               shapes.coerce(t.b, entry[name] if name in carried else None, state[name])]
    frame.variables = {**entry, **results}
    return _Round(block, None if goes_on is None else convert(t.b, goes_on, boolean), initial,
                  shapes.leaves_of(tuple(arguments.values())), yielded,
                  shapes.leaves_of(tuple(results.values())))


def _do_while(t: Context, names: list[str], loop: Loop, body: Callable[[], None],
              test: Callable[[], Scalar | bool], keeps_new_variables: bool) -> None:
    def run_round() -> Scalar | bool:
        body()
        t.frame.variables.pop(RAISED, None)
        t.frame.variables[SKIP] = False
        return memory.truth_of(t, t.choose(memory.truth_of(t, t.frame.variables[BREAK]),
                                           lambda: False, test))

    parallel_count = t.parallel_count
    exports = [BREAK, RETURN, RESULT, *(names if keeps_new_variables else ())]
    round = _settle(t, names, loop, run_round, exports)
    assert round.goes_on
    types, operands = shapes.types_of(round.results), shapes.operands_of(round.yielded)
    results = [leaf.ssa for leaf in round.results]
    if t.parallel_count != parallel_count:
        with t.b.block(round.block):
            t.b.emit(f"vyre.repeat {round.goes_on.ssa}{',' if operands else ''}{operands}")
        state = f"({round.bindings}) : {types} " if results else ""
        t.b.emit(f"vyre.fixpoint {state}", round.block, results=results)
        return
    with t.b.block(round.block):
        t.b.emit(f"scf.condition({round.goes_on.ssa}){operands}")
    passed = shapes.leaves_of(shapes.instantiate(t.b, tuple(round.results), ""))
    label = ", ".join(f"{leaf.ssa}: {shapes.mlir_type(leaf)}" for leaf in passed)
    with t.b.block() as after:
        t.b.emit(f"{f'^next({label}): ' if passed else ''}scf.yield{shapes.operands_of(passed)}")
    t.b.emit(f"scf.while ({round.bindings}) : ({types}) -> ({types}) ", round.block, " do ", after,
             results=results)


def _finish(t: Context, node: ast.For | ast.While) -> None:
    """Turns the exits from a loop into those of what surrounds it, and runs its `else`."""
    variables = t.frame.variables
    has_broken = memory.truth_of(t, variables[BREAK])
    variables[SKIP] = variables[BREAK] = variables[RETURN]

    def run_else() -> None:
        t.frame.variables.update(NO_EXITS)
        t.run(node.orelse)

    if node.orelse:
        t.branch(has_broken, lambda: None, run_else)


def run_while(t: Context, node: ast.While) -> None:
    names = syntax.assigned_names([node.test, *node.body])
    enters = t.test(node.test)
    t.branch(enters, lambda: _do_while(
        t, names, Loop(is_endless=syntax.is_endless(node)), lambda: t.run(node.body),
        lambda: t.test(node.test), keeps_new_variables=enters is True))
    _finish(t, node)


def count(t: Context, items: Sequence, names: list[str], body: Callable[[Number], None]) -> None:
    """An `scf.for`."""
    if items.end == items.begin:
        return
    end = clamp(t.b, items.end, 0, i64.max) if bounds_of(items.begin)[0] >= 0 else items.end
    type = carrier_of(hull(bounds_of(items.begin), bounds_of(end)))
    counter = Scalar(t.b.fresh(), type, counter_bounds(items))
    round = _settle(t, names, Loop(is_unordered=items.is_row), lambda: body(counter))
    first, last, step = (convert(t.b, each, type).ssa for each in (items.begin, end, 1))
    state = ""
    if round.results:
        state = f" iter_args({round.bindings}) -> ({shapes.types_of(round.results)})"
        with t.b.block(round.block):
            t.b.emit(f"scf.yield{shapes.operands_of(round.yielded)}")
    t.b.emit(f"scf.for {'' if type.is_signed else 'unsigned '}{counter.ssa} = {first} to {last} "
             f"step {step}{state} : {type.mlir} ", round.block,
             results=[leaf.ssa for leaf in round.results])


def run_for(t: Context, node: ast.For, items: Sequence) -> None:
    names = syntax.assigned_names([node.target, *node.body])

    def visit(counter: Number) -> None:
        def run_body() -> None:
            t.assign(node.target, items.at(counter))
            t.run(node.body)

        t.branch(memory.has_bit(t, items.mask, counter) if items.mask else True, run_body)

    if not syntax.find_exit(node.body) and not items.find_end:
        count(t, items, names, visit)
        _finish(t, node)
        return

    # As with a list, a loop over a queue also gets what its body pushes.
    name = f"{_COUNTER}{t.depth}"

    def run_round() -> None:
        counter = t.frame.variables[name]
        assert isinstance(counter, Scalar)
        counter = make_int(t.b, counter, (low, high))
        t.frame.variables[name] = binary(t.b, "+", counter, 1)
        visit(counter)

    def test() -> Scalar | bool:
        counter = t.frame.variables[name]
        assert isinstance(counter, Scalar)
        return compare(t.b, "lt", counter, items.find_end() if items.find_end else items.end)

    def run_all() -> None:
        t.frame.variables[name] = items.begin
        _do_while(t, [name, *names], Loop(), run_round, test, keeps_new_variables=False)
        del t.frame.variables[name]

    low, high = counter_bounds(items)
    t.branch(compare(t.b, "lt", items.begin, items.end), run_all)
    _finish(t, node)
