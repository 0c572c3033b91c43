// RUN: vyre-opt %s | vyre-opt --emit-bytecode | vyre-opt --mlir-print-op-generic | vyre-opt | FileCheck %s --check-prefix=TEXT
// RUN: vyre-opt %s --inline --canonicalize --cse --loop-invariant-code-motion --vyre-lower-to-llvm=chip=sm_80 -o %t.mlir
// DEFINE: %{run} = mlir-runner %t.mlir --entry-point-result=i32 --shared-libs=%lib/libVyreRuntimeC.so,%llvm_lib/libmlir_c_runner_utils.so
// RUN: env VYRE_DEVICE=cpu %{run} 2>%t.errors | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR < %t.errors
// RUN: env VYRE_DEVICE=sim VYRE_CHECK=1 %{run} 2>%t.errors | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR < %t.errors
// RUN: env VYRE_DEVICE=tpu %{run} 2>&1 | FileCheck %s --check-prefix=TPU
// TPU: the default device: expected the device auto, cuda, cpu or sim, found 'tpu'
// RUN: env VYRE_DEVICE=cpu VYRE_CHECK=1 %{run} 2>&1 | FileCheck %s --check-prefix=UNCHECKED
// UNCHECKED: VYRE_CHECK needs VYRE_DEVICE=sim

// It also links into an executable.
// RUN: vyre-opt %s --vyre-lower-to-llvm | mlir-translate --mlir-to-llvmir | llc --relocation-model=pic --filetype=obj -o %t.o
// RUN: %cc %t.o %lib/libVyreRuntimeC.so %llvm_lib/libmlir_c_runner_utils.so -Wl,-rpath,%lib:%llvm_lib -o %t
// RUN: %t | FileCheck %s

!r = !vyre.buffer<i32, read>
!rw = !vyre.buffer<i32, read_write>
!kept = !vyre.handle<i32>
!view = memref<2xi32, strided<[1], offset: 1>>

func.func private @printI64(i64)
func.func private @printF32(f32)
func.func private @printNewline()
func.func private @vyrePrintLastError()

func.func private @print(%value: i32) {
  %wide = arith.extsi %value : i32 to i64
  call @printI64(%wide) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}

func.func private @printAll(%array: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %value = memref.load %array[%i] : memref<4xi32>
    func.call @print(%value) : (i32) -> ()
  }
  return
}

func.func private @sum(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}

func.func @addAt(%data: !rw, %i: i32, %amount: i32) {
  %old = vyre.load %data[%i] : !rw
  %new = call @sum(%old, %amount) : (i32, i32) -> i32
  vyre.store %new, %data[%i] : !rw
  return
}

vyre.program @add(%data: !rw, %amount: i32, %n: i32) level(work) {
  %c0 = arith.constant 0 : i32
  vyre.forall %i = %c0 to %n { func.call @addAt(%data, %i, %amount) : (!rw, i32, i32) -> () }
}

vyre.program @shape(%out: !vyre.buffer<1 x f32, write>, %scale: f32, %unused: i8 as "not used") {
  %c0 = arith.constant 0 : i32
  %size = vyre.global_size
  %float = arith.uitofp %size : i32 to f32
  %scaled = arith.mulf %float, %scale : f32
  %leads = vyre.is_leader grid
  scf.if %leads { vyre.store %scaled, %out[%c0] : !vyre.buffer<1 x f32, write> }
}

// TEXT: vyre.primitive @search = "bfs" set {kinds = 0 : i64, max_steps = "2", parents = false, pull = 0 : i64}
vyre.primitive @search = "bfs" set {kinds = 0, parents = false, pull = 0, max_steps = "2"}

memref.global "private" @numbers : memref<4xi32> = dense<[10, 20, 30, 40]>
memref.global "private" constant @offsets : memref<5xi32> = dense<[0, 1, 2, 3, 3]>
memref.global "private" constant @targets : memref<3xi32> = dense<[1, 2, 3]>
memref.global "private" constant @sources : memref<1xi32> = dense<0>

func.func private @addOften(%kept: !kept) {
  %minusOne = arith.constant -1 : i32
  %four = arith.constant 4 : i32
  affine.for %i = 0 to 100 {
    // TEXT: vyre.launch @add(n = %{{.*}} : i32, data = %{{.*}} : !vyre.handle<i32>, amount = %{{.*}} : i32){{$}}
    vyre.launch @add(n = %four : i32, data = %kept : !kept, amount = %minusOne : i32)
  }
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %four = arith.constant 4 : i32
  %five = arith.constant 5 : i32
  %numbers = memref.get_global @numbers : memref<4xi32>

  // CHECK: {{^}}10
  // CHECK-NEXT: 25
  // CHECK-NEXT: 35
  // CHECK-NEXT: 40
  // CHECK-NEXT: {{^}}0
  %middle = memref.subview %numbers[1] [2] [1] : memref<4xi32> to !view
  %done = vyre.launch @add(data = %middle : !view, amount = %five : i32, n = %two : i32)
  call @printAll(%numbers) : (memref<4xi32>) -> ()
  call @print(%done) : (i32) -> ()

  // CHECK-NEXT: -90
  // CHECK-NEXT: -75
  // CHECK-NEXT: -65
  // CHECK-NEXT: -60
  // TEXT: vyre.device.alloc %{{.*}} : !vyre.handle<i32>
  // TEXT: vyre.device.upload %{{.*}} to %{{.*}} : memref<4xi32>, !vyre.handle<i32>
  // TEXT: vyre.device.download %{{.*}} to %{{.*}} : !vyre.handle<i32>, memref<4xi32>
  // TEXT: vyre.device.free
  %kept, %allocated = vyre.device.alloc %c4 : !kept
  vyre.device.upload %numbers to %kept : memref<4xi32>, !kept
  call @addOften(%kept) : (!kept) -> ()
  vyre.device.download %kept to %numbers : !kept, memref<4xi32>
  vyre.device.free %kept : !kept
  call @printAll(%numbers) : (memref<4xi32>) -> ()

  // CHECK-NEXT: {{^}}0
  // CHECK-NEXT: {{^}}1
  // CHECK-NEXT: {{^}}2
  // CHECK-NEXT: {{^}}-1
  %offsets = memref.get_global @offsets : memref<5xi32>
  %targets = memref.get_global @targets : memref<3xi32>
  %sources = memref.get_global @sources : memref<1xi32>
  vyre.launch @search(node_count = %four : i32, offsets = %offsets : memref<5xi32>,
                      targets = %targets : memref<3xi32>, sources = %sources : memref<1xi32>,
                      depths = %numbers : memref<4xi32>)
  call @printAll(%numbers) : (memref<4xi32>) -> ()

  // CHECK-NEXT: {{^}}20{{$}}
  // TEXT: "not used" = %{{.*}} : i8) grid(%{{.*}}, %{{.*}}) workgroup(%{{.*}})
  %out = memref.alloca() : memref<1xf32>
  %half = arith.constant 0.5 : f32
  %byte = arith.constant -1 : i8
  vyre.launch @shape(out = %out : memref<1xf32>, scale = %half : f32, "not used" = %byte : i8)
      grid(%two, %five) workgroup(%four)
  %scaled = memref.load %out[%c0] : memref<1xf32>
  call @printF32(%scaled) : (f32) -> ()
  call @printNewline() : () -> ()

  // CHECK-NEXT: {{^}}7{{$}}
  // ERROR: vyre: error: program 'add': load from 'data' is out of bounds: index 4, length 4 at {{.*}}launch.mlir:
  %faulted = vyre.launch @add(data = %numbers : memref<4xi32>, amount = %two : i32, n = %five : i32)
  call @print(%faulted) : (i32) -> ()
  call @vyrePrintLastError() : () -> ()

  // CHECK-NEXT: {{^}}3{{$}}
  // ERROR: argument 'depths': it overlaps argument 'sources', and 'depths' is written
  %refused = vyre.launch @search(node_count = %four : i32, offsets = %offsets : memref<5xi32>,
                                 targets = %targets : memref<3xi32>, sources = %middle : !view,
                                 depths = %numbers : memref<4xi32>)
  call @print(%refused) : (i32) -> ()
  call @vyrePrintLastError() : () -> ()
  return %zero : i32
}
