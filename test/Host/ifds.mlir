// RUN: vyre-opt %s --vyre-lower-to-llvm=chip=sm_80 -o %t.mlir
// DEFINE: %{run} = mlir-runner %t.mlir --entry-point-result=void --shared-libs=%lib/libVyreRuntimeC.so,%llvm_lib/libmlir_c_runner_utils.so
// RUN: env VYRE_DEVICE=cpu %{run} | FileCheck %s --match-full-lines
// RUN: env VYRE_DEVICE=sim VYRE_CHECK=1 %{run} | FileCheck %s --match-full-lines

vyre.primitive @ifds_index_calls
vyre.primitive @ifds_solve

// Node 0 calls 1 from site 1. Node 2 follows 1, and returns to 3 at that site and to 4 at another.
memref.global constant @row_ptr : memref<6xi32> = dense<[0, 1, 2, 4, 4, 4]>
memref.global constant @col_idx : memref<4xi32> = dense<[1, 2, 3, 4]>
memref.global constant @kinds : memref<4xi8> = dense<[1, 0, 2, 2]>
memref.global constant @sites : memref<4xi32> = dense<[1, 0, 1, 2]>
memref.global constant @seeds : memref<1xi32> = dense<0>

func.func private @printI64(i64)
func.func private @printNewline()

func.func private @print(%value: i32) {
  %wide = arith.extui %value : i32 to i64
  call @printI64(%wide) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}

// Prints the status, whether logs of this length were enough, and if so the bitset of nodes.
func.func private @solve(%length: index) {
  %row_ptr = memref.get_global @row_ptr : memref<6xi32>
  %col_idx = memref.get_global @col_idx : memref<4xi32>
  %kinds = memref.get_global @kinds : memref<4xi8>
  %sites = memref.get_global @sites : memref<4xi32>
  %seeds = memref.get_global @seeds : memref<1xi32>
  %nodes = arith.constant 5 : i32
  %slots = arith.constant 256 : i32
  %zero = arith.constant 0 : i32

  %calls = memref.alloca() : memref<1xi64>
  %table = memref.alloca() : memref<2xi32>
  %count = memref.alloca() : memref<1xi32>
  %indexed = vyre.launch @ifds_index_calls(node_count = %nodes : i32,
      row_ptr = %row_ptr : memref<6xi32>, col_idx = %col_idx : memref<4xi32>,
      edge_kinds = %kinds : memref<4xi8>, edge_sites = %sites : memref<4xi32>,
      calls = %calls : memref<1xi64>, call_table = %table : memref<2xi32>,
      call_count = %count : memref<1xi32>)

  %progress = memref.alloca() : memref<7xi32>
  affine.for %i = 0 to 7 { affine.store %zero, %progress[%i] : memref<7xi32> }
  %steps = memref.alloca(%length) : memref<?xi64>
  %contexts = memref.alloca(%length) : memref<?xi32>
  %exits = memref.alloca(%length) : memref<?xi64>
  %summaries = memref.alloca(%length) : memref<?xi64>
  %reached = memref.alloca() : memref<1xi32>
  %solved = vyre.launch @ifds_solve(node_count = %nodes : i32,
      row_ptr = %row_ptr : memref<6xi32>, col_idx = %col_idx : memref<4xi32>,
      edge_kinds = %kinds : memref<4xi8>, edge_sites = %sites : memref<4xi32>,
      calls = %calls : memref<1xi64>, call_table = %table : memref<2xi32>,
      seeds = %seeds : memref<1xi32>, unbalanced = %zero : i32,
      progress = %progress : memref<7xi32>, steps = %steps : memref<?xi64>,
      contexts = %contexts : memref<?xi32>, exits = %exits : memref<?xi64>,
      summaries = %summaries : memref<?xi64>, slots = %slots : i32,
      reached = %reached : memref<1xi32>)

  %status = arith.ori %indexed, %solved : i32
  call @print(%status) : (i32) -> ()
  %done = affine.load %progress[6] : memref<7xi32>
  call @print(%done) : (i32) -> ()
  %is_done = arith.cmpi ne, %done, %zero : i32
  scf.if %is_done {
    %bits = affine.load %reached[0] : memref<1xi32>
    func.call @print(%bits) : (i32) -> ()
  }
  return
}

func.func @main() {
  %short = arith.constant 2 : index
  %long = arith.constant 64 : index
  // Logs that are too short are a fault.
  // CHECK: 7
  // CHECK-NEXT: 0
  call @solve(%short) : (index) -> ()
  // CHECK-NEXT: 0
  // CHECK-NEXT: 1
  // CHECK-NEXT: 15
  call @solve(%long) : (index) -> ()
  return
}
