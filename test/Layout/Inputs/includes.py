"""Prints each #include under the given folder that breaks the rules of the tree."""

import re
import sys
from pathlib import Path

ERRORS = r"runtime/include/Vyre/Runtime/(Error|Support|Signature)\.h"
ABI = r"runtime/include/(Vyre/Runtime/(Artifact|\w*Abi)|Vyre-c/Runtime)\.h"
COMPILER = r"(include|lib(?!/Primitives/Host))/"
MLIR = r"(mlir|llvm)(-c)?/"

# The first pattern that matches a file says what it may include.
RULES = [
    (r"runtime/", [r"runtime/"]),
    # This plugs the simulator into the runtime, as one more device.
    (r"simulator/device/", [r"runtime/", r"simulator/(device|include)/"]),
    (r"simulator/", [r"simulator/(?!device/)", ERRORS, ABI, r"runtime/include/.*/(Cuda|Sim)/"]),
    (r"offload/", [r"offload/", r"runtime/include/Vyre-c/"]),
    (r"gpu-runtime/", [r"gpu-runtime/", r"(runtime|simulator)/include/"]),
    (r"io/", [r"io/", ERRORS]),
    (r"lib/Primitives/Host/", [r"lib/Primitives/Host/", r"runtime/include/"]),
    (r"(include/Vyre|lib)/Host/Jit\.", [COMPILER, MLIR, r"runtime/include/"]),
    (COMPILER, [COMPILER, MLIR, ERRORS, ABI]),
    (r"libraries/Stock\.", [r"libraries/Stock\.h", r"include/", MLIR]),
    (r"(libraries/\w+)/(kernels|include/Vyre/Primitives)/",
     [r"\1/(kernels|include)/", r"libraries/Stock\.h", r"include/", MLIR]),
    (r"(libraries/\w+)/(passes|include/Vyre/Passes)/",
     [r"\1/(passes|include)/", r"include/", r"runtime/include/", r"io/", MLIR]),
    (r"(libraries/\w+)/",
     [r"\1/(?!kernels|passes|include/Vyre/P)", r"runtime/include/", r"io/",
      r"lib/Primitives/Host/"]),
    (r"tools/", [r"tools/", r"(.*/)?include/", r"io/", r"gpu-runtime/", MLIR]),
    (r"python/", [r"python/", r"(?!include/)(.*/)?include/"]),
]

root = Path(sys.argv[1])
parts = "runtime offload simulator gpu-runtime io include lib libraries tools python".split()
files = [path.relative_to(root).as_posix() for part in parts
         for path in sorted((root / part).rglob("*")) if path.suffix in (".h", ".cpp")]
# Each way to spell a header.
spellings = {re.sub(r"^(.*/)?include/|^lib/", "", file): file for file in files}
spellings.update((file, file) for file in files)

for file in files:
    match, allowed = next((match, allowed) for pattern, allowed in RULES
                          if (match := re.match(pattern, file)))
    for name in re.findall(r'^\s*#\s*include\s*["<]([^">]+)', (root / file).read_text(), re.M):
        beside = (root / file).parent / name
        used = beside.resolve().relative_to(root.resolve()).as_posix() if beside.is_file() else (
            spellings.get(name) or (name if re.match(MLIR, name) else None))
        own = match.group(1) if match.groups() else ""
        if used and not any(re.match(rule.replace(r"\1", own or ""), used) for rule in allowed):
            print(f"{file} may not include {used}")
