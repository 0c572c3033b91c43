// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-convert-to-nvvm --vyre-split-launches | FileCheck %s --implicit-check-not=vyre.barrier

!rw = !vyre.buffer<i32, read_write>
!shared = !vyre.buffer<64 x i32, read_write, workgroup>
// The loaded value is saved; the id and the argument are not.
// CHECK-LABEL: llvm.func @vyre_resumable(
// CHECK-SAME: %arg7: i32)
// CHECK-SAME: vyre.saved_words = array<i64: 1, 32>
// CHECK: llvm.switch %arg7
// CHECK-NEXT: 1: ^
// CHECK-NEXT: 2: ^
vyre.program @resumable(%b: !rw, %i: i32) {
  %tile = vyre.alloc : !shared
  %id = vyre.global_id x
  %x = vyre.load %b[%i] in_bounds : !rw
  vyre.barrier grid
  vyre.store %x, %tile[%id] in_bounds : !shared
  vyre.barrier grid
}

// A kernel without grid barriers is not made resumable.
// CHECK-LABEL: llvm.func @vyre_untouched(%arg0: !llvm.ptr<1>, %arg1: i32)
// CHECK-NOT: llvm.switch
vyre.program @untouched() { vyre.barrier workgroup }

// -----

// expected-error @below {{must come from --vyre-convert-to-nvvm}}
llvm.func @foreign() {
  vyre.barrier grid
  llvm.return
}
