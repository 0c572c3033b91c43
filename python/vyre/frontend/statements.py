"""Statements."""

import ast

from ..scalars import boolean, f64, i64
from . import expressions, functions, loops, memory, parallel, sequences, syntax
from .arithmetic import binary, minus
from .context import BREAK, NO_EXITS, RAISED, RESULT, RETURN, SKIP, Context
from .emitter import quote
from .numbers import assignable, bounds_of, convert, fit, holds, make_int, negate, trap_if
from .values import Accumulator, Buckets, Buffer, Queue, Refusal, Scalar, as_number, describe

_NOUNS = {ast.Delete: "del", ast.ClassDef: "class", ast.ImportFrom: "import",
          ast.AsyncFunctionDef: "async def"}


def _identify(t: Context, array: Buffer, index: object) -> tuple[str, str]:
    return t.b.same(array.ssa), t.b.same(index.ssa) if isinstance(index, Scalar) else repr(index)


def _store(t: Context, owner: object, index: object, value: object) -> None:
    if isinstance(owner, (tuple, Queue)):
        raise Refusal(f"the elements of {describe(owner)} cannot be assigned; "
                      "vyre.scratch makes an array")
    if isinstance(index, slice):
        parallel.fill(t, memory.slice_of(t, memory.as_array(t, owner), index), value)
    else:
        memory.store(t, owner, index, value)


def assign(t: Context, target: ast.expr, value: object) -> None:
    if isinstance(target, ast.Name):
        if type := t.frame.declared.get(target.id):
            value = fit(t.b, value, type, f"'{target.id}'")
        t.suggest_name(value, target.id)
        t.frame.variables[target.id] = value
    elif isinstance(target, ast.Subscript):
        owner, index = t.evaluate(target.value), t.evaluate(target.slice)
        _store(t, owner, index, value)
        if t.item and isinstance(owner, Buffer):
            t.item.sharing.assigned[_identify(t, owner, index)] = ast.unparse(target)
    elif isinstance(target, (ast.Tuple, ast.List)):
        if not isinstance(value, tuple) or len(value) != len(target.elts):
            raise Refusal(f"expected a tuple of {len(target.elts)}, found {describe(value)}")
        for each, part in zip(target.elts, value):
            t.assign(each, t.adopt(part))
    else:
        raise Refusal("a program can assign only to variables and to the elements of arrays")


def _update_variable(t: Context, target: ast.Name, op: str, operand: ast.expr) -> None:
    old = as_number(t.evaluate(ast.copy_location(ast.Name(target.id, ast.Load()), target)))
    value = as_number(t.evaluate(operand))
    # A total that starts from a literal is an `int` or a `float`, whatever is added to it.
    if isinstance(value, Scalar) and type(old) is float:
        old = convert(t.b, old, f64)
    elif isinstance(value, Scalar) and type(old) is int and holds(i64, bounds_of(old)):
        old = make_int(t.b, old, bounds_of(old))
    t.assign(target, binary(t.b, op, old, value, t.frame.loop.is_unordered and op in ("+", "-")))


def _start_total(t: Context, node: ast.Assign) -> None:
    """`x = x * y` makes an `int` of a literal in `x`, as `x *= y` does."""
    target, variables = node.targets[0], t.frame.variables
    if not isinstance(target, ast.Name) or target.id not in syntax.used_names([node.value]):
        return
    old = variables.get(target.id)
    if type(old) is int and holds(i64, bounds_of(old)):
        t.frame.variables = dict(variables)
        with t.b.block():
            if isinstance(t.evaluate(node.value), Scalar):
                variables[target.id] = make_int(t.b, old, bounds_of(old))
        t.frame.variables = variables


def _update_element(t: Context, target: ast.Subscript, op: str, operand: ast.expr) -> None:
    owner, index = t.evaluate(target.value), t.evaluate(target.slice)
    if t.item and isinstance(owner, Buffer) and op in ("+", "-", "&", "|", "^") \
            and not isinstance(index, slice):
        is_own = isinstance(index, Scalar) and index.ssa == t.item.counter \
            and not owner.is_made_by_item and not owner.origins & t.item.contended
        if is_own:
            t.item.sharing.own.append(owner)
        elif _identify(t, owner, index) not in t.item.sharing.assigned:
            # Another item may name the same element.
            value = as_number(t.evaluate(operand))
            if op == "-":
                op, value = "+", minus(t.b, assignable(t.b, value, owner.element, "the array"))
            memory.atomic(t, op, owner, index, value)
            return
    old = as_number(expressions.subscript(t, owner, index))
    _store(t, owner, index, binary(t.b, op, old, as_number(t.evaluate(operand)),
                                   t.frame.loop.is_unordered and op in ("+", "-")))


def _run_assert(t: Context, node: ast.Assert) -> None:
    is_true = t.test(node.test)
    message = str(node.msg.value) if isinstance(node.msg, ast.Constant) else ast.unparse(node)
    if t.depth == 0:
        # The runtime checks this before the launch if it can, so it must be sure to be reached.
        text = quote(message.replace("{}", "{ }"))
        t.b.emit(f"vyre.require {convert(t.b, is_true, boolean).ssa}, {text}")
    else:
        trap_if(t.b, negate(t.b, is_true), message)


def _run_for(t: Context, node: ast.For) -> None:
    given = t.evaluate(node.iter)
    if isinstance(given, Buckets):
        parallel.run_buckets(t, node, given)
    elif (items := sequences.as_sequence(t, given)).is_parallel:
        parallel.run_forall(t, node, items)
    elif not parallel.defer_row(t, node, items):
        loops.run_for(t, node, items)


def _run_one(t: Context, node: ast.stmt) -> None:
    update = syntax.as_update(node)
    if update and isinstance(into := t.frame.variables.get(update.name), Accumulator):
        parallel.accumulate(t, into, update)
    elif update and update.kind == "+" and isinstance(node, ast.Assign):
        assert isinstance(node.targets[0], ast.Name)
        _update_variable(t, node.targets[0], update.op, update.operand)
    elif isinstance(node, ast.Assign):
        _start_total(t, node)
        value = t.evaluate(node.value)
        for target in node.targets:
            t.assign(target, value)
    elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        _update_variable(t, node.target, expressions.operator_of(node.op), node.value)
    elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Subscript):
        _update_element(t, node.target, expressions.operator_of(node.op), node.value)
    elif isinstance(node, ast.AugAssign):
        t.assign(node.target, None)
    elif isinstance(node, ast.AnnAssign):
        type = functions.declared_type(t.evaluate(node.annotation))
        if type and isinstance(node.target, ast.Name):
            t.frame.declared[node.target.id] = type
        if node.value:
            t.assign(node.target, t.evaluate(node.value))
    elif isinstance(node, ast.Expr):
        t.evaluate(node.value)
    elif isinstance(node, ast.For):
        _run_for(t, node)
    elif isinstance(node, ast.While):
        loops.run_while(t, node)
    elif isinstance(node, ast.Continue):
        t.frame.variables[SKIP] = True
    elif isinstance(node, ast.Break):
        t.frame.variables.update({SKIP: True, BREAK: True})
    elif isinstance(node, ast.Return):
        result = t.evaluate(node.value) if node.value else None
        t.frame.variables.update({SKIP: True, BREAK: True, RETURN: True, RESULT: result})
    elif isinstance(node, ast.Assert):
        _run_assert(t, node)
    elif isinstance(node, ast.Raise):
        trap_if(t.b, True, ast.unparse(node.exc or node))
        t.frame.variables[RAISED] = True
    elif isinstance(node, ast.FunctionDef):
        t.frame.variables[node.name] = functions.make_closure(t, node)
    elif not isinstance(node, ast.Pass):
        keyword = _NOUNS.get(node.__class__, node.__class__.__name__.lower())
        raise Refusal(f"a program cannot have '{keyword}'")


def _run_if(t: Context, node: ast.If, rest: list[ast.stmt]) -> bool:
    """Whether `rest` has joined the one arm that can reach it."""
    condition = t.test(node.test)
    arms = [node.body, node.orelse]
    leaves = [syntax.never_falls_through(arm) for arm in arms]
    takes_rest = leaves[0] != leaves[1] and isinstance(condition, Scalar) \
        and not isinstance(arms[leaves[1]][-1], ast.Raise)
    if takes_rest:
        arms[leaves[0]] = arms[leaves[0]] + rest
    t.branch(condition, lambda: t.run(arms[0]), lambda: t.run(arms[1]))
    return takes_rest


def run(t: Context, body: list[ast.stmt]) -> None:
    for position, node in enumerate(body):
        rest = body[position + 1:]
        with t.at(node):
            if not isinstance(node, ast.If):
                _run_one(t, node)
            elif _run_if(t, node, rest):
                return
            skips = t.frame.variables[SKIP]
            if skips is True or RAISED in t.frame.variables:
                return
            if isinstance(skips, Scalar) and rest:
                t.branch(skips, lambda: _skip_rest(t), lambda: _run_rest(t, rest))
                return


def _skip_rest(t: Context) -> None:
    t.frame.variables[SKIP] = True


def _run_rest(t: Context, rest: list[ast.stmt]) -> None:
    t.frame.variables.update(NO_EXITS)
    t.run(rest)
