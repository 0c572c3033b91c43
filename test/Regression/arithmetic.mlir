// Forms that upstream's canonicaliser or a back end of LLVM gets wrong.
// RUN: vyre-compile %s --chip=sm_75 -o %t.vyre
// DEFINE: %{run} = vyre-run program %t.vyre --arg out=zeros:12 --print out \
// DEFINE:   --arg minus_one=-1 --arg far=0x200000003 --arg tie=0x2000002000000001 \
// DEFINE:   --arg pattern=0xc711c7 --arg minus_zero=-0.0 --arg huge=1e30
// RUN: %{run} --device cpu | FileCheck %s
// RUN: %{run} --device sim --check | FileCheck %s

!w = !vyre.buffer<i64, write>

func.func private @put(%out: !w, %at: i32, %value: i64) {
  vyre.store %value, %out[%at] : !w
  return
}

vyre.program @forms(%out: !w, %minus_one: i32, %far: i64, %tie: i64, %pattern: i32,
                    %minus_zero: f32, %huge: f32) level(work) {
  %c0 = arith.constant 0 : i32   %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32   %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32   %c5 = arith.constant 5 : i32
  %c6 = arith.constant 6 : i32   %c7 = arith.constant 7 : i32
  %c8 = arith.constant 8 : i32   %c9 = arith.constant 9 : i32
  %c10 = arith.constant 10 : i32 %c11 = arith.constant 11 : i32
  %c31 = arith.constant 31 : i32
  %zero = arith.constant 0 : i64 %one = arith.constant 1 : i64

  // A shift by 2^33 + 3 is no shift by 3, with or without a test of its own.
  // CHECK: out = 0, 0,
  %gone = arith.shrui %tie, %far : i64
  func.call @put(%out, %c0, %gone) : (!w, i32, i64) -> ()
  %last = arith.constant 63 : i64
  %near = arith.cmpi ule, %far, %last : i64
  %by = arith.andi %far, %last : i64
  %moved = arith.shli %tie, %by : i64
  %tested = arith.select %near, %moved, %zero : i64
  func.call @put(%out, %c1, %tested) : (!w, i32, i64) -> ()

  // -1 << 31 is negative, so its upper half is all ones.
  // CHECK-SAME: 4294967295,
  %least = arith.shli %minus_one, %c31 overflow<nsw> : i32
  %extended = arith.extsi %least : i32 to i64
  %half = arith.constant 32 : i64
  %upper = arith.shrui %extended, %half : i64
  func.call @put(%out, %c2, %upper) : (!w, i32, i64) -> ()

  // 2^61 + 2^37 + 1 is rounded twice, to 2^61.
  // CHECK-SAME: 2305843009213693952,
  %double = arith.sitofp %tie : i64 to f64
  %float = arith.truncf %double : f64 to f32
  %rounded = arith.fptoui %float : f32 to i64
  func.call @put(%out, %c3, %rounded) : (!w, i32, i64) -> ()

  // The cast to i32 keeps the low bits only.
  // CHECK-SAME: 3,
  %index = arith.index_cast %far : i64 to index
  %low = arith.index_cast %index : index to i32
  %back = arith.index_cast %low : i32 to index
  %kept = arith.index_cast %back : index to i64
  func.call @put(%out, %c4, %kept) : (!w, i32, i64) -> ()

  // The first byte of 0xc711c7 equals its last.
  // CHECK-SAME: 1,
  %odd = arith.trunci %pattern : i32 to i24
  %sixteen = arith.constant 16 : i24
  %top = arith.constant 0xff0000 : i24
  %raised = arith.shli %odd, %sixteen : i24
  %masked = arith.andi %odd, %top : i24
  %same = arith.cmpi eq, %raised, %masked : i24
  %same64 = arith.extui %same : i1 to i64
  func.call @put(%out, %c5, %same64) : (!w, i32, i64) -> ()

  // -0 is not below 0, so the choice is +0.
  // CHECK-SAME: 0,
  %plus_zero = arith.constant 0.0 : f32
  %below = arith.cmpf olt, %minus_zero, %plus_zero : f32
  %chosen = arith.select %below, %minus_zero, %plus_zero : f32
  %bits = arith.bitcast %chosen : f32 to i32
  %bits64 = arith.extui %bits : i32 to i64
  func.call @put(%out, %c6, %bits64) : (!w, i32, i64) -> ()

  // Conversions saturate.
  // CHECK-SAME: 1, 127,
  %bit = arith.fptoui %huge : f32 to i1
  %bit64 = arith.extui %bit : i1 to i64
  func.call @put(%out, %c7, %bit64) : (!w, i32, i64) -> ()
  %byte = arith.fptosi %huge : f32 to i8
  %byte64 = arith.extui %byte : i8 to i64
  func.call @put(%out, %c8, %byte64) : (!w, i32, i64) -> ()

  // From 2^31 - 6 to 2^31 - 1 in steps of 3, and from -100 to 100 in an i8.
  // CHECK-SAME: 2, 200,
  %most = arith.shrui %minus_one, %c1 : i32
  %from = arith.subi %most, %c5 : i32
  %few = scf.for %i = %from to %most step %c3 iter_args(%n = %zero) -> i64 : i32 {
    %next = arith.addi %n, %one : i64
    scf.yield %next : i64
  }
  func.call @put(%out, %c9, %few) : (!w, i32, i64) -> ()
  %begin = arith.constant -100 : i8 %end = arith.constant 100 : i8 %step = arith.constant 1 : i8
  %many = scf.for %i = %begin to %end step %step iter_args(%n = %zero) -> i64 : i8 {
    %next = arith.addi %n, %one : i64
    scf.yield %next : i64
  }
  func.call @put(%out, %c10, %many) : (!w, i32, i64) -> ()

  // Both arguments of the body are the branch's result, 2^33 + 3.
  // CHECK-SAME: 17179869190{{$}}
  %ends:3 = scf.while (%sum = %zero) : (i64) -> (i64, i64, i64) {
    %first = arith.cmpi eq, %sum, %zero : i64
    %value = scf.if %first -> i64 {
      %x = arith.addi %far, %sum : i64
      scf.yield %x : i64
    } else {
      scf.yield %one : i64
    }
    scf.condition(%first) %sum, %value, %value : i64, i64, i64
  } do {
  ^bb0(%sum: i64, %a: i64, %b: i64):
    %both = arith.addi %a, %b : i64
    scf.yield %both : i64
  }
  func.call @put(%out, %c11, %ends#0) : (!w, i32, i64) -> ()
}
