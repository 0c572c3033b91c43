"""Writes ops of the vector dialect, as a `program` or as a `host` function that prints."""

import math
import re
import sys

OPERANDS = """
  %numbers = arith.constant dense<[[5, -2, 7, 1], [-9, 4, 0, 300]]> : vector<2x4xi32>
  %seeds = vector.broadcast %seed : i32 to vector<2x4xi32>
  %m = arith.addi %numbers, %seeds : vector<2x4xi32>
  %a = vector.extract %m[0] : vector<4xi32> from vector<2x4xi32>
  %b = vector.extract %m[1] : vector<4xi32> from vector<2x4xi32>
  %pair = vector.from_elements %seed, %seed : vector<2xi32>
  %square = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %real = arith.sitofp %a : vector<4xi32> to vector<4xf32>
  %x = arith.sitofp %seed : i32 to f32
  %bytes = arith.trunci %b : vector<4xi32> to vector<4xi8>
  %three = arith.index_cast %seed : i32 to index
  %two = arith.constant 2 : index
  %one = arith.subi %three, %two : index
  %mask = vector.create_mask %three : vector<4xi1>
  %is = arith.cmpi slt, %one, %two : index
  %single = vector.broadcast %seed : i32 to vector<i32>
"""
PRODUCT = """{indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>,
  affine_map<(i, j, k) -> (j, i)>], iterator_types = ["parallel", "parallel", "reduction"]}"""
DOT = """{indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
  iterator_types = ["reduction"]}"""

# The type of the results, their number, and the op. `<...>` stands for `vector<...>`.
CASES = [
    ("<4xi32>", 1, "arith.select %mask, %a, %b : <4xi1>, <4xi32>"),
    ("<4xi32>", 1, "arith.select %is, %b, %a : <4xi32>"),
    ("<4xi32>", 2, "arith.mulsi_extended %a, %b : <4xi32>"),
    ("<4xf32>", 1, "vector.fma %real, %real, %real : <4xf32>"),
    ("<3xindex>", 1, "vector.step : <3xindex>"),
    ("<2x3xi1>", 1, "vector.constant_mask [1, 2] : <2x3xi1>"),
    ("<2x4xi1>", 1, "vector.create_mask %one, %three : <2x4xi1>"),
    ("<2x4xi32>", 1, "vector.broadcast %b : <4xi32> to <2x4xi32>"),
    ("<2xi32>", 1, "vector.broadcast %single : <i32> to <2xi32>"),
    ("<4x1x2xi32>", 1, "vector.shape_cast %m : <2x4xi32> to <4x1x2xi32>"),
    ("<4x3x2xi32>", 1, "vector.broadcast %r10 : <4x1x2xi32> to <4x3x2xi32>"),
    ("<3x2x4xi32>", 1, "vector.transpose %r11, [1, 2, 0] : <4x3x2xi32> to <3x2x4xi32>"),
    ("i32", 1, "vector.extract %m[1, %three] : i32 from <2x4xi32>"),
    ("<2x4xi32>", 1, "vector.insert %seed, %m[1, %one] : i32 into <2x4xi32>"),
    ("<2x4xi32>", 1, "vector.insert %b, %m[0] : <4xi32> into <2x4xi32>"),
    ("i32", 4, "vector.to_elements %b : <4xi32>"),
    ("<3xi32>", 1, "vector.shuffle %a, %pair [5, 0, 2] : <4xi32>, <2xi32>"),
    ("<3x4xi32>", 1, "vector.shuffle %m, %r14 [3, 1, 0] : <2x4xi32>, <2x4xi32>"),
    ("<2x8xi32>", 1, "vector.interleave %m, %r15 : <2x4xi32> -> <2x8xi32>"),
    ("<2xi32>", 2, "vector.deinterleave %b : <4xi32> -> <2xi32>"),
    ("<1x2xi32>", 1, "vector.extract_strided_slice %m {offsets = [1, 1], sizes = [1, 2], "
     "strides = [1, 1]} : <2x4xi32> to <1x2xi32>"),
    ("<2x4xi32>", 1, "vector.insert_strided_slice %pair, %m {offsets = [1, 2], strides = [1]} "
     ": <2xi32> into <2x4xi32>"),
    ("<1xi32>", 1, "vector.bitcast %bytes : <4xi8> to <1xi32>"),
    ("<8xi16>", 1, "vector.bitcast %real : <4xf32> to <8xi16>"),
    ("<1xi4>", 1, "vector.bitcast %mask : <4xi1> to <1xi4>"),
    *[("i32", 1, f"vector.reduction <{kind}>, %b : <4xi32> into i32")
      for kind in "add mul minui minsi maxui maxsi and or xor".split()],
    *[("f32", 1, f"vector.reduction <{kind}>, %real, %x : <4xf32> into f32")
      for kind in "add mul minnumf maxnumf minimumf maximumf".split()],
    ("i32", 1, "vector.mask %mask { vector.reduction <maxsi>, %b : <4xi32> into i32 } "
     ": <4xi1> -> i32"),
    ("<4xi32>", 1, "vector.multi_reduction <mul>, %m, %a [0] : <2x4xi32> to <4xi32>"),
    ("<2xi32>", 1, "vector.multi_reduction <add>, %m, %pair [1] : <2x4xi32> to <2xi32>"),
    ("<2x4xi32>", 1, "vector.outerproduct %pair, %b, %m : <2xi32>, <4xi32>"),
    ("<4xf32>", 1, "vector.outerproduct %real, %x, %real : <4xf32>, f32"),
    ("<2x2xi32>", 1, f"vector.contract {PRODUCT} %m, %r15, %square "
     ": <2x4xi32>, <2x4xi32> into <2x2xi32>"),
    ("i32", 1, f"vector.contract {DOT} %a, %b, %seed : <4xi32>, <4xi32> into i32"),
    ("<4xi32>", 1, "scf.if %is -> <4xi32> { scf.yield %b : <4xi32> } "
     "else { scf.yield %a : <4xi32> }"),
    ("<4xi32>", 1, "scf.index_switch %three -> <4xi32> case 3 { scf.yield %b : <4xi32> } "
     "default { scf.yield %a : <4xi32> }"),
    ("<4xi32>", 1, """scf.while (%v = %a) : (<4xi32>) -> <4xi32> {
       %least = vector.reduction <minsi>, %v : <4xi32> into i32
       %more = arith.cmpi slt, %least, %seed : i32
       scf.condition(%more) %v : <4xi32>
     } do { ^bb0(%v: <4xi32>):
       %next = arith.addi %v, %a : <4xi32>
       scf.yield %next : <4xi32> }"""),
]
# The size of the buffer in the test. Zeros follow the results.
LENGTH = 400

is_host = sys.argv[1] == "host"
lines = [OPERANDS]
stored = 0


def emit(op):
    lines.append(f"  %t{len(lines)} = {op}")
    return f"%t{len(lines) - 1}"


def store(value):
    global stored
    place = emit(f"arith.constant {stored} : i32")
    lines.append(f"  vector.print {value} : i64" if is_host
                 else f"  vyre.store {value}, %out[{place}] : !vyre.buffer<i64, write>")
    stored += 1


for number, (kind, results, op) in enumerate(CASES, 1):
    lines.append(f"  %r{number}:{results} = {op}")
    *shape, element = re.split(r"(?<=\d)x", kind.strip("<>"))
    count = math.prod(map(int, shape))
    cast = {"f32": "fptosi", "index": "index_cast"}.get(element, "extsi")
    for result in range(results):
        whole = f"%r{number}#{result}"
        flat = shape and emit(f"vector.shape_cast {whole} : {kind} to <{count}x{element}>")
        for i in range(count):
            value = whole
            if shape:
                value = emit(f"vector.extract {flat}[{i}] : {element} from <{count}x{element}>")
            store(emit(f"arith.{cast} {value} : {element} to i64"))
assert stored <= LENGTH, stored
while stored < LENGTH:
    store(emit("arith.constant 0 : i64"))

body = re.sub(r"(?<!\w)<(\d+x|i32>)", r"vector<\1", "\n".join(lines))
if is_host:
    print("func.func @main() {\n  %seed = arith.constant 3 : i32", body, "\n  return\n}")
else:
    print("vyre.program @ops(%seed: i32, %out: !vyre.buffer<i64, write>) level(work) {",
          body, "\n}")
