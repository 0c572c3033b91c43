// A GPU updates a byte with its word, of which the buffer may have only a part,
// and the program may have written only a part.

// RUN: vyre-compile %s --chip=sm_90 -o %t.vyre
// RUN: vyre-run program %t.vyre --arg out=zeros:3 --print out --device sim --check | FileCheck %s
// CHECK: 7{{.*}}7{{.*}}7

!bytes = !vyre.buffer<i8, read_write>

vyre.program @count(%out: !bytes) level(work) {
  %zero = arith.constant 0 : i32
  %many = arith.constant 21 : i32
  %one = arith.constant 1 : i8
  %n = vyre.length %out : !bytes
  %counts = vyre.scratch "counts" %n : i32 -> !bytes
  vyre.forall %i = %zero to %many {
    %cell = arith.remui %i, %n : i32
    vyre.reduce add %one into %counts[%cell] : !bytes
  }
  vyre.forall %i = %zero to %n {
    %count = vyre.load %counts[%i] : !bytes
    vyre.store %count, %out[%i] : !bytes
  }
}
