"""Prints a program whose items each sum so many loads. Load k is at line k."""

import sys

count = int(sys.argv[1])
print("""!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>
vyre.program @sum(%in: !r, %out: !w) level(work) {
  %sum0 = arith.constant 0 : i32
  %n = vyre.length %out : !w
  vyre.forall %i = %sum0 to %n {""")
for k in range(count):
    print(f"""    %k{k} = arith.constant {k} : i32
    %at{k} = arith.addi %i, %k{k} : i32
    %x{k} = vyre.load %in[%at{k}] : !r loc("loads":{k}:1)
    %sum{k + 1} = arith.addi %sum{k}, %x{k} : i32""")
print(f"    vyre.store %sum{count}, %out[%i] : !w\n  }}\n}}")
