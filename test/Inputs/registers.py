"""Assembles each stock primitive; fails if one needs over 64 registers, or spills too much."""

import os
import re
import subprocess
import sys

MOST_BYTES = {
    # These have a sort or a long fold among many other phases, and keep a few words in memory.
    "betweenness": 192,
    "bfs_batch": 192,
    "egraph_extract": 192,
    "egraph_index": 192,
    "egraph_rebuild": 192,
    "ifds_explode": 192,
    "points_to_focus": 64,
    "points_to_propagate": 64,
    "transpose": 192,
    "triangles": 192,
    # These also fold constants, in 64 bits.
    "egraph_close": 448,
    "egraph_match": 320,
}

chip, folder = sys.argv[1:]
os.makedirs(folder, exist_ok=True)
names = subprocess.check_output(["vyre-compile", "--list-primitives"], text=True).split()
assert names
problems = []
for name in names:
    ptx = os.path.join(folder, name + ".ptx")
    subprocess.check_call(
        ["vyre-compile", "--primitive", name, "--emit=ptx", f"--chip={chip}", "-o", ptx]
    )
    report = subprocess.check_output(
        ["ptxas", "-v", f"-arch={chip}", ptx, "-o", os.devnull], stderr=subprocess.STDOUT, text=True
    )
    registers = max(map(int, re.findall(r"Used (\d+) registers", report)))
    spilled = max(map(int, re.findall(r"(\d+) bytes spill", report)))
    if spilled > MOST_BYTES.get(name, 0) or registers > 64:
        problems.append(f"{name}: {registers} registers, {spilled} bytes spilled")
sys.exit("\n".join(problems) or None)
