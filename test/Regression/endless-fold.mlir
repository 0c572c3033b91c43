// Each row is four billion elements long, and only `until` ends it. Neither the
// check of 'ends' nor that of 'data' can be hoisted for these arguments.

// RUN: vyre-compile %s --chip=sm_90 -o %t.vyre
// DEFINE: %{run} = vyre-run program %t.vyre --arg ends=4000000000 --arg data=5,0 --arg out=zeros:1000 --print out
// RUN: %{run} --device cpu | FileCheck %s
// RUN: %{run} --device sim --check | FileCheck %s
// CHECK: 1{{.*}}1{{.*}}1

!in = !vyre.buffer<i32, read>
!out = !vyre.buffer<i32, write>

vyre.program @has_zero(%ends: !in, %data: !in, %out: !out) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %items = vyre.length %out : !out
  %length = vyre.length %data : !in
  %first = vyre.load %ends[%zero] : !in
  vyre.fold or %i = %zero to %items {
    %has = arith.cmpi ne, %i, %zero : i32
    %end = scf.if %has -> i32 {
      scf.yield %first : i32
    } else {
      %own = vyre.load %ends[%i] : !in
      scf.yield %own : i32
    }
    vyre.range %zero to %end carry(%zero, %i : i32, i32)
  } of (%e: i32, %row: i32) {
    %fits = arith.cmpi slt, %e, %length : i32
    %value = scf.if %fits -> i32 {
      %loaded = vyre.load %data[%e] : !in
      scf.yield %loaded : i32
    } else {
      scf.yield %one : i32
    }
    %isZero = arith.cmpi eq, %value, %zero : i32
    %bit = arith.extui %isZero : i1 to i32
    vyre.yield %bit : i32
  } until (%found: i32, %row: i32) {
    %done = arith.cmpi ne, %found, %zero : i32
    vyre.yield %done : i1
  } do (%found: i32, %row: i32) {
    vyre.store %found, %out[%row] : !out
  }
}
