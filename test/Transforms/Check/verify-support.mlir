// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-verify-support

// Of the floats, a program has those of 16 to 64 bits.
vyre.program @small(%x: f32) {
  // expected-error @below {{found 'f8E5M2'}}
  %y = arith.truncf %x : f32 to f8E5M2
}

// -----

// Blocks must have been normalised.
vyre.program @branches() {
  // expected-error @below {{cannot run on a device}}
  scf.execute_region { scf.yield }
}

// -----

// Integers have at most 64 bits.
vyre.program @wide(%x: i64) {
  // expected-error @below {{expected integers of up to 64 bits, index, f16, bf16, f32, f64 or buffers, found 'i128'}}
  %y = arith.extui %x : i64 to i128
}

// -----

// Vectors must have been scalarised.
vyre.program @vectors() {
  // expected-error @below {{found 'vector<2xi32>'}}
  %y = arith.constant dense<0> : vector<2xi32>
}

// -----

// All of the memory may be used.
vyre.program @at_the_limits() {
  %a = vyre.alloc : !vyre.buffer<49152 x i8, read_write, workgroup>
  %b = vyre.alloc : !vyre.buffer<8192 x i64, read_write, private>
}

// -----

// One byte more is too much, and is padded to eight.
// expected-error @below {{expected at most 49152 bytes of workgroup memory, found 49160; use 'vyre.scratch' for more}}
vyre.program @shared() {
  %a = vyre.alloc : !vyre.buffer<49152 x i8, read_write, workgroup>
  %b = vyre.alloc : !vyre.buffer<1 x i8, read_write, workgroup>
}

// -----

// The sum of the sizes does not wrap.
// expected-error @below {{expected at most 65536 bytes of private memory, found 34359738360}}
vyre.program @own() {
  %a = vyre.alloc : !vyre.buffer<4294967295 x i64, read_write, private>
}

// -----

!r = !vyre.buffer<i32, read>
!rw = !vyre.buffer<i32, read_write>
// The runtime cannot load a scratch length.
vyre.program @loaded_length(%b: !r, %n: i32) {
  // expected-note @below {{it cannot compute this value}}
  %x = vyre.load %b[%n] : !r
  %length = arith.addi %x, %n : i32
  // expected-error @below {{needs a size that the runtime can compute before the launch}}
  %s = vyre.scratch "s" %length : i32 -> !rw
}

// -----

!rw = !vyre.buffer<i32, read_write>
// The grid cannot depend on itself.
vyre.program @circular_grid() {
  // expected-note @below {{it cannot compute this value}}
  %n = vyre.grid_size
  %s = vyre.scratch "s" %n : i32 -> !rw
  // expected-error @below {{needs a size that the runtime can compute before the launch}}
  vyre.default_grid %n
}

// -----

!rw = !vyre.buffer<i32, read_write>
// Each round gets the same memory, so two rounds cannot both hold it.
vyre.program @carries_scratch(%first: !rw, %n: i32) level(work) {
  %last = scf.for %i = %n to %n step %n iter_args(%old = %first) -> !rw : i32 {
    // expected-error @below {{gives the same memory in each round, but what an earlier round got is still in use}}
    %new = vyre.scratch "new" %n : i32 -> !rw
    // expected-note @below {{it is used here}}
    %x = vyre.load %old[%i] : !rw
    vyre.store %x, %new[%i] : !rw
    scf.yield %new : !rw
  }
}

// -----

// The last round's buffer is done with by the time that the next one is made.
!rw = !vyre.buffer<i32, read_write>
vyre.program @hands_scratch_on(%first: !rw, %n: i32, %renews: i32) level(work) {
  %last = scf.for %i = %n to %n step %n iter_args(%old = %first) -> !rw : i32 {
    %x = vyre.load %old[%i] : !rw
    %now = arith.cmpi eq, %i, %renews : i32
    %next = scf.if %now -> !rw {
      %new = vyre.scratch "new" %n : i32 -> !rw
      scf.yield %new : !rw
    } else {
      scf.yield %old : !rw
    }
    vyre.store %x, %next[%i] : !rw
    scf.yield %next : !rw
  }
}
