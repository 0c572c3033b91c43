// RUN: vyre-opt %s --vyre-watch-accesses | FileCheck %s --implicit-check-not=vyre.watch

!r = !vyre.buffer<i32, read>
!rw = !vyre.buffer<i32, read_write>
!own = !vyre.buffer<4 x i32, read_write, private>

// Accesses to a written buffer are watched. Event 5 is a read, and 6 a write.
// CHECK-LABEL: @written(
// CHECK: vyre.load %b[%i]
// CHECK: vyre.watch %c5_i32{{.*}}, %i in %b
// CHECK: vyre.store %x, %b[%j]
// CHECK: vyre.watch %c6_i32{{.*}}, %j in %b
vyre.program @written(%b: !rw, %i: i32, %j: i32) {
  %x = vyre.load %b[%i] : !rw
  vyre.store %x, %b[%j] : !rw
}

// An atomic load may wait for what nobody writes, and a fence orders the rest.
// CHECK-LABEL: @waits(
// CHECK: vyre.atomic.load
// CHECK: vyre.watch %{{.*}}, %i in %flag
// CHECK: vyre.watch %{{[^ ]*}}, %c0_i32{{$}}
// CHECK-NEXT: vyre.fence
vyre.program @waits(%flag: !r, %i: i32) {
  %seen = vyre.atomic.load %flag[%i] relaxed device : !r
  vyre.fence acquire device
}

// What nobody writes, private memory and the status block cannot race.
// CHECK-LABEL: @unwatched(
vyre.program @unwatched(%quiet: !rw, %i: i32) {
  %x = vyre.load %quiet[%i] : !rw
  %cell = vyre.alloc : !own
  vyre.store %x, %cell[%i] : !own
  %status = vyre.status : !vyre.buffer<64 x i32, read_write>
  %site = vyre.atomic.load %status[%i] relaxed device : !vyre.buffer<64 x i32, read_write>
}
