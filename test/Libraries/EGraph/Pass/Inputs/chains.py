"""Prints chains of matrix products. With `check`, reads them back and compares with the optimum."""

import functools
import random
import re
import sys

random.seed(1)
CHAINS = [[random.randint(1, 60) for _ in range(count + 1)] for count in (*range(2, 13), 24)]


def tensor(rows, columns):
    return f"tensor<{rows}x{columns}xf32>"


def optimum(sizes):
    @functools.cache
    def least(first, last):
        return min((least(first, cut) + least(cut, last) + sizes[first] * sizes[cut] * sizes[last]
                    for cut in range(first + 1, last)), default=0)
    return least(0, len(sizes) - 1)


if sys.argv[1:] == ["check"]:
    functions = sys.stdin.read().split("func.func")[1:]
    for sizes, text in zip(CHAINS, functions, strict=True):
        shapes = re.findall(r"matmul.* : tensor<(\d+)x(\d+)xf32>, tensor<\d+x(\d+)xf32>", text)
        assert sum(int(m) * int(k) * int(n) for m, k, n in shapes) == optimum(sizes), sizes
    sys.exit()

for number, sizes in enumerate(CHAINS):
    types = [tensor(*pair) for pair in zip(sizes, sizes[1:])]
    arguments = ", ".join(f"%m{i}: {type}" for i, type in enumerate(types))
    print(f"func.func @chain{number}({arguments}) -> {tensor(sizes[0], sizes[-1])} {{")
    print("%zero = arith.constant 0.0 : f32")
    left, left_type = "%m0", types[0]
    for i in range(1, len(types)):
        type = tensor(sizes[0], sizes[i + 1])
        print(f"%e{i} = tensor.empty() : {type}")
        print(f"%z{i} = linalg.fill ins(%zero : f32) outs(%e{i} : {type}) -> {type}")
        print(f"%p{i} = linalg.matmul ins({left}, %m{i} : {left_type}, {types[i]})"
              f" outs(%z{i} : {type}) -> {type}")
        left, left_type = f"%p{i}", type
    print(f"return {left} : {left_type} }}")
