"""From a function to a `vyre.program`."""

import ast
import re
from dataclasses import dataclass, replace
from typing import Any

from ..errors import CompileError
from ..scalars import ArrayType, ScalarType, boolean, f32, find_type, i64, u8
from . import expressions, functions, memory, shapes, statements
from .context import Context, Frame, position_of
from .emitter import quote
from .numbers import convert
from .source import Captures
from .values import Buffer, Refusal, Scalar, describe, is_number


@dataclass
class Translation:
    name: str
    mlir: str
    captures: Captures
    # Of each parameter, or of its elements.
    types: list[ScalarType]
    # A further array of one element follows the parameters for each of these.
    results: list[ScalarType]
    returns_tuple: bool
    # The positions of the accesses whose index follows their item.
    own_places: set[str]


class _Translator(Context):
    def evaluate(self, node: ast.expr) -> object:
        with self.at(node):
            return expressions.evaluate(self, node)

    def test(self, node: ast.expr) -> Scalar | bool:
        with self.at(node):
            return expressions.test(self, node)

    def run(self, body: list[ast.stmt]) -> None:
        statements.run(self, body)

    def assign(self, target: ast.expr, value: object) -> None:
        with self.at(target):
            statements.assign(self, target, value)

    def call(self, callee: object, *arguments: object, **keywords: object) -> object:
        return functions.call(self, callee, arguments, keywords)


def _declare(t: Context, name: str, annotation: object) -> Scalar | Buffer:
    """A parameter as the runtime passes it."""
    is_array = isinstance(annotation, ArrayType)
    type = find_type(annotation.element if isinstance(annotation, ArrayType) else annotation)
    if not type:
        found = "none" if annotation is None else repr(annotation)
        wanted = "vyre.In[vyre.u32]" if is_array else "vyre.u32 or vyre.In[vyre.u32]"
        raise Refusal(f"expected an annotation of '{name}' such as {wanted}, found {found}")
    if isinstance(annotation, ArrayType):
        ssa = t.b.fresh(name)
        return Buffer(ssa, type, annotation.access, origins=frozenset([ssa]))
    return Scalar(t.b.fresh(name), type, (i64.min, i64.max) if annotation is int else None)


def _keep_result(t: Context, value: object, name: str) -> Buffer:
    if not is_number(value):
        raise Refusal(f"a program can return only numbers, not {describe(value)}; write arrays "
                      "to a vyre.Out argument")
    shape = shapes.join(value, value)
    assert isinstance(shape, Scalar)
    is_half = shape.type.is_float and shape.type.bits == 16
    cell = Buffer(t.b.fresh(name), f32 if is_half else shape.type, "write")
    memory.store(t, cell, 0, value)
    return cell


def _translate(t: Context, node: ast.FunctionDef, scope: dict[str, Any]) -> Translation:
    function = t.frame.function
    arguments: dict[str, Scalar | Buffer] = {}
    types = []
    for parameter in functions.parameters_of(node):
        with t.at(parameter):
            name = parameter.arg
            value = arguments[name] = _declare(t, name,
                                               functions.annotation_of(function, name, scope))
            types.append(value.element if isinstance(value, Buffer) else value.type)
            if isinstance(value, Scalar) and value.type == boolean:
                byte = arguments[name] = replace(value, type=u8)
                value = convert(t.b, byte, boolean)
            t.b.parameters[arguments[name].ssa] = shapes.mlir_type(arguments[name])
            t.frame.variables[name] = value

    result = functions.run_body(t, node)
    if result is not None:
        annotation = functions.annotation_of(function, "return", scope)
        result = functions.conform(t, result, annotation, "the result")
    values = () if result is None else result if isinstance(result, tuple) else (result,)
    # No parameter can have these names.
    names = ["return" + (f".{i}" if isinstance(result, tuple) else "") for i in range(len(values))]
    cells = [_keep_result(t, t.adopt(value), name) for value, name in zip(values, names)]
    arguments.update(zip(names, cells))

    listed = ",\n    ".join(
        f"{leaf.ssa}: {shapes.mlir_type(leaf)}"
        + ("" if name.isascii() and t.b.name_of(leaf.ssa) == name else f" as {quote(name)}")
        for name, leaf in arguments.items())
    symbol = re.sub(r"\W", "_", node.name, flags=re.ASCII)
    return Translation(symbol, t.b.render(f"vyre.program @{symbol}({listed}) level(work)"),
                       t.captures, types, [cell.element for cell in cells],
                       isinstance(result, tuple), t.own_places - t.shared_places)


def translate(function: Any, node: ast.FunctionDef, scope: dict[str, Any]) -> Translation:
    """`scope` has the names that postponed annotations may use, beside the globals."""
    t = _Translator(Frame(function, set()))
    try:
        with t.at(node):
            t.frame = functions.make_frame(function, node)
            return _translate(t, node, scope)
    except RecursionError:
        raise CompileError(f"{position_of(t.frame.file, node)}: the branches, expressions or "
                           "calls of this function are nested too deeply") from None
