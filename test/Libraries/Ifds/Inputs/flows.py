"""flows.py FILE FLAGS TAINT-ARGUMENT...: wants a flow at exactly the lines that end in `// flow`.

FLAGS are clang's. A line that ends in `// maybe` may have one or not.
"""

import json
import subprocess
import sys

file, flags, *arguments = sys.argv[1:]
subprocess.check_call(["clang", "-w", "-g", "-c", "-emit-llvm", *flags.split(), file, "-o", "a.bc"])
report = json.loads(
    subprocess.check_output(["vyre-taint", "a.bc", "--solve", "--json", *arguments]))
lines = list(enumerate(open(file).read().splitlines(), 1))
wanted = {number for number, line in lines if line.endswith("// flow")}
allowed = {number for number, line in lines if line.endswith("// maybe")}
found = {flow["line"] for flow in report["flows"]}
assert wanted
problems = [f"{file}:{number}: {'missed' if number in wanted else 'false flow'}: {line.strip()}"
            for number, line in lines if number in (wanted ^ found) - allowed]
problems += [f"the path to line {flow['line']} does not end there" for flow in report["flows"]
             if flow["path"][-1]["line"] != flow["line"]]
sys.exit("\n".join(problems) or None)
