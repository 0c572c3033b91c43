// Sequential loops around parallel ones, and data that stays on the device between launches.
// RUN: %agree %s | FileCheck %s --implicit-check-not=remark --implicit-check-not=warning
// RUN: FileCheck %s --check-prefix=IR --input-file=%t.offloaded.mlir

!line = memref<?xi32>

func.func private @printMemrefI32(memref<*xi32>)

func.func private @show(%m: !line) {
  %any = memref.cast %m : !line to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  return
}

// A private function leaves its data on the device.
// IR-LABEL: func.func private @step
// IR: vyre.offload
// IR-NOT: vyre.device.sync
// IR: return
func.func private @step(%from: !line, %to: !line) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %from, %c0 : !line
  scf.parallel (%i) = (%c1) to (%n) step (%c1) {
    %left = arith.subi %i, %c1 : index
    %a = memref.load %from[%left] : !line
    %b = memref.load %from[%i] : !line
    %sum = arith.addi %a, %b : i32
    memref.store %sum, %to[%i] : !line
  }
  return
}

// A public one does not.
// IR-LABEL: func.func @reset
// IR: vyre.offload
// IR: vyre.device.sync write loc
// IR-NEXT: return
func.func @reset(%m: !line) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : !line
  scf.forall (%i) in (%n) {
    %isFirst = arith.cmpi eq, %i, %c0 : index
    %value = arith.extui %isFirst : i1 to i32
    memref.store %value, %m[%i] : !line
  }
  return
}

// The loop swaps its memrefs, and is one launch with its calls.
// IR-LABEL: func.func @swapping
// IR-NOT: scf.for
// IR: vyre.offload @swapping_loop
func.func @swapping(%a: !line, %b: !line, %rounds: index) -> !line {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last:2 = scf.for %round = %c0 to %rounds step %c1 iter_args(%from = %a, %to = %b) -> (!line, !line) {
    func.call @step(%from, %to) : (!line, !line) -> ()
    scf.yield %to, %from : !line, !line
  }
  return %last#0 : !line
}

// A reduction ends the loop, which has a temporary, a copy and a sum in order.
// IR-LABEL: func.func @until
// IR-NOT: scf.while
// IR: vyre.offload @until_loop
func.func @until(%a: !line, %limit: i32) -> (i32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %start = arith.constant 0.0 : f32
  %third = arith.constant 0.3333 : f32
  %n = memref.dim %a, %c0 : !line
  %rounds, %sum = scf.while (%done = %zero, %before = %start) : (i32, f32) -> (i32, f32) {
    %old = memref.alloc(%n) : !line
    memref.copy %a, %old : !line to !line
    func.call @step(%old, %a) : (!line, !line) -> ()
    memref.dealloc %old : !line
    %after = scf.for %i = %c0 to %n step %c1 iter_args(%s = %before) -> f32 {
      %value = memref.load %a[%i] : !line
      %real = arith.sitofp %value : i32 to f32
      %part = arith.mulf %real, %third : f32
      %next = arith.addf %s, %part : f32
      scf.yield %next : f32
    }
    %most = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%zero) -> i32 {
      %value = memref.load %a[%i] : !line
      scf.reduce(%value : i32) {
      ^bb0(%x: i32, %y: i32):
        %z = arith.maxsi %x, %y : i32
        scf.reduce.return %z : i32
      }
    }
    %count = arith.addi %done, %one : i32
    %again = arith.cmpi slt, %most, %limit : i32
    scf.condition(%again) %count, %after : i32, f32
  } do {
  ^bb0(%count: i32, %after: f32):
    scf.yield %count, %after : i32, f32
  }
  return %rounds, %sum : i32, f32
}

// Printing keeps the loop on the host, which gets back only what it touches.
// IR-LABEL: func.func @watching
// IR: scf.for
// IR-NEXT: call @step(%arg0, %arg1)
// IR-NEXT: call @step(%arg1, %arg0)
// IR-NEXT: vyre.device.sync read(%arg0
// IR-NEXT: memref.load
// IR-NEXT: vector.print
// IR-NEXT: vyre.device.sync write(%arg1
// IR-NEXT: memref.store
func.func @watching(%a: !line, %b: !line) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %round = %c0 to %c3 step %c1 {
    func.call @step(%a, %b) : (!line, !line) -> ()
    func.call @step(%b, %a) : (!line, !line) -> ()
    %value = memref.load %a[%c3] : !line
    vector.print %value : i32
    memref.store %value, %b[%c0] : !line
  }
  return
}

// Parts of an array that the device holds whole, and the other way round.
func.func @parts(%b: !line) {
  %c8 = arith.constant 8 : index
  %a = memref.alloc(%c8) : !line
  %front = memref.subview %a[0] [5] [1] : !line to memref<5xi32>
  %back = memref.subview %a[3] [5] [1] : !line to memref<5xi32, strided<[1], offset: 3>>
  %three = arith.constant 3 : i32
  %seven = arith.constant 7 : i32
  scf.forall (%i) in (5) {
    memref.store %three, %front[%i] : memref<5xi32>
  }
  scf.forall (%i) in (5) {
    memref.store %seven, %back[%i] : memref<5xi32, strided<[1], offset: 3>>
  }
  call @step(%a, %b) : (!line, !line) -> ()
  scf.forall (%i) in (5) {
    %old = memref.load %back[%i] : memref<5xi32, strided<[1], offset: 3>>
    %new = arith.muli %old, %three : i32
    memref.store %new, %back[%i] : memref<5xi32, strided<[1], offset: 3>>
  }
  call @step(%a, %b) : (!line, !line) -> ()
  // IR: vyre.device.sync free(%alloc
  // IR-NEXT: memref.dealloc
  memref.dealloc %a : !line
  return
}

func.func @main() {
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  %limit = arith.constant 1000 : i32
  %a = memref.alloc(%c8) : !line
  %b = memref.alloc(%c8) : !line
  call @reset(%a) : (!line) -> ()
  call @reset(%b) : (!line) -> ()
  %last = call @swapping(%a, %b, %c5) : (!line, !line, index) -> !line
  // CHECK: [1, 5, 10, 10, 5, 1, 0, 0]
  call @show(%last) : (!line) -> ()
  %rounds, %sum = call @until(%last, %limit) : (!line, i32) -> (i32, f32)
  // CHECK: 8
  vector.print %rounds : i32
  %bits = arith.bitcast %sum : f32 to i32
  vector.print %bits : i32
  call @reset(%a) : (!line) -> ()
  // CHECK-NEXT: {{[0-9]+}}
  // CHECK-NEXT: 0
  // CHECK-NEXT: 4
  // CHECK-NEXT: 19
  call @watching(%a, %b) : (!line, !line) -> ()
  call @parts(%b) : (!line) -> ()
  // CHECK: [19, 6, 6, 24, 42, 42, 42, 42]
  call @show(%b) : (!line) -> ()
  return
}
