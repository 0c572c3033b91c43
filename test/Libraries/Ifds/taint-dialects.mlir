// RUN: vyre-taint %s --source input --sink run --solve | FileCheck %s
// CHECK: sinks 3, reached 3

func.func private @input() -> i32
func.func private @run(i32)
ml_program.global private mutable @state : i32

func.func @main(%n: index, %mask: vector<4xi1>, %empty: tensor<4xi32>) {
  %a = memref.alloc() : memref<4xi32>
  %x = call @input() : () -> i32
  %lanes = vector.broadcast %x : i32 to vector<4xi32>
  vector.maskedstore %a[%n], %mask, %lanes : memref<4xi32>, vector<4xi1>, vector<4xi32>
  %stored = memref.load %a[%n] : memref<4xi32>
  call @run(%stored) : (i32) -> ()
  %all = scf.forall (%i) in (4) shared_outs(%out = %empty) -> tensor<4xi32> {
    %one = tensor.from_elements %x : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %out[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  %inserted = tensor.extract %all[%n] : tensor<4xi32>
  call @run(%inserted) : (i32) -> ()
  ml_program.global_store @state = %x : i32
  %kept = ml_program.global_load @state : i32
  call @run(%kept) : (i32) -> ()
  return
}
