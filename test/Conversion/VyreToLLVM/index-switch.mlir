// Upstream's lowering would take 2^32 + 1 for 1.

// RUN: vyre-compile %s -o %t.vyre
// RUN: vyre-run program %t.vyre --arg b=1,4294967297,8589934593,0 --print b --device cpu | FileCheck %s
// RUN: vyre-run program %t.vyre --arg b=1,4294967297,8589934593,0 --print b --device sim | FileCheck %s

// CHECK: b = 10, 20, 8589934593, 0{{$}}

!longs = !vyre.buffer<i64, read_write>
vyre.program @choose(%b: !longs) level(work) {
  %zero = arith.constant 0 : i32
  %ten = arith.constant 10 : i64
  %twenty = arith.constant 20 : i64
  %n = vyre.length %b : !longs
  vyre.forall %i = %zero to %n {
    %x = vyre.load %b[%i] : !longs
    %key = arith.index_castui %x : i64 to index
    %y = scf.index_switch %key -> i64
    case 1 { scf.yield %ten : i64 }
    case 4294967297 { scf.yield %twenty : i64 }
    default { scf.yield %x : i64 }
    vyre.store %y, %b[%i] : !longs
  }
}
