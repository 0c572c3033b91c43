// RUN: vyre-opt %s --vyre-mark-invariant | FileCheck %s --implicit-check-not=invariant
// RUN: vyre-opt %s --vyre-mark-invariant %remarks | FileCheck %s --check-prefix=REMARK

!r = !vyre.buffer<i32, read>
!rw = !vyre.buffer<i32, read_write>
!shared = !vyre.buffer<64 x i32, read_write, workgroup>

// Only the first load is marked: not one of written, polled or workgroup memory.
vyre.program @loads(%quiet: !rw, %written: !rw, %polled: !r, %i: i32) {
  // CHECK: vyre.load %quiet[%i] invariant
  // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}nothing writes the buffer
  %0 = vyre.load %quiet[%i] : !rw
  %view = vyre.slice %written[%i, %i] : !rw -> !r
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}the program writes a slice of 'written'
  %1 = vyre.load %view[%i] : !r
  vyre.barrier grid
  vyre.store %i, %written[%i] : !rw
  %2 = vyre.load %polled[%i] : !r
  %3 = vyre.atomic.load %polled[%i] relaxed system : !r
  %tile = vyre.alloc : !shared
  %4 = vyre.load %tile[%i] : !shared
}
