"""Expressions."""

import ast
import builtins
import operator
from enum import Enum
from types import ModuleType
from typing import Any

from ..scalars import ArrayType, ScalarType
from . import functions, intrinsics, memory, parallel, sequences, syntax
from .arithmetic import binary, invert, minus
from .context import Context, Frame
from .folds import Generator
from .numbers import compare, negate
from .source import MISSING
from .values import (Accumulator, Bitset, Buckets, Buffer, Closure, Queue, Refusal, Scalar,
                     Sequence, Undefined, as_number, describe, is_number)

_PREDICATES = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt",
               ast.GtE: "ge"}
_NOUNS = {ast.ListComp: "a list comprehension", ast.SetComp: "a set comprehension",
          ast.DictComp: "a dict comprehension", ast.Dict: "a dict", ast.Set: "a set",
          ast.JoinedStr: "an f-string", ast.Starred: "a * here",
          ast.GeneratorExp: "a generator outside sum, min, max, any and all"}
_AT_RUN_TIME = (Scalar, Buffer, Queue, Bitset, Buckets, Sequence, Closure)
_FOLDS = (sum, min, max, any, all)


def _look_up(t: Context, name: str) -> object:
    frame: Frame | None = t.frame
    while frame and name not in frame.locals and name not in frame.variables:
        frame = frame.parent
    if frame:
        value = frame.variables.get(name, Undefined("is used before it is assigned"))
        if isinstance(value, Undefined):
            raise Refusal(f"'{name}' {value.reason}")
        if isinstance(value, Accumulator):
            raise Refusal(f"'{name}' cannot be read in this parallel loop, whose "
                          f"{parallel.HOW_TO_COMBINE}")
        return value
    function = t.frame.function
    if name in function.__code__.co_freevars:
        cell = function.__closure__[function.__code__.co_freevars.index(name)]
        value = t.captures.read(_read_cell, cell)
    elif (value := t.captures.read(dict.get, function.__globals__, name, MISSING)) is MISSING:
        value = getattr(builtins, name, MISSING)
    if value is MISSING:
        raise Refusal(f"the name '{name}' is not defined")
    return t.adopt(value)


def _read_cell(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING


def _attribute(t: Context, owner: object, name: str) -> object:
    if isinstance(owner, _AT_RUN_TIME) or is_number(owner):
        return intrinsics.find_attribute(t, owner, name)
    if isinstance(owner, ModuleType) and owner.__name__ in ("vyre", "math", "numpy"):
        value = getattr(owner, name, MISSING)
    else:
        value = t.captures.read(getattr, owner, name, MISSING)
    if value is MISSING:
        raise Refusal(f"{getattr(owner, '__name__', describe(owner))} has no '{name}'")
    return t.adopt(value)


def subscript(t: Context, owner: object, index: Any) -> object:
    if isinstance(owner, Buffer):
        return (memory.slice_of if isinstance(index, slice) else memory.load)(t, owner, index)
    if isinstance(owner, Queue):
        return memory.load_slot(t, owner, index)
    if isinstance(owner, tuple) and not isinstance(index, slice):
        return sequences.pick(t, owner, index)
    if isinstance(owner, ArrayType):
        return owner[index]
    if isinstance(owner, _AT_RUN_TIME) or not hasattr(owner, "__getitem__"):
        raise Refusal(f"{describe(owner)} has no elements")
    parts = (index.start, index.stop, index.step) if isinstance(index, slice) else index
    if any(isinstance(each, _AT_RUN_TIME) for each in
           (parts if isinstance(parts, tuple) else (parts,))):
        raise Refusal(f"{describe(owner)} from outside the program can have only a constant "
                      "index; pass an array as an argument")
    try:
        if isinstance(index, slice):
            return owner[index] if isinstance(owner, tuple) else memory.as_array(t, owner)
        return t.adopt(t.captures.read(operator.getitem, owner, index))
    except (LookupError, TypeError) as error:
        raise Refusal(f"{type(error).__name__}: {error}") from None


def _contains(t: Context, members: object, value: object) -> Scalar | bool:
    if isinstance(members, Bitset):
        return memory.has_bit(t, members, value)
    if not isinstance(members, tuple):
        raise Refusal(f"'in' needs a bitset or a tuple, found {describe(members)}")
    found: Scalar | bool = False
    for member in members:
        is_equal = _compare_two(t, ast.Eq(), value, t.adopt(member))
        found = memory.truth_of(t, binary(t.b, "|", found, is_equal))
    return found


def _compare_two(t: Context, op: ast.cmpop, x: object, y: object) -> Scalar | bool:
    if isinstance(op, (ast.In, ast.NotIn)):
        found = _contains(t, y, x)
        return found if isinstance(op, ast.In) else negate(t.b, found)
    are_settled = all(each is None or isinstance(each, (str, ScalarType, type, Enum))
                      for each in (x, y))
    if isinstance(op, (ast.Is, ast.IsNot)):
        if x is not None and y is not None and not are_settled:
            raise Refusal("'is' can only compare with None; write ==")
        return (x is y) == isinstance(op, ast.Is)
    if are_settled and isinstance(op, (ast.Eq, ast.NotEq)):
        return (x == y) == isinstance(op, ast.Eq)
    return compare(t.b, _PREDICATES[type(op)], as_number(x), as_number(y))


def _compare(t: Context, left: object, ops: list[ast.cmpop], rest: list[ast.expr]) -> object:
    right = t.evaluate(rest[0])
    holds = _compare_two(t, ops[0], left, right)
    if len(ops) == 1:
        return holds
    return t.choose(holds, lambda: _compare(t, right, ops[1:], rest[1:]), lambda: False)


def _short_circuit(t: Context, is_and: bool, operands: list[ast.expr], as_test: bool) -> object:
    first = t.test(operands[0]) if as_test else t.evaluate(operands[0])
    if len(operands) == 1:
        return first
    arms = [lambda: _short_circuit(t, is_and, operands[1:], as_test), lambda: first]
    return t.choose(memory.truth_of(t, first), *(arms if is_and else arms[::-1]))


def test(t: Context, node: ast.expr) -> Scalar | bool:
    if isinstance(node, ast.BoolOp):
        return memory.truth_of(t, _short_circuit(t, isinstance(node.op, ast.And), node.values,
                                                 as_test=True))
    return memory.truth_of(t, t.evaluate(node))


def _elements(t: Context, nodes: list[ast.expr]) -> tuple[object, ...]:
    values: list[object] = []
    for node in nodes:
        if not isinstance(node, ast.Starred):
            values.append(t.evaluate(node))
        elif isinstance(spread := t.evaluate(node.value), tuple):
            values.extend(map(t.adopt, spread))
        else:
            raise Refusal(f"* needs a tuple, found {describe(spread)}")
    return tuple(values)


def _call(t: Context, node: ast.Call) -> object:
    callee = t.evaluate(node.func)
    if node.args and isinstance(node.args[0], ast.GeneratorExp) \
            and any(callee is fold for fold in _FOLDS):
        arguments = (Generator(node.args[0]), *_elements(t, node.args[1:]))
    else:
        arguments = _elements(t, node.args)
    if any(each.arg is None for each in node.keywords):
        raise Refusal("a program cannot pass **keywords")
    keywords = {str(each.arg): t.evaluate(each.value) for each in node.keywords}
    return functions.call(t, callee, arguments, keywords)


def operator_of(op: ast.operator) -> str:
    if type(op) not in syntax.OPERATORS:
        raise Refusal("a program has no @")
    return syntax.OPERATORS[type(op)]


def evaluate(t: Context, node: ast.expr) -> object:
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        return _look_up(t, node.id)
    if isinstance(node, ast.Attribute):
        return _attribute(t, t.evaluate(node.value), node.attr)
    if isinstance(node, ast.Subscript):
        return subscript(t, t.evaluate(node.value), t.evaluate(node.slice))
    if isinstance(node, ast.Slice):
        return slice(*(each and t.evaluate(each) for each in (node.lower, node.upper, node.step)))
    if isinstance(node, (ast.Tuple, ast.List)):
        return _elements(t, node.elts)
    if isinstance(node, ast.BinOp):
        left, right = t.evaluate(node.left), t.evaluate(node.right)
        return binary(t.b, operator_of(node.op), as_number(left), as_number(right))
    if isinstance(node, ast.UnaryOp):
        if isinstance(node.op, ast.Not):
            return negate(t.b, t.test(node.operand))
        number = as_number(t.evaluate(node.operand))
        if isinstance(node.op, ast.UAdd):
            return number
        return (minus if isinstance(node.op, ast.USub) else invert)(t.b, number)
    if isinstance(node, ast.BoolOp):
        return _short_circuit(t, isinstance(node.op, ast.And), node.values, as_test=False)
    if isinstance(node, ast.Compare):
        return _compare(t, t.evaluate(node.left), node.ops, node.comparators)
    if isinstance(node, ast.IfExp):
        yes, no = node.body, node.orelse
        return t.choose(t.test(node.test), lambda: t.evaluate(yes), lambda: t.evaluate(no))
    if isinstance(node, ast.NamedExpr):
        if t.frame.is_generator:
            raise Refusal("a generator in a program cannot assign with :=")
        t.assign(node.target, t.evaluate(node.value))
        return _look_up(t, node.target.id)
    if isinstance(node, ast.Call):
        return _call(t, node)
    if isinstance(node, ast.Lambda):
        return functions.make_closure(t, node)
    noun = _NOUNS.get(type(node), repr(type(node).__name__.lower()))
    raise Refusal(f"a program cannot have {noun}")
