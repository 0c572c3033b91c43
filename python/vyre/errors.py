"""What Vyre raises."""

import os


class Error(Exception):
    """Any failure of Vyre's.

    `kind` is "compile", "invalid_argument", "fault", "check", "io", "bad_input",
    "unavailable", "out_of_memory" or "driver".
    """

    kind = ""


class CompileError(Error):
    """A function cannot be a program. The message gives the line and the reason."""

    kind = "compile"


class ArgumentError(Error, TypeError, ValueError):
    """An argument cannot work. The message names it."""

    kind = "invalid_argument"


def make_error(message: str, kind: str) -> Error:
    error = ArgumentError(message) if kind == ArgumentError.kind else Error(message)
    error.kind = kind
    return error


def require_count(name: str, value: int, least: int = 0, most: int = 2**32 - 1) -> int:
    if not hasattr(value, "__index__") or not least <= value <= most:
        raise ArgumentError(
            f"argument '{name}': expected an integer from {least} to {most}, found {value!r}")
    return int(value)


def require_real(name: str, value: object) -> float:
    if isinstance(value, str) or not hasattr(value, "__float__"):
        raise ArgumentError(f"argument '{name}': expected a number, found {value!r}")
    return float(value)


def require_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise ArgumentError(f"argument '{name}': expected a string, found {type(value).__name__}")
    return value


def require_path(name: str, value: object, wanted: str = "a path") -> bytes:
    if not isinstance(value, (str, bytes, os.PathLike)):
        raise ArgumentError(f"argument '{name}': expected {wanted}, found {type(value).__name__}")
    return os.fsencode(value)
