"""Random functions against their meaning in plain Python. `VYRE_RANDOM_PROGRAMS` asks for more."""

import os
import random
import runpy

import numpy as np
import pytest
from support import agrees

VARIABLES = "x", "y", "z"


class Writer:
    """Keeps all values far below 2^63, where integers would wrap."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.loops = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def number(self, names, depth=2):
        if depth == 0 or self.random.random() < 0.2:
            return self.pick(*names, *names, str(self.random.randint(-4, 9)), "len(a)",
                             f"int(a[{self.pick(*names)} % len(a)])", str(2**32 - 2))
        x, y = self.number(names, depth - 1), self.number(names, depth - 1)
        return "(" + self.pick(
            f"{x} + {y}", f"{x} - {y}", f"{x} % 1001 * {y}", f"{x} // ({y} | 1)", f"{x} // 3",
            f"{x} % ({y} | 1)", f"{x} & {y}", f"{x} ^ {y}", f"{x} >> ({y} & 7)", f"-{x}", f"~+{x}",
            f"abs({x})", f"min({x}, {y})", f"max({x}, {y})", f"{x} and {y}", f"{x} or {y}",
            f"{x} if {self.condition(names, depth - 1)} else {y}", f"({x} < {y}) + 0") + ")"

    def condition(self, names, depth=1):
        x, y = self.number(names, depth), self.number(names, depth)
        return self.pick(f"{x} < {y}", f"{x} % 3 == 0", f"0 <= {x} <= {y}", f"not {x} & 1 or {y}")

    def block(self, names, depth, exits):
        lines = [line for _ in range(self.random.randint(1, 3))
                 for line in self.statement(names, depth, exits)]
        return ["    " + line for line in lines]

    def statement(self, names, depth, exits):
        kind = self.pick("set", "set", "add", *(["if", "if", "for", "while"] if depth else []),
                         *(["exit"] if exits else []))
        if kind == "set":
            return [f"{self.pick(*VARIABLES)} = {self.number(names)} % 100003 - 500"]
        if kind == "add":
            return [f"{self.pick(*VARIABLES)} {self.pick('+=', '-=', '^=')} "
                    f"{self.number(names, 1)} % 77"]
        if kind == "exit":
            exit = self.pick(*exits).replace("return", f"return {self.number(names, 1)}")
            return self.pick([exit], *[[f"if {self.condition(names)}: {exit}"]] * 3)
        inner, self.loops = f"k{self.loops}", self.loops + 1
        if kind == "if":
            lines = [f"if {self.condition(names)}:", *self.block(names, depth - 1, exits)]
        else:
            start, stop = (f"{self.number(names, 1)} % 9 - {self.pick(0, 3)}" for _ in range(2))
            head = [f"for {inner} in range({start}, {stop}, {self.pick(1, 1, 2, -1)}):"]
            if kind == "while":
                head = [f"{inner} = {start}", f"while {self.pick(f'{inner} < 6', 'True')}:",
                        f"    {inner} += 1", f"    if {inner} > 7: break"]
            lines = head + self.block([*names, inner], depth - 1, ["break", "continue", "return"])
        return lines + self.pick([], ["else:", *self.block(names, depth - 1, exits)])

    def module(self):
        body = [line for _ in range(2) for line in self.block([*VARIABLES, "i"], 3, ["return"])]
        return "\n".join([
            "import vyre", "def f(a, i):", "    x, y, z = 0, i, -1", *body,
            "    return x + 3 * y - z", "@vyre.program",
            "def g(a: vyre.In[vyre.i16], out: vyre.Out[vyre.i64]):",
            "    for i in vyre.forall(len(out)):", "        out[i] = f(a, i)",
            "    return f(a, len(a))", ""])


@pytest.mark.parametrize("seed", range(int(os.environ.get("VYRE_RANDOM_PROGRAMS", 25))))
def test_random_functions(tmp_path, seed):
    (path := tmp_path / "random_function.py").write_text(Writer(seed).module())
    values = np.random.default_rng(seed).integers(-300, 300, 11).astype(np.int16)
    agrees("cpu", runpy.run_path(str(path))["g"], values, np.zeros(40, np.int64))
