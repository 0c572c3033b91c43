"""Prints random functions, and a `main` that calls each: `functions.py SEED COUNT OPS`."""

import random
import sys

seed, count, size = map(int, sys.argv[1:])
random.seed(seed)
# A long function is one block.
flat = 2 * (size > 1000)
OPS = "addi addi subi subi muli muli andi ori xori divui remui shli minsi".split()


def body(values, size, prefix, depth):
    values = list(values)
    for i in range(size):
        name = f"%{prefix}{i}"
        a, b = (random.choice(values[-4:] if random.random() < 0.6 else values) for _ in "ab")
        kind = random.random()
        if kind < 0.06:
            print(f"memref.store {a}, %m[] : memref<i32>")
            print(f"{name} = memref.load %m[] : memref<i32>")
        elif kind < 0.11 and depth < 2:
            # The division would trap outside its branch.
            print(f"{name}.ok = arith.cmpi ne, {b}, %c0 : i32")
            print(f"{name} = scf.if {name}.ok -> i32 {{")
            print(f"{name}.q = arith.divui {a}, {b} : i32")
            last = body(values + [name + ".q"], 3, f"{prefix}{i}t", depth + 1)
            print(f"scf.yield {last} : i32 }} else {{")
            print(f"scf.yield {body(values, 2, f'{prefix}{i}e', depth + 1)} : i32 }}")
        else:
            op = random.choice(OPS)
            if op in ("divui", "remui", "shli"):
                b = random.choice(["%c1", "%c3", "%c8"])
            # Its factors are small, so this product keeps its promise.
            if op == "muli" and random.random() < 0.3:
                print(f"{name}.low = arith.remui {a}, %c8 : i32")
                print(f"{name} = arith.muli {name}.low, %c3 overflow<nsw, nuw> : i32")
            else:
                print(f"{name} = arith.{op} {a}, {b} : i32")
        values.append(name)
    return values[-1]


for f in range(count):
    print(f"func.func @f{f}(%a: i32, %b: i32, %c: i32, %m: memref<i32>) -> i32 {{")
    for value in (0, 1, 3, 8):
        print(f"%c{value} = arith.constant {value} : i32")
    last = body("%c0 %c1 %c3 %c8 %a %b %c".split(), size, "v", flat)
    print(f"return {last} : i32 }}")

print("func.func @main() {\n%m = memref.alloca() : memref<i32>")
for i, value in enumerate((0, 1, -7, 2**31 - 1, 123456789)):
    print(f"%x{i} = arith.constant {value} : i32")
print("memref.store %x0, %m[] : memref<i32>")
for call in range(3 * count):
    arguments = ", ".join(f"%x{random.randrange(5)}" for _ in range(3))
    print(f"%r{call} = call @f{call // 3}({arguments}, %m) : (i32, i32, i32, memref<i32>) -> i32")
    print(f"%s{call} = memref.load %m[] : memref<i32>")
    print(f"vector.print %r{call} : i32\nvector.print %s{call} : i32")
print("return }")
