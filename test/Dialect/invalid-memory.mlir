// RUN: vyre-opt %s --split-input-file --verify-diagnostics

!w = !vyre.buffer<i32, write>
// expected-note @below {{the buffer comes from here}}
vyre.program @p(%b: !w, %i: i32) {
  // expected-error @below {{expected a buffer that it may read, found '!vyre.buffer<i32, write>'}}
  %x = vyre.load %b[%i] : !w
}

// -----

!r = !vyre.buffer<i32, read>
// expected-note @below {{the buffer comes from here}}
vyre.program @p(%b: !r, %i: i32) {
  // expected-error @below {{expected a buffer that it may write}}
  vyre.store %i, %b[%i] : !r
}

// -----

!w = !vyre.buffer<i32, write>
// expected-note @below {{the buffer comes from here}}
vyre.program @p(%b: !w, %i: i32) {
  // expected-error @below {{expected a buffer that it may read}}
  vyre.bitset.set %b[%i] : !w
}

// -----

!r = !vyre.buffer<i32, read>
!rw = !vyre.buffer<i32, read_write>
// expected-note @below {{the buffer comes from here}}
vyre.program @p(%queue: !r, %count: !rw, %i: i32) {
  // expected-error @below {{expected a buffer that it may write}}
  vyre.queue.push %i to %queue, %count : !r, !rw
}

// -----

!r = !vyre.buffer<i32, read>
!rw = !vyre.buffer<i32, read_write>
vyre.program @p(%b: !r, %i: i32) {
  // expected-error @below {{expected the result to be '!vyre.buffer<i32, read>', found '!vyre.buffer<i32, read_write>'}}
  %s = vyre.slice %b[%i, %i] : !r -> !rw
}

// -----

vyre.program @p() {
  // expected-error @below {{expected workgroup or private memory; use 'vyre.scratch' for global memory}}
  %b = vyre.alloc : !vyre.buffer<4 x i32, read_write>
}

// -----

vyre.program @p() {
  // expected-error @below {{expected a read_write buffer with a static length above 0}}
  %b = vyre.alloc : !vyre.buffer<i32, read_write, workgroup>
}

// -----

vyre.program @p(%b: !vyre.buffer<i16, read>, %i: i32) {
  // expected-error @below {{expected floats, or integers of 32 or 64 bits, found 'i16'}}
  %x = vyre.atomic.load %b[%i] relaxed device : !vyre.buffer<i16, read>
}

// -----

!own = !vyre.buffer<4 x i32, read_write, private>
vyre.program @p(%i: i32) {
  %b = vyre.alloc : !own
  // expected-error @below {{expected global or workgroup memory, found private memory, which needs no atomics}}
  %slot = vyre.queue.reserve %i from %b : !own
}

// -----

!r = !vyre.buffer<i32, read>
vyre.program @p(%b: !r, %i: i32) {
  // expected-error @below {{expected relaxed, acquire or seq_cst, found release}}
  %x = vyre.atomic.load %b[%i] release device : !r
}

// -----

!w = !vyre.buffer<i32, write>
vyre.program @p(%b: !w, %i: i32) {
  // expected-error @below {{expected relaxed, release or seq_cst, found acq_rel}}
  vyre.atomic.store %i, %b[%i] acq_rel device : !w
}

// -----

!floats = !vyre.buffer<f32, read_write>
vyre.program @p(%b: !floats, %i: i32, %x: f32) {
  // expected-error @below {{expected an integer for 'minu', found 'f32'}}
  %old = vyre.atomic.rmw minu %x, %b[%i] relaxed device : !floats
}

// -----

!rw = !vyre.buffer<i32, read_write>
vyre.program @p(%b: !rw, %i: i32) {
  // expected-error @below {{cannot combine by 'exchange', whose result depends on the order}}
  vyre.reduce exchange %i into %b[%i] : !rw
}

// -----

vyre.program @p(%i: i32) {
  // expected-error @below {{cannot combine by 'exchange'}}
  %x = vyre.subgroup.scan exchange %i : i32
}

// -----

vyre.program @p(%x: f32) {
  // expected-error @below {{expected an integer for 'or', found 'f32'}}
  %y = vyre.subgroup.reduce or %x : f32
}

// -----

vyre.program @p() {
  // expected-error @below {{expected an ordering stronger than relaxed}}
  vyre.fence relaxed device
}

// -----

!floats = !vyre.buffer<f32, read_write>
vyre.program @p(%b: !floats, %i: i32) {
  // expected-error @below {{must be a buffer of i32}}
  vyre.bitset.set %b[%i] : !floats
}
