"""Finds a function's syntax tree, and watches what the function captures."""

import ast
import dis
import functools
import linecache
import sys
import warnings
from collections.abc import Callable, Iterator
from types import CodeType, MethodType
from typing import Any

from .values import Refusal

Definition = ast.FunctionDef | ast.Lambda
MISSING = object()
_TELLING = {*dis.hasconst, *dis.hasname, *dis.haslocal, *dis.hascompare,
            *(dis.opmap[name] for name in ("BINARY_OP", "CONTAINS_OP"))}


def text_of(file: str, globals: dict[str, Any] | None = None) -> str:
    if file == "<string>" and sys.argv[:1] == ["-c"] and len(sys.orig_argv) > len(sys.argv):
        return sys.orig_argv[-len(sys.argv)]
    return "".join(linecache.getlines(file, globals))


def _all_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _all_code(constant)


def _fingerprint(code: CodeType) -> list[object]:
    """What two compilations of one text share, whatever surrounds it."""
    return [step.argval for each in _all_code(code) for step in dis.get_instructions(each)
            if step.opcode in _TELLING and not isinstance(step.argval, CodeType)]


@functools.lru_cache(maxsize=16)
def _parse(text: str, file: str) -> tuple[list[Definition], list[CodeType]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, file)
            code = compile(tree, file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError):
        return [], []
    return ([node for node in ast.walk(tree) if isinstance(node, (ast.FunctionDef, ast.Lambda))],
            list(_all_code(code)))


def _is_at(node: Definition, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        starts: list[ast.AST] = [*node.decorator_list, node]
        return (node.name, starts[0].lineno) == (code.co_name, code.co_firstlineno)
    # Of several lambdas on a line, it is the innermost whose body holds all its operations.
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    return (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno) and all(
        start <= (step.positions.lineno, step.positions.col_offset) < end
        for step in dis.get_instructions(code)
        if step.positions and step.positions.end_col_offset and step.opname != "RETURN_VALUE")


def _search(code: CodeType, text: str) -> Definition | None:
    nodes, codes = _parse(text, code.co_filename)
    node = next((each for each in reversed(nodes) if _is_at(each, code)), None)
    # pytest rewrites assertions, so a function that has one cannot be compared.
    if node and ("@py_assert" in str(code.co_varnames) or "@pytest_ar" in code.co_names or any(
            each.co_firstlineno == code.co_firstlineno and _fingerprint(each) == _fingerprint(code)
            for each in codes)):
        return node
    return None


def find_definition(function: Any) -> Definition:
    """Refuses text that is not what Python has compiled, as after an edit of the file."""
    code: CodeType = function.__code__
    node = _search(code, text_of(code.co_filename, function.__globals__))
    if node is None:
        linecache.checkcache(code.co_filename)
        text = text_of(code.co_filename, function.__globals__)
        if not (node := _search(code, text)):
            raise Refusal(
                f"the text of '{code.co_name}' has changed since Python read it, or is no plain "
                "'def'" if text else f"Python has not kept the text of '{code.co_name}'; "
                "define it in a file or a notebook")
    return node


class Captures:
    """All that a translation has read from outside the function."""

    def __init__(self) -> None:
        self._seen: dict[object, tuple[Callable[[], object], object]] = {}

    def read(self, get: Callable[..., object], owner: object, *keys: object) -> object:
        """`get(owner, *keys)`, which `are_current` will repeat."""
        again = functools.partial(get, owner, *keys)
        return self._seen.setdefault((get, id(owner), keys), (again, again()))[1]

    def are_current(self) -> bool:
        try:
            for again, old in self._seen.values():
                if (new := again()) is not old and not _is_equal(old, new):
                    return False
        except Exception:
            return False
        return True


def _is_equal(old: object, new: object) -> bool:
    if type(old) is not type(new):
        return False
    if isinstance(old, tuple) and isinstance(new, tuple):
        return len(old) == len(new) and all(a is b or _is_equal(a, b) for a, b in zip(old, new))
    if isinstance(old, MethodType):
        return old == new
    # Unlike ==, this tells 0.0 from -0.0.
    return (isinstance(old, (int, float, str)) or getattr(old, "shape", None) == ()) \
        and old == new and repr(old) == repr(new)
