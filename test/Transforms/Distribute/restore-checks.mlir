// RUN: vyre-opt %s --vyre-restore-checks | FileCheck %s --implicit-check-not=in_bounds

!rw = !vyre.buffer<i32, read_write>

// Each kind of access loses its promise, and keeps all else.
// CHECK-LABEL: @promises(
// CHECK-NEXT: vyre.load %b[%i] invariant :
// CHECK-NEXT: vyre.store %i, %c[%i] :
// CHECK-NEXT: vyre.atomic.rmw add %i, %c[%i] relaxed device :
// CHECK-NEXT: vyre.forall
// CHECK-NEXT: vyre.bitset.set %c[%j] within workgroup :
vyre.program @promises(%b: !rw, %c: !rw, %i: i32) level(work) {
  %0 = vyre.load %b[%i] invariant in_bounds : !rw
  vyre.store %i, %c[%i] in_bounds : !rw
  %1 = vyre.atomic.rmw add %i, %c[%i] relaxed device in_bounds : !rw
  vyre.forall %j = %i to %i { vyre.bitset.set %c[%j] within workgroup in_bounds : !rw }
}
