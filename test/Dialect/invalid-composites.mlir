// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-verify-support

vyre.program @p(%in: !vyre.buffer<i32, read>, %out: !vyre.buffer<i32, read_write>,
                %n: i32, %x: f32) level(work) {
  // expected-error @below {{expected the range to carry a start for each of 2 kinds, found 1 values}}
  vyre.fold add, or %i = %n to %n { vyre.range %n to %n carry(%n : i32) }
  of (%e: i32) { vyre.yield %e : i32 } do (%r: i32) {}
}

// -----

vyre.program @p(%in: !vyre.buffer<i32, read>, %out: !vyre.buffer<i32, read_write>,
                %n: i32, %x: f32) level(work) {
  // expected-error @below {{expected a float for 'minf', found 'i32'}}
  vyre.fold minf %i = %n to %n { vyre.range %n to %n carry(%n : i32) }
  of (%e: i32) { vyre.yield %e : i32 } do (%r: i32) {}
}

// -----

vyre.program @p(%in: !vyre.buffer<i32, read>, %out: !vyre.buffer<i32, read_write>,
                %n: i32, %x: f32) level(work) {
  %yes = arith.constant true
  // expected-error @below {{expected 'and', 'or' or 'xor' for an i1, found 'add'}}
  vyre.fold add %i = %n to %n { vyre.range %n to %n carry(%yes : i1) }
  of (%e: i32) { vyre.yield %yes : i1 } do (%r: i1) {}
}

// -----

vyre.program @p(%in: !vyre.buffer<i32, read>, %out: !vyre.buffer<i32, read_write>,
                %n: i32, %x: f32) level(work) {
  // expected-error @below {{expected 'of' to yield ('f32'), found ('i32')}}
  vyre.fold add %i = %n to %n { vyre.range %n to %n carry(%x : f32) }
  of (%e: i32) { vyre.yield %e : i32 } do (%r: f32) {}
}

// -----

vyre.program @p(%in: !vyre.buffer<i32, read>, %out: !vyre.buffer<i32, read_write>,
                %n: i32, %x: f32) level(work) {
  // expected-error @below {{expected 'of' not to write}}
  vyre.fold add %i = %n to %n { vyre.range %n to %n carry(%n : i32) } of (%e: i32) {
    // expected-note @below {{the write is here}}
    vyre.store %e, %out[%e] : !vyre.buffer<i32, read_write>
    vyre.yield %e : i32
  } do (%r: i32) {}
}

// -----

vyre.program @p(%in: !vyre.buffer<i32, read>, %out: !vyre.buffer<i32, read_write>,
                %n: i32, %x: f32) level(work) {
  // expected-error @below {{needs 'below' to group 'into' offsets}}
  %count = vyre.sort %i = %n to %n into %out : !vyre.buffer<i32, read_write> {
    vyre.yield %i : i32
  } do (%place: i32, %key: i32) {}
}

// -----

vyre.program @p(%in: !vyre.buffer<i32, read>, %out: !vyre.buffer<i32, read_write>,
                %n: i32, %x: f32) level(work) {
  // expected-error @below {{expected the first region to yield an i32 key and up to 7 scalars, found ('f32')}}
  %count = vyre.sort %i = %n to %n { vyre.yield %x : f32 } do (%place: i32, %key: f32) {}
}

// -----

vyre.program @p(%in: !vyre.buffer<i32, read>, %out: !vyre.buffer<i32, read_write>,
                %n: i32, %x: f32) level(work) {
  %loaded = vyre.load %in[%n] : !vyre.buffer<i32, read>
  // expected-error @below {{needs a 'capacity', since the runtime cannot compute the end of its items}}
  %count = vyre.sort %i = %n to %loaded { vyre.yield %i : i32 } do (%place: i32, %key: i32) {}
}

// -----

vyre.program @p(%in: !vyre.buffer<i32, read>, %out: !vyre.buffer<i32, read_write>,
                %n: i32, %x: f32) level(work) {
  // expected-note @below {{it cannot compute this value}}
  %loaded = vyre.load %in[%n] : !vyre.buffer<i32, read>
  // expected-error @below {{needs a size that the runtime can compute before the launch}}
  vyre.buckets %i = %n to %loaded { vyre.yield %i : i32 }
  take (%i: i32, %priority: i32) { vyre.range %i to %n } do (%e: i32) {}
}

// -----

vyre.program @p(%in: !vyre.buffer<i32, read>, %out: !vyre.buffer<i32, read_write>,
                %n: i32, %x: f32) level(work) {
  vyre.buckets %i = %n to %n { vyre.yield %i : i32 } take (%i: i32, %priority: i32) {
    // expected-error @below {{must stand in the body of a 'vyre.buckets'}}
    vyre.put %i at %n
    vyre.range %i to %n
  } do (%e: i32) {}
}

// -----

vyre.program @p(%in: !vyre.buffer<i32, read>, %out: !vyre.buffer<i32, read_write>,
                %n: i32, %x: f32) level(work) {
  // expected-error @below {{expected the range to carry first the two i32 that bound the item's own row}}
  vyre.intersect %i = %n to %n of %in, %in : !vyre.buffer<i32, read>, !vyre.buffer<i32, read> {
    vyre.range %i to %n
  } with (%partner: i32) { vyre.range %n to %n } do (%own: i32, %other: i32) {}
}
