"""Parallel loops: `vyre.forall`, with a row `vyre.expand`, and `vyre.buckets`."""

import ast
import builtins
from collections.abc import Callable
from dataclasses import replace

from ..language import NOT_WAITING
from ..scalars import ScalarType, boolean, f64, i64, u32
from . import loops, memory, rows, sequences, shapes, syntax
from .arithmetic import binary, minus
from .context import NO_EXITS, Context, Item, Loop
from .emitter import Block
from .numbers import (as_int, as_integer, bounds_of, clamp, compare, convert, is_bool,
                      is_float, select, trap_if)
from .sizes import before_launch
from .values import (Accumulator, Buckets, Buffer, Closure, Refusal, Scalar, Sequence,
                     Undefined, as_number, is_number)

_BEGIN, _END, _CARRIED = "$begin", "$end", "$row."
_ANY_COUNTER = (0, u32.max - 1)
HOW_TO_COMBINE = ("items run in any order, so they may only combine values into it, all in one "
                  "way: by +=, -=, &=, |=, ^=, x = min(x, y), x = max(x, y) or x = True")


def _in_words(t: Context, items: Sequence) -> tuple[Sequence, str]:
    """The same with counters of 32 unsigned bits, and the text of their range."""
    if bounds_of(items.begin)[0] < 0 or bounds_of(items.end)[1] > u32.max:
        items = sequences.from_zero(t, items)
        trap_if(t.b, bounds_of(items.end)[1] > u32.max and compare(t.b, "gt", items.end, u32.max),
                f"a parallel loop has at most {u32.max} items")
    items = replace(items, begin=clamp(t.b, items.begin, 0, u32.max),
                    end=clamp(t.b, items.end, 0, u32.max))
    mask = f" in {items.mask.words.ssa} : {items.mask.words.mlir}" if items.mask else ""
    begin, end = (convert(t.b, each, u32).ssa for each in (items.begin, items.end))
    return items, f"{begin} to {end}{mask}"


def fill(t: Context, array: object, value: object) -> None:
    buffer = memory.as_array(t, array, "write")
    if isinstance(value, Buffer):
        raise Refusal("an array can be filled only with one number; copy another in a loop")
    items = Sequence(0, memory.length_of(t, buffer), lambda index: index)
    if t.item:
        loops.count(t, items, [], lambda index: memory.store(t, buffer, index, value))
        return
    index = Scalar(t.b.fresh("index"), u32, _ANY_COUNTER)
    with t.nested() as body:
        memory.store(t, buffer, index, value)
    t.parallel_count += 1
    t.b.emit(f"vyre.forall {index.ssa} = {_in_words(t, items)[1]} ", body)


def _find_accumulators(t: Context, node: ast.For) -> dict[str, str]:
    """The variables from before the loop that its body only combines into, and how."""
    updates = [each for each in map(syntax.as_update, syntax.walk(node.body)) if each]
    assigned = syntax.assigned_names([node.target, *node.body])
    found = {}
    for name in dict.fromkeys(each.name for each in updates):
        kinds = [each.kind for each in updates if each.name == name]
        value = t.frame.variables.get(name)
        if len(kinds) != assigned.count(name) or len(set(kinds)) != 1 or not is_number(value):
            continue
        if kinds[0] in ("min", "max"):
            function = ast.copy_location(ast.Name(kinds[0], ast.Load()), node)
            if t.evaluate(function) is not getattr(builtins, kinds[0]):
                continue
        if is_bool(value) or not kinds[0].startswith("="):
            found[name] = kinds[0]
    return found


def accumulate(t: Context, into: Accumulator, update: syntax.Update) -> None:
    op = {"= True": "|", "= False": "&"}.get(update.op, update.op)
    operand = as_number(t.evaluate(update.operand))
    with t.b.block():
        result = binary(t.b, op, replace(into.shape, ssa=t.b.fresh()), operand)
    shape = shapes.widen(shapes.join(into.shape, result))
    assert isinstance(shape, Scalar)
    into.shape = shape
    # Otherwise the loop is translated again, with a wider cell.
    if _cell_type(shape) == into.cell.element:
        operand = convert(t.b, operand, into.cell.element)
        memory.reduce(t, "+" if op == "-" else op, into.cell, 0,
                      minus(t.b, operand) if op == "-" else operand)


def _cell_type(shape: Scalar) -> ScalarType:
    return u32 if shape.type == boolean else shape.type


def _is_items_own(t: Context, item: Item, element: ast.Subscript) -> bool:
    index = isinstance(element.slice, ast.Name) and t.frame.variables.get(element.slice.id)
    return isinstance(index, Scalar) and index.ssa == item.counter \
        or ast.unparse(element) in item.sharing.assigned.values()


def defer_row(t: Context, node: ast.For, items: Sequence) -> bool:
    """Makes a row that ends its item the second region of the op, if it can be that."""
    item, variables = t.item, t.frame.variables
    if not (item and items.is_row and not item.row and node in item.last_loops) \
            or node.orelse or syntax.find_exit(node.body):
        return False
    own = {name: value for name, value in variables.items()
           if name in item.locals and not isinstance(value, (Undefined, Accumulator))}
    for name in syntax.assigned_names([node.target]):
        own.pop(name, None)
    if own.keys() & syntax.assigned_names(node.body):
        return False
    # A sum into the item's own element is a fold too.
    if not item.buckets and any(
            isinstance(each, ast.AugAssign) and isinstance(each.target, ast.Subscript)
            and _is_items_own(t, item, each.target) for each in syntax.walk(node.body)):
        return False
    # A nested function may read any variable.
    if not any(isinstance(value, Closure) for value in variables.values()):
        own = {name: own[name] for name in own if name in syntax.used_names(node.body)}
    if any(isinstance(leaf, (Buffer, Sequence, Closure))
           for leaf in shapes.leaves_of(tuple(own.values()))):
        return False
    item.row = node
    variables.update({_CARRIED + name: value for name, value in own.items()})
    variables.update({_BEGIN: items.begin, _END: items.end})
    return True


def _translate_row(t: Context, item: Item, outside: dict[str, object]) -> tuple[str, Block]:
    """Ends the present block with the item's range, and gives the region of its elements."""
    variables = t.frame.variables
    inside = dict(outside)
    given: list[shapes.Leaf] = []
    arguments: list[shapes.Leaf] = [Scalar(t.b.fresh(), u32, _ANY_COUNTER)]

    def carry(value: object, name: str) -> object:
        if isinstance(value, tuple):
            return tuple(carry(each, name) for each in value)
        if not isinstance(value, Scalar):
            return value
        given.append(value)
        arguments.append(replace(value, ssa=t.b.fresh(name)))
        return arguments[-1]

    for name in variables:
        if name.startswith(_CARRIED):
            inside[name[len(_CARRIED):]] = carry(variables[name], name[len(_CARRIED):])
    begin, end = (convert(t.b, as_number(variables.get(name, 0)), u32) for name in (_BEGIN, _END))
    counter = arguments[0].ssa
    # Only this region can put, so a row for one thread becomes one element, which loops over it.
    whole = None
    if item.row_needs_one_thread:
        first, last = (as_int(t.b, carry(each, ""), "") for each in (begin, end))
        whole = Sequence(first, last, lambda element: element, is_row=True)
        begin, end = convert(t.b, 0, u32), convert(t.b, compare(t.b, "lt", begin, end), u32)
    carried = f" carry({shapes.operands_of(given)[1:]})" if given else ""
    t.b.emit(f"vyre.range {begin.ssa} to {end.ssa}{carried}")
    item.sharing.bindings = {inner.ssa: outer.ssa
                             for inner, outer in zip(arguments, [begin, *given])}

    t.frame.variables, t.frame.loop, item.row_counter = inside, Loop(), counter
    # The row's elements share what their item owns.
    item.sharing.assigned.clear()
    with t.nested() as body:
        if item.row and whole:
            loops.run_for(t, item.row, whole)
        elif item.row:
            t.assign(item.row.target, arguments[0])
            t.run(item.row.body)
    label = ", ".join(f"{leaf.ssa}: {shapes.mlir_type(leaf)}" for leaf in arguments)
    return f" do ({label}) ", body


def _run_items(t: Context, node: ast.For, counter: Scalar, value_of: Callable[[], object],
               header: Callable[[bool], list[str | Block]], buckets: Buckets | None = None) -> Item:
    """`header` gives the op up to the region of an item, if told whether that has a row."""
    if exit := syntax.find_exit(node.body):
        with t.at(exit):
            raise Refusal("the items of a parallel loop run in any order, so none can end it; "
                          "'continue' ends one item")
    frame, entry, outer = t.frame, dict(t.frame.variables), t.frame.loop
    names = set(syntax.assigned_names([node.target, *node.body]))
    kinds = _find_accumulators(t, node)
    wanted = {name: shapes.widen(shapes.join(entry[name], entry[name])) for name in kinds}
    outside = dict(entry)
    for name in sorted(names):
        outside[name] = Undefined(
            f"is assigned in the parallel loop at {t.position}, "
            + (f"whose {HOW_TO_COMBINE}" if is_number(entry.get(name))
               else "where each item has its own, and has no value here"))

    last_loops = syntax.last_loops(node.body)
    contended: set[str] = set()
    needs_one_thread = False
    while True:
        with t.b.block() as prelude:
            sums = {}
            for name, shape in wanted.items():
                assert isinstance(shape, Scalar)
                cell = memory.allocate(t, _cell_type(shape), 1, is_zeroed=False)
                t.suggest_name(cell, name)
                memory.store(t, cell, 0, convert(t.b, as_number(entry[name]), cell.element))
                sums[name] = Accumulator(shape, cell)
        start = {**outside, **sums, **NO_EXITS}
        item = t.item = Item(counter.ssa, last_loops, names, buckets, contended=contended,
                             row_needs_one_thread=needs_one_thread)
        frame.variables, frame.loop = dict(start), Loop()
        with t.nested() as body:
            t.assign(node.target, value_of())
            t.run(node.body)
            row = _translate_row(t, item, start) if item.row or buckets else None
        t.item, frame.loop, frame.variables = None, outer, outside
        if row and not needs_one_thread and rows.needs_one_thread(t.b, item.sharing.origins,
                                                                  item.row_counter, row[1]):
            needs_one_thread = buckets is not None
            last_loops = [each for each in last_loops if buckets or each is not item.row]
        elif item.sharing.contended:
            contended |= item.sharing.contended
        elif all(sums[name].shape == wanted[name] for name in sums):
            break
        wanted = {name: each.shape for name, each in sums.items()}

    t.b.ops.extend(prelude)
    t.parallel_count += 1
    t.b.emit(*header(bool(row)), body, *row or ())
    followers = item.sharing.find_followers(counter.ssa, body + row[1] if row else body)
    for position, index in item.sharing.places:
        (t.own_places if index in followers else t.shared_places).add(position)
    for name, each in sums.items():
        total = convert(t.b, memory.load(t, each.cell, 0), each.shape.type)
        t.assign(ast.copy_location(ast.Name(name, ast.Store()), node),
                 replace(each.shape, ssa=total.ssa))
    return item


def _refuse_nesting(t: Context) -> None:
    if t.item:
        raise Refusal("a parallel loop cannot stand in another; write vyre.row(begin, end) for "
                      "elements in any order, or range(begin, end)")


def run_forall(t: Context, node: ast.For, items: Sequence) -> None:
    _refuse_nesting(t)
    items, bounds = _in_words(t, items)
    counter = Scalar(t.b.fresh(), u32, sequences.counter_bounds(items))
    counts = [memory.load(t, queue.counter, 0) for queue in items.queues]

    def value_of() -> object:
        assert t.item
        t.item.measured.update(queue.counter.ssa for queue in items.queues)
        return items.at(counter)

    item = _run_items(t, node, counter, value_of, lambda has_row: [
        f"vyre.{'expand' if has_row else 'forall'} {counter.ssa} = {bounds} "])
    # Where queues are swapped, only a run shows whether two variables hold the same.
    for queue, before in zip(items.queues if item.pushed else (), counts):
        trap_if(t.b, compare(t.b, "ne", memory.load(t, queue.counter, 0), before),
                "the items pushed to the queue that their loop runs over")
    t.run(node.orelse)


def _to_priority(t: Context, value: object, most: int) -> Scalar:
    number = as_number(value)
    if is_float(number):
        number = convert(t.b, convert(t.b, number, f64), i64)
    return convert(t.b, clamp(t.b, number, 0, most), u32)


def make_buckets(t: Context, count: object, first: object) -> Buckets:
    size = clamp(t.b, as_integer(count, "the number of items"), 0, u32.max)
    if is_number(first):
        first = memory.to_word(t, first, "the first item")
        trap_if(t.b, compare(t.b, "ge", first, size), "the first item is none of the worklist's")
    return Buckets(before_launch(t, convert(t.b, size, u32)), first)


def put(t: Context, buckets: Buckets, item: object, priority: object) -> None:
    if not (t.item and t.item.buckets is buckets and t.item.row_counter):
        raise Refusal("'put' must stand in a loop over a vyre.row that ends the loop over its "
                      "worklist, has no 'break', and assigns no variable from before it")
    t.b.emit(f"vyre.put {memory.to_word(t, item, 'an item').ssa} at "
             f"{_to_priority(t, priority, NOT_WAITING - 1).ssa}")


def run_buckets(t: Context, node: ast.For, buckets: Buckets) -> None:
    _refuse_nesting(t)
    candidate, taken, priority = (Scalar(t.b.fresh(), u32, _ANY_COUNTER) for _ in range(3))
    t.item = Item(candidate.ssa, [], set())
    with t.nested() as start:
        if isinstance(buckets.first, Scalar):
            first = select(t.b, compare(t.b, "eq", candidate, buckets.first), 0, NOT_WAITING, u32)
        else:
            first = _to_priority(t, t.call(buckets.first, candidate), NOT_WAITING)
        t.b.emit(f"vyre.yield {first.ssa} : i32")
    t.item = None
    _run_items(t, node, taken, lambda: (taken, priority), lambda _: [
        f"vyre.buckets {candidate.ssa} = {t.b.constant(0, u32)} to {buckets.count.ssa} ", start,
        f" take ({taken.ssa}: i32, {priority.ssa}: i32) "], buckets)
    t.run(node.orelse)
