// A loop whose arguments no launch can take runs on the host, with one warning.
// RUN: %agree %s | FileCheck %s --implicit-check-not=remark --implicit-check-not=warning

// CHECK: warning: a loop runs on the host, in one thread: program 'add_loop': argument 'arg1' is written, and overlaps 'arg0'
// CHECK: warning: {{.*}} program 'count_loop': a loop has 4294967301 rounds
// CHECK: warning: {{.*}} program 'far_loop': argument '{{.*}}' spans 4294967297 elements

func.func private @add(%from: memref<4xi32>, %to: memref<4xi32>) {
  scf.forall (%i) in (4) {
    %a = memref.load %from[%i] : memref<4xi32>
    %b = memref.load %to[%i] : memref<4xi32>
    %sum = arith.addi %a, %b : i32
    memref.store %sum, %to[%i] : memref<4xi32>
  }
  return
}

func.func @count(%rows: index, %columns: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = scf.parallel (%i, %j) = (%c0, %c0) to (%rows, %columns) step (%c1, %c1) init (%c0) -> index {
    scf.reduce(%c1 : index) {
    ^bb0(%a: index, %b: index):
      %c = arith.addi %a, %b : index
      scf.reduce.return %c : index
    }
  }
  return %count : index
}

// Only two pages of the array are ever touched.
func.func @far(%length: index) -> i8 {
  %c1 = arith.constant 1 : index
  %last = arith.subi %length, %c1 : index
  %array = memref.alloc(%length) : memref<?xi8>
  scf.forall (%i) in (2) {
    %place = arith.muli %i, %last : index
    %value = arith.index_cast %i : index to i8
    memref.store %value, %array[%place] : memref<?xi8>
  }
  %value = memref.load %array[%last] : memref<?xi8>
  memref.dealloc %array : memref<?xi8>
  return %value : i8
}

memref.global "private" @first : memref<4xi32> = dense<[1, 2, 3, 4]>
memref.global "private" @second : memref<4xi32> = dense<10>

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %a = memref.get_global @first : memref<4xi32>
  %b = memref.get_global @second : memref<4xi32>
  // The host's loop must see what the launch before it wrote, and the next launch what it writes.
  call @add(%a, %b) : (memref<4xi32>, memref<4xi32>) -> ()
  call @add(%b, %b) : (memref<4xi32>, memref<4xi32>) -> ()
  call @add(%b, %a) : (memref<4xi32>, memref<4xi32>) -> ()
  call @add(%a, %a) : (memref<4xi32>, memref<4xi32>) -> ()
  %value = memref.load %a[%c3] : memref<4xi32>
  // CHECK: {{^}}64
  vector.print %value : i32

  %long = arith.constant 4294967301 : index
  %wide = arith.constant 131072 : index
  %high = arith.constant 65536 : index
  %0 = call @count(%c1, %long) : (index, index) -> index
  %1 = call @count(%wide, %high) : (index, index) -> index
  %2 = call @count(%c3, %high) : (index, index) -> index
  // CHECK-NEXT: 4294967301
  // CHECK-NEXT: 8589934592
  // CHECK-NEXT: 196608
  vector.print %0 : index
  vector.print %1 : index
  vector.print %2 : index

  %length = arith.constant 4294967297 : index
  %byte = call @far(%length) : (index) -> i8
  // CHECK-NEXT: 1
  vector.print %byte : i8
  return
}
