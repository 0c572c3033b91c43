// RUN: mlir-opt %s %stock | %run | FileCheck %s --match-full-lines
// RUN: %lower %s | %run | FileCheck %s --match-full-lines

!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!tile = memref<16384xi32, #gpu.address_space<workgroup>>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c30 = arith.constant 30 : index

  // 60 threads on two axes sum their numbers.
  // CHECK: sum 1770, 50.0%
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c30, %sy = %c2, %sz = %c1) {
    %row = arith.muli %ty, %c30 : index
    %id = arith.addi %row, %tx : index
    %mine = arith.index_cast %id : index to i32
    %sum = gpu.all_reduce add %mine uniform {} : (i32) -> i32
    %first = arith.cmpi eq, %id, %c0 : index
    scf.if %first {
      %share = arith.constant 50.0 : f32
      gpu.printf "sum %d, %.1f%%\n", %sum, %share : i32, f32
    }
    gpu.terminator
  }

  // More dynamic memory than a kernel gets without asking.
  // CHECK-NEXT: last 16383
  %size = arith.constant 65536 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c30, %sy = %c1, %sz = %c1)
             dynamic_shared_memory_size %size {
    %raw = gpu.dynamic_shared_memory : !bytes
    %tile = memref.view %raw[%c0][] : !bytes to !tile
    %count = arith.constant 16384 : index
    scf.for %i = %tx to %count step %c30 {
      %value = arith.index_cast %i : index to i32
      memref.store %value, %tile[%i] : !tile
    }
    gpu.barrier
    %first = arith.cmpi eq, %tx, %c0 : index
    scf.if %first {
      %end = arith.subi %count, %c1 : index
      %last = memref.load %tile[%end] : !tile
      gpu.printf "last %d\n", %last : i32
    }
    gpu.terminator
  }
  return
}
