"""`sum`, `min`, `max`, `any` and `all`, which are translated as the loops that they stand for."""

import ast
import math
from dataclasses import dataclass, replace

from ..scalars import u32
from . import memory, sequences, shapes, syntax
from .arithmetic import binary
from .context import Context, Frame
from .numbers import bounds_of, convert, is_bool, negate, trap_if
from .values import Intrinsic, Number, Refusal, Scalar, as_number

# No variable of the user's can have these names.
_TOTAL, _SEEN, _ELEMENT = ".total", ".seen", ".element"


@dataclass
class Generator:
    """A generator expression that stands in a call."""

    node: ast.GeneratorExp


class _Fold:
    def __init__(self, t: Context, iterable: object) -> None:
        self.t = t
        if isinstance(iterable, Generator):
            self.clauses = list(iterable.node.generators)
            self.element = iterable.node.elt
            iterable = t.evaluate(self.clauses[0].iter)
        else:
            self.clauses = [ast.comprehension(ast.Name(_ELEMENT, ast.Store()), None, [], 0)]
            self.element = ast.Name(_ELEMENT, ast.Load())
        self.items = sequences.as_sequence(t, iterable)

    def run(self, body: list[ast.stmt], **start: object) -> dict[str, object]:
        """Runs `body` for each element, in a scope of its own."""
        for clause in reversed(self.clauses):
            for condition in reversed(clause.ifs):
                body = [ast.If(condition, body, [])]
            items = ast.Constant(self.items) if clause is self.clauses[0] else clause.iter
            body = [ast.For(clause.target, items, body, [])]
        t, outer = self.t, self.t.frame
        _, line, column = t.position.rsplit(":", 2)
        for node in ast.walk(body[0]):
            if not hasattr(node, "lineno"):
                node.lineno, node.col_offset = int(line), int(column) - 1
        t.frame = frame = Frame(outer.function, set(syntax.assigned_names(body)), outer,
                                is_generator=True)
        frame.variables.update({f".{name}": value for name, value in start.items()})
        t.run(body)
        t.frame = outer
        return frame.variables


def _assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def total(t: Context, iterable: object, start: object = 0) -> object:
    fold = _Fold(t, iterable)
    add = ast.AugAssign(ast.Name(_TOTAL, ast.Store()), ast.Add(), fold.element)
    return fold.run([add], total=as_number(start))[_TOTAL]


def find(t: Context, wanted: bool, iterable: object) -> object:
    """`any` if True is wanted, and otherwise `all`."""
    fold = _Fold(t, iterable)
    hit = [_assign(_TOTAL, ast.Constant(wanted))]
    if not fold.items.is_parallel and not fold.items.is_row:
        hit.append(ast.Break())
    test = fold.element if wanted else ast.UnaryOp(ast.Not(), fold.element)
    return fold.run([ast.If(test, hit, [])], total=not wanted)[_TOTAL]


def _neutral(t: Context, op: str, shape: Scalar) -> Number:
    if shape.type.is_float:
        return convert(t.b, math.inf if op == "min" else -math.inf, shape.type)
    value = bounds_of(shape)[op == "min"]
    if is_bool(shape):
        return bool(value)
    return replace(shape, ssa=convert(t.b, value, shape.type).ssa)


def extreme(t: Context, op: str, *values: object, default: object = None) -> object:
    if not values or len(values) > 1 and default is not None:
        raise Refusal(f"{op} takes several numbers, or one iterable and perhaps a default")
    if len(values) > 1:
        result = as_number(values[0])
        for value in values[1:]:
            result = binary(t.b, op, result, as_number(value))
        return result

    # The loop starts from a neutral value, so a trial must first find the elements' type.
    fold = _Fold(t, values[0])
    found: list[Number] = []
    note = Intrinsic(op, lambda value: found.append(as_number(value)))
    with t.b.block():
        fold.run([ast.Expr(ast.Call(ast.Constant(note), [fold.element], []))])
    shape = shapes.join(found[-1], found[-1]) if found else Scalar("", u32)
    assert isinstance(shape, Scalar)
    combined = ast.Call(ast.Name(op, ast.Load()), [ast.Name(_TOTAL, ast.Load()), fold.element], [])
    last = fold.run([_assign(_TOTAL, combined), _assign(_SEEN, ast.Constant(True))],
                    total=_neutral(t, op, shape), seen=False)
    is_empty = negate(t.b, memory.truth_of(t, last[_SEEN]))
    if default is not None:
        return t.choose(is_empty, lambda: default, lambda: last[_TOTAL])
    trap_if(t.b, is_empty, f"{op}() of nothing")
    return last[_TOTAL]
