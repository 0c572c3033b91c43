// Without the option `target`, a pass obeys the attribute. The option wins.

// RUN: vyre-opt %s --vyre-resolve-target | FileCheck %s --check-prefix=KEPT
// RUN: vyre-opt %s --vyre-resolve-target=target=cpu | FileCheck %s --check-prefix=KEPT
// RUN: vyre-opt %s --vyre-resolve-target=target=gpu | FileCheck %s --check-prefix=REPLACED
// RUN: vyre-opt %s --vyre-poll-faults | FileCheck %s --check-prefixes=KEPT,POLL --implicit-check-not='workgroup>'
// RUN: vyre-opt %s --vyre-privatize-reductions | FileCheck %s --check-prefixes=KEPT,REDUCE --implicit-check-not='workgroup>'
// RUN: vyre-opt %s --vyre-gather-pushes | FileCheck %s --check-prefixes=KEPT,PUSH --implicit-check-not='workgroup>'
// RUN: vyre-opt %s --vyre-poll-faults=target=gpu | FileCheck %s --check-prefixes=REPLACED,GPU
// RUN: vyre-opt %s --vyre-privatize-reductions=target=gpu | FileCheck %s --check-prefixes=REPLACED,GPU
// RUN: vyre-opt %s --vyre-gather-pushes=target=gpu | FileCheck %s --check-prefixes=REPLACED,GPU

!rw = !vyre.buffer<i32, read_write>

// A target of the right kind keeps its limits, and any other gets the defaults.
// KEPT: #vyre.target<cpu, {{.*}} private_bytes = 65536>
// REPLACED: #vyre.target<gpu, {{.*}} private_bytes = 524288>

// Each pass acts, but uses workgroup memory only for a GPU.
// POLL: vyre.atomic.load %status
// REDUCE: %sum_private = vyre.alloc
// PUSH: %queue_private = vyre.alloc
// GPU: vyre.alloc {{.*}} workgroup>
vyre.program @p(%queue: !rw, %count: !rw, %sum: !rw, %m: i32, %n: i32) level(distributed)
    attributes {vyre.target = #vyre.target<cpu, private_bytes = 65536>} {
  %more = arith.cmpi ult, %m, %n : i32
  scf.while : () -> () { scf.condition(%more) } do {
    vyre.forall %i = %m to %n {
      vyre.queue.push %i to %queue, %count : !rw, !rw
      vyre.reduce add %i into %sum[%m] : !rw
    }
    scf.yield
  }
}
