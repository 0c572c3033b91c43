"""Fails unless each MLIR example of the given reference pages verifies in one of
a few places. The values that an example leaves undefined become arguments."""

import pathlib
import re
import subprocess
import sys

PLACES = [
    "func.func @f(ARGUMENTS) { EXAMPLE return }",
    "vyre.program @p(ARGUMENTS) level(work) { EXAMPLE }",
    "vyre.program @p(ARGUMENTS) level(core) { EXAMPLE }",
    "EXAMPLE",
]


def errors_of(example: str, place: str) -> str:
    types = dict.fromkeys(re.findall(r"%\w+", example), "i32")
    for name in re.findall(r"%\w+(?=(?:, %\w+)* =|: )", example):
        types.pop(name, None)
    while True:
        arguments = ", ".join(f"{name}: {kind}" for name, kind in types.items())
        source = place.replace("ARGUMENTS", arguments).replace("EXAMPLE", example)
        run = subprocess.run("vyre-opt", input=source, capture_output=True, text=True)
        # The parser says which type a use needs.
        wanted = re.search(r"'(%\w+)' expects different type .*: '(.*)' vs 'i32'", run.stderr)
        if not wanted or types.get(wanted[1]) != "i32":
            return f"status {run.returncode}: {run.stderr}" if run.returncode else ""
        types[wanted[1]] = wanted[2]


pages = "".join(pathlib.Path(path).read_text() for path in sys.argv[1:])
examples = re.findall(r"```mlir\n(.*?)```", pages, re.DOTALL)
assert examples
for example in examples:
    # A terminator is verified in the example of its parent.
    if any(example != other and example in other for other in examples):
        continue
    example = re.sub(r"(?m)^!.*", r"builtin.unrealized_conversion_cast to \g<0>", example)
    example = re.sub(r"(?m)^#.*", r"module attributes {test.example = \g<0>} {}", example)
    # A launch needs the example that defines its program.
    symbols = set(re.findall(r"vyre\.(?:launch|offload) (@\w+)", example))
    context = "".join(e for e in examples for name in symbols if f"vyre.program {name}(" in e)
    places = [context + place for place in PLACES]
    if all(errors_of(example, place) for place in places):
        sys.exit("\n".join([example, *(errors_of(example, place) for place in places)]))
