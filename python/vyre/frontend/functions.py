"""Calls. A helper's body is translated anew at each, with the types of its arguments."""

import ast
import inspect
import re
from types import FunctionType, MethodType
from typing import Any

from ..scalars import ArrayType, ScalarType, find_type
from . import intrinsics, syntax
from .context import RAISED, RESULT, RETURN, Context, Frame
from .numbers import as_int, fit
from .source import Definition, find_definition
from .values import Buffer, Closure, Intrinsic, Refusal, Undefined, describe


def parameters_of(node: Definition) -> list[ast.arg]:
    if node.args.vararg or node.args.kwarg:
        raise Refusal("a function of a program cannot take *arguments or **keywords")
    return [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]


def body_of(node: Definition) -> list[ast.stmt]:
    if isinstance(node, ast.Lambda):
        return [ast.copy_location(ast.Return(node.body), node.body)]
    return node.body


def make_frame(function: Any, node: Definition, parent: Frame | None = None) -> Frame:
    names = {each.arg for each in parameters_of(node)}
    return Frame(function, names.union(syntax.assigned_names(body_of(node))), parent)


def annotation_of(function: Any, name: str, scope: dict[str, Any] | None = None) -> object:
    annotation = function.__annotations__.get(name)
    try:
        # A quoted annotation is quoted twice where annotations are postponed.
        for _ in range(2):
            if isinstance(annotation, str):
                cells = inspect.getclosurevars(function).nonlocals
                annotation = eval(annotation, function.__globals__, {**(scope or {}), **cells})
    except Exception as error:
        raise Refusal(f"the annotation of '{name}' cannot be evaluated: {error}") from None
    return annotation


def conform(t: Context, value: object, annotation: object, role: str) -> object:
    """Gives a value the type that an annotation asks for. Others than Vyre's ask nothing."""
    if annotation is int:
        return as_int(t.b, value, role)
    if isinstance(annotation, ArrayType):
        element = find_type(annotation.element)
        if not isinstance(value, Buffer) or element not in (None, value.element):
            raise Refusal(f"expected {annotation} as {role}, found {describe(value)}")
    elif type := find_type(annotation):
        return fit(t.b, value, type, role)
    return value


def run_body(t: Context, node: Definition) -> object:
    """What the function of the present frame returns."""
    body = body_of(node)
    t.run(body)
    variables = t.frame.variables
    result = variables.get(RESULT)
    if isinstance(result, Undefined):
        raise Refusal(f"the result {result.reason}")
    if result is not None and variables[RETURN] is not True and RAISED not in variables \
            and not syntax.never_falls_through(body):
        raise Refusal("the function returns a value on some paths only")
    return result


def make_closure(t: Context, node: Definition) -> Closure:
    if isinstance(node, ast.FunctionDef) and node.decorator_list:
        raise Refusal("a function in a program cannot have a decorator")
    parameters, given = parameters_of(node), node.args
    positional = parameters[:len(parameters) - len(given.kwonlyargs)]
    defaults = [*zip(positional[::-1], given.defaults[::-1]),
                *zip(given.kwonlyargs, given.kw_defaults)]
    annotations = {each.arg: each.annotation for each in parameters}
    annotations["return"] = getattr(node, "returns", None)
    return Closure(node, t.frame,
                   {each.arg: t.evaluate(value) for each, value in defaults if value},
                   {name: t.evaluate(value) for name, value in annotations.items() if value})


def _open_function(t: Context, function: FunctionType) -> Closure:
    t.captures.read(getattr, function, "__code__")
    for name in ("__defaults__", "__kwdefaults__"):
        t.captures.read(getattr, function, name)
    for name in function.__kwdefaults__ or ():
        t.captures.read(dict.get, function.__kwdefaults__, name)
    defaults = {name: t.adopt(each.default) for name, each in
                inspect.signature(function, follow_wrapped=False).parameters.items()
                if each.default is not each.empty}
    return Closure(find_definition(function), None, defaults,
                   {name: annotation_of(function, name) for name in function.__annotations__})


def _bind(callee: Closure, name: str, arguments: tuple[object, ...],
          keywords: dict[str, object]) -> dict[str, object]:
    names = [each.arg for each in parameters_of(callee.node)]
    most = len(names) - len(callee.node.args.kwonlyargs)
    if len(arguments) > most:
        raise Refusal(f"'{name}' takes {most} arguments, not {len(arguments)}")
    for keyword in keywords:
        if keyword not in names[len(arguments):]:
            raise Refusal(f"'{name}' takes no further argument '{keyword}'")
    bound = {**callee.defaults, **dict(zip(names, arguments)), **keywords}
    for each in names:
        if each not in bound:
            raise Refusal(f"the call of '{name}' lacks the argument '{each}'")
    return bound


def _call_intrinsic(callee: Intrinsic, arguments: tuple[object, ...],
                    keywords: dict[str, object]) -> object:
    try:
        return callee.run(*arguments, **keywords)
    except TypeError as error:
        # Python's complaint about the handler's signature.
        if not re.search(r"\(\) (takes|missing|got) ", str(error)):
            raise
        given = ", ".join([*map(describe, arguments), *(f"{name}=" for name in keywords)])
        raise Refusal(f"a program cannot call {callee.name}({given})") from None


def call(t: Context, callee: Any, arguments: tuple[object, ...],
         keywords: dict[str, object]) -> object:
    if known := callee if isinstance(callee, Intrinsic) else intrinsics.find_function(t, callee):
        return _call_intrinsic(known, arguments, keywords)
    if isinstance(callee, MethodType):
        return call(t, callee.__func__, (callee.__self__, *arguments), keywords)
    if getattr(type(callee), "is_vyre_program", False):
        callee = callee.function
    if isinstance(callee, FunctionType) and str(callee.__module__).split(".")[0] != "numpy":
        function, callee = callee, _open_function(t, callee)
    elif isinstance(callee, Closure):
        function = callee.frame.function
    else:
        name = getattr(callee, "__name__", None)
        raise Refusal(f"a program cannot call {repr(name) if name else describe(callee)}")

    node: Definition = callee.node
    name = node.name if isinstance(node, ast.FunctionDef) else "lambda"
    if any(each is node for each, _, _ in t.calls):
        raise Refusal(f"'{name}' is recursive, but a program has no stack; use a loop and a queue")
    bound = {each: conform(t, value, callee.annotations.get(each), f"the argument '{each}'")
             for each, value in _bind(callee, name, arguments, keywords).items()}
    frame, outer = make_frame(function, node, callee.frame), t.frame
    frame.variables.update(bound)
    for each, value in bound.items():
        t.suggest_name(value, each)
    t.calls.append((node, t.position, t.b.location))
    t.frame = frame
    with t.at(node):
        result = run_body(t, node)
        if result is not None:
            result = conform(t, result, callee.annotations.get("return"), "the result")
    t.frame = outer
    t.calls.pop()
    return result


def declared_type(annotation: object) -> ScalarType | None:
    """The type that a variable keeps. An `int` needs none, since it grows as it must."""
    return None if annotation is int else find_type(annotation)
