"""`@vyre.program`."""

import ast
import functools
import inspect
import os
import re
import struct
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any, overload

from . import _native
from .compiler import compile_program, write_whole
from .device import Device, Module, as_device, device_of
from .errors import ArgumentError, CompileError, make_error
from .frontend.source import find_definition
from .frontend.translator import Translation, translate
from .frontend.values import Refusal

# A newer GPU's driver compiles the PTX of the last.
_CHIPS = (75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121)
_FORMATS = {"bool": "?", "i8": "b", "i16": "h", "i32": "i", "i64": "q", "u8": "B", "u16": "H",
            "u32": "I", "u64": "Q", "f32": "f", "f64": "d"}
# A program keeps so many versions loaded, for all its devices and captured constants.
_MOST_LOADED = 16


def _drop_unlikely_races(messages: str, own_places: set[str]) -> str:
    """The compiler warns of any atomic beside a plain access, though `+=` is often just wary."""
    def is_unlikely(message: str) -> bool:
        places = re.findall(r"(?m)^(.*): (?:warning: plain .* may race|note: the atomic access)",
                            message)
        return len(places) == 2 and own_places.issuperset(places)

    return "".join(each for each in re.split(r"(?m)^(?=.*:\d+:\d+: (?:warning|remark): )", messages)
                   if not is_unlikely(each)).strip()


class Program:
    """A function that runs as a work-level program. Its first call compiles it.

    A call runs where its arrays are: on their GPU, or else on the CPU.
    """

    is_vyre_program = True

    def __init__(self, function: Callable[..., Any], options: Sequence[str] = (),
                 scope: dict[str, Any] | None = None) -> None:
        if not isinstance(function, FunctionType) or function.__code__.co_name == "<lambda>":
            raise CompileError(f"expected a function from a 'def', found {function!r}")
        if isinstance(options, str):
            raise ArgumentError("argument 'options': expected a list of flags, found a string")
        code = function.__code__
        try:
            node = find_definition(function)
        except Refusal as refusal:
            raise CompileError(f"{code.co_filename}:{code.co_firstlineno}: {refusal}") from None
        assert isinstance(node, ast.FunctionDef)
        functools.update_wrapper(self, function)
        self.function: Callable[..., Any] = function
        self._node, self._options = node, tuple(options)
        words = " ".join(each for each in function.__annotations__.values()
                         if isinstance(each, str))
        self._scope = {name: value for name, value in (scope or {}).items() if name in words}
        self._signature = inspect.signature(function, follow_wrapped=False)
        self._positional = -1 if code.co_kwonlyargcount else code.co_argcount
        self._translation: Translation | None = None
        self._loaded: dict[tuple[Device, str], _native.Handle] = {}

    def __repr__(self) -> str:
        return f"<vyre.Program {self.function.__qualname__}>"

    def __reduce__(self) -> str:
        return self.function.__qualname__

    def __call__(self, /, *values: Any, **named: Any) -> Any:
        if named or len(values) != self._positional:
            values = self._bind(values, named)
        return self._launch(device_of(values), values)

    def on(self, device: Device | str) -> Callable[..., Any]:
        """The program on that device. Arrays of the host's are copied there and back."""
        chosen = as_device(device)

        def launch(*values: Any, **named: Any) -> Any:
            if named or len(values) != self._positional:
                values = self._bind(values, named)
            return self._launch(chosen, values)

        return launch

    @property
    def mlir(self) -> str:
        """Its text, for `vyre-opt` and `vyre-compile`."""
        return self._translate().mlir

    def save(self, path: str | os.PathLike[str], options: Sequence[str] = ()) -> None:
        """Writes an artifact for all devices. `options` are further flags of `vyre-compile`."""
        artifact = self._compile(self._translate(), [*self._options, *options])
        try:
            write_whole(Path(path).resolve(), artifact)
        except OSError as error:
            raise make_error(f"cannot write {path}: {error.strerror}", "io") from None

    def _bind(self, values: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
        names = list(self._signature.parameters)[len(values):]
        if len(values) + len(named) == self._positional and all(map(named.__contains__, names)):
            return values + tuple(map(named.__getitem__, names))
        try:
            bound = self._signature.bind(*values, **named)
        except TypeError as error:
            raise ArgumentError(f"program '{self.function.__name__}': {error}") from None
        bound.apply_defaults()
        return tuple(bound.arguments.values())

    def _translate(self) -> Translation:
        known = self._translation
        if known is None or not known.captures.are_current():
            known = self._translation = translate(self.function, self._node, self._scope)
        return known

    def _compile(self, translation: Translation, options: Sequence[str]) -> bytes:
        compiled = compile_program(translation.mlir, options)
        if messages := _drop_unlikely_races(compiled.messages, translation.own_places):
            code = self.function.__code__
            warnings.warn_explicit(messages, RuntimeWarning, code.co_filename, self._node.lineno)
        return compiled.artifact

    def _load(self, device: Device, translation: Translation) -> _native.Handle:
        options = list(self._options)
        if not any(each.startswith("--chip") for each in options):
            chips = [f"sm_{chip}" for chip in _CHIPS if chip <= device.chip]
            options.append(f"--chip={chips[-1] if chips else 'none'}")
        module = Module(device, self._compile(translation, options), translation.name)
        types = [each.name for each in translation.types + translation.results]
        launcher = _native.prepare(module._handle, translation.name, types)
        for key in list(self._loaded)[:1 - _MOST_LOADED]:
            self._loaded.pop(key, None)
        self._loaded[device, translation.mlir] = launcher
        return launcher

    def _launch(self, device: Device, values: tuple[Any, ...]) -> Any:
        translation = self._translate()
        launcher = self._loaded.get((device, translation.mlir)) or self._load(device, translation)
        if not translation.results:
            _native.launch(launcher, values)
            return None
        formats = [_FORMATS[each.name] for each in translation.results]
        cells = [memoryview(bytearray(struct.calcsize(each))).cast(each) for each in formats]
        _native.launch(launcher, (*values, *cells))
        results = tuple([cell[0] for cell in cells])
        return results if translation.returns_tuple else results[0]


@overload
def program(function: Callable[..., Any], /) -> Program: ...


@overload
def program(*, options: Sequence[str] = ...) -> Callable[[Callable[..., Any]], Program]: ...


def program(function: Callable[..., Any] | None = None, /, *, options: Sequence[str] = ()) -> Any:
    """Turns an annotated function into a `Program`. `options` are flags of `vyre-compile`."""
    caller = sys._getframe(1)
    scope = None if caller.f_locals is caller.f_globals else dict(caller.f_locals)
    if function is None:
        return lambda given: Program(given, options, scope)
    return Program(function, options, scope)
