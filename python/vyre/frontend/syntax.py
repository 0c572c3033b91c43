"""Questions about syntax trees."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

OPERATORS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|",
    ast.BitXor: "^"}
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.GeneratorExp)


def walk(nodes: Iterable[ast.AST], stop: tuple[type, ...] = _SCOPES) -> Iterator[ast.AST]:
    """All nodes of one scope, with those that begin another."""
    for node in nodes:
        yield node
        if not isinstance(node, stop):
            yield from walk(ast.iter_child_nodes(node), stop)


def assigned_names(nodes: Iterable[ast.AST]) -> list[str]:
    """With a repeat for each assignment."""
    return [node.id if isinstance(node, ast.Name) else node.name for node in walk(nodes)
            if isinstance(node, ast.FunctionDef)
            or isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)]


def used_names(nodes: Iterable[ast.AST]) -> set[str]:
    return {node.id for node in walk(nodes, ()) if isinstance(node, ast.Name)}


def find_break(body: Iterable[ast.AST]) -> ast.AST | None:
    """One that leaves the loop with this body."""
    for node in walk(body, (*_SCOPES, ast.For, ast.While)):
        if isinstance(node, ast.Break):
            return node
        if isinstance(node, (ast.For, ast.While)) and (found := find_break(node.orelse)):
            return found
    return None


def find_exit(body: list[ast.stmt]) -> ast.AST | None:
    """A `break` or a `return` that leaves the loop with this body."""
    return find_break(body) or next((each for each in walk(body)
                                     if isinstance(each, ast.Return)), None)


def is_endless(loop: ast.While) -> bool:
    return isinstance(loop.test, ast.Constant) and bool(loop.test.value)


def never_falls_through(body: list[ast.stmt]) -> bool:
    def leaves(node: ast.stmt) -> bool:
        if isinstance(node, ast.If):
            return never_falls_through(node.body) and never_falls_through(node.orelse)
        if isinstance(node, (ast.For, ast.While)):
            return not find_break(node.body) and (
                isinstance(node, ast.While) and is_endless(node)
                or never_falls_through(node.orelse))
        return isinstance(node, (ast.Return, ast.Raise, ast.Break, ast.Continue))

    return any(map(leaves, body))


def last_loops(body: list[ast.stmt]) -> list[ast.For]:
    """The loops after which nothing of `body` runs."""
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return last_loops(last.body) + last_loops(last.orelse)
    return [last] if isinstance(last, ast.For) else []


@dataclass
class Update:
    """A statement that combines an operand into a variable, in a way that allows any order."""

    name: str
    op: str
    operand: ast.expr

    @property
    def kind(self) -> str:
        return "+" if self.op == "-" else self.op


def as_update(node: ast.AST) -> Update | None:
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        op = OPERATORS.get(type(node.op), "")
        is_update = op in ("+", "-", "&", "|", "^")
        return Update(node.target.id, op, node.value) if is_update else None
    if not (isinstance(node, ast.Assign) and len(node.targets) == 1
            and isinstance(node.targets[0], ast.Name)):
        return None
    name, value = node.targets[0].id, node.value
    if isinstance(value, ast.Constant) and isinstance(value.value, bool):
        return Update(name, f"= {value.value}", value)
    if isinstance(value, ast.BinOp):
        op, operands = OPERATORS.get(type(value.op), ""), [value.left, value.right]
    elif isinstance(value, ast.Call) and isinstance(value.func, ast.Name) and not value.keywords:
        op, operands = value.func.id, value.args
    else:
        return None
    if op in ("+", "-", "&", "|", "^", "min", "max") and len(operands) == 2:
        for own, other in [operands] if op == "-" else [operands, operands[::-1]]:
            if isinstance(own, ast.Name) and own.id == name:
                return Update(name, op, other)
    return None
