"""Prints a program of the shape and size that the arguments name."""

import sys

shape, size = sys.argv[1], int(sys.argv[2])
STORE = "vyre.store %n, %b[%n] : !rw\n"


def repeat(text):
    return "".join(text.replace("#", str(i)).replace("@", str(i + 1)) for i in range(size))


arguments = ""
if shape == "nested":
    body = 'vyre.region "r" {\n' * size + STORE + "}\n" * size
elif shape == "calls":
    # Each function is shallow, but not their sum.
    print("func.func private @f0() { return }")
    for i in range(size):
        print(f'func.func private @f{i + 1}() {{ vyre.region "r" {{ vyre.region "s" {{')
        print(f"func.call @f{i}() : () -> () }} }} return }}")
    body = f"func.call @f{size}() : () -> ()\n"
elif shape == "arguments":
    arguments, body = repeat(", %a#: !rw"), STORE
elif shape == "checks":
    body = repeat(STORE)
elif shape == "chain":
    body = "%x0 = vyre.global_id\n"
    body += repeat("%y# = arith.muli %x#, %x# : i32\n%x@ = arith.addi %y#, %n : i32\n")
    body += f"vyre.store %x{size}, %b[%x0] : !rw\n"
else:
    sys.exit(f"no shape {shape}")
print("!rw = !vyre.buffer<i32, read_write>")
print(f"vyre.program @p(%b: !rw, %n: i32{arguments}) {{\n{body}}}")
