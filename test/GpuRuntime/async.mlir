// Host threads hand each other the tokens of their GPU work.
//
// RUN: mlir-opt %s --gpu-kernel-outlining --convert-gpu-to-nvvm --nvvm-attach-target \
// RUN:   --gpu-async-region --gpu-to-llvm --reconcile-unrealized-casts \
// RUN:   --gpu-module-to-binary=format=isa --async-to-async-runtime --async-runtime-ref-counting \
// RUN:   --convert-async-to-llvm --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | %run -O0 --shared-libs=%mlir_async_runtime,%mlir_runner_utils | FileCheck %s

func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %six = arith.constant 6 : i32
  %cells = memref.alloc() : memref<4xi32>
  %any = memref.cast %cells : memref<4xi32> to memref<*xi32>
  gpu.host_register %any : memref<*xi32>
  %filled = async.execute {
    gpu.memset %cells, %six : memref<4xi32>, i32
    async.yield
  }
  %scaled = async.execute [%filled] {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
      %old = memref.load %cells[%tx] : memref<4xi32>
      %factor = arith.index_cast %tx : index to i32
      %new = arith.muli %old, %factor : i32
      memref.store %new, %cells[%tx] : memref<4xi32>
      gpu.terminator
    }
    async.yield
  }
  async.await %scaled : !async.token
  // CHECK: [0, 6, 12, 18]
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  return
}

func.func private @printMemrefI32(memref<*xi32>)
