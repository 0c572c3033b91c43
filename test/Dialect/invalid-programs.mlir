// RUN: vyre-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{expected elements of i8, i16, i32, i64, f16, bf16, f32 or f64, found 'i1'}}
vyre.program @p(%b: !vyre.buffer<i1, read>) {}

// -----

// expected-error @below {{expected one length below 2^32}}
vyre.program @p(%b: !vyre.buffer<4294967296 x i32, read>) {}

// -----

// expected-error @below {{expected one length below 2^32}}
vyre.program @p(%b: !vyre.buffer<2 x 2 x i32, read>) {}

// -----

// expected-error @below {{one of [read, write, read_write] for access to a buffer}}
vyre.program @p(%b: !vyre.buffer<i32, modify>) {}

// -----

// expected-error @below {{one of [global, workgroup, private] for memory space}}
vyre.program @p(%b: !vyre.buffer<i32, read, shared>) {}

// -----

// expected-error @below {{expected a name for argument 0}}
vyre.program @p(%a: i32 as "") {}

// -----

// expected-error @below {{has two arguments named 'a'}}
vyre.program @p(%a: i32, %b: i32 as "a") {}

// -----

// expected-error @below {{expected argument 'a' to be a global buffer, i8, i16, i32, i64, f16, bf16, f32 or f64, found 'index'}}
vyre.program @p(%a: index) {}

// -----

!shared = !vyre.buffer<64 x i32, read_write, workgroup>
// expected-error @below {{expected argument 'a' to be a global buffer}}
vyre.program @p(%a: !shared) {}

// -----

// expected-error @below {{expected 1 argument names, found 0}}
"vyre.program"() <{sym_name = "p", arg_names = []}> ({
^entry(%a: i32):
  vyre.yield
}) : () -> ()

// -----

// expected-error @below {{expected a workgroup size on 1 to 3 axes, found 4}}
vyre.program @p() workgroup_size(1, 1, 1, 1) {}

// -----

// expected-error @below {{expected a workgroup of 1 to 1024 invocations, found 64, 32}}
vyre.program @p() workgroup_size(64, 32) {}

// -----

// expected-error @below {{expected a workgroup of 1 to 1024 invocations, found -1, -1}}
vyre.program @p() workgroup_size(-1, -1) {}

// -----

// expected-error @below {{expected a workgroup at most 64 deep, found 65}}
vyre.program @p() workgroup_size(1, 1, 65) {}

// -----

// expected-error @below {{expected the workgroup size of a work-level program to be one multiple of 32, found 48}}
vyre.program @p() level(work) workgroup_size(48) {}

// -----

// expected-error @below {{cannot yield values; write them to a buffer}}
vyre.program @p(%n: i32) { vyre.yield %n : i32 }

// -----

// expected-note @below {{the program is here}}
vyre.program @p(%n: i32) {
  // expected-error @below {{needs a work-level program; add 'level(work)'}}
  vyre.forall %i = %n to %n {}
}

// -----

// expected-note @below {{the program is here}}
vyre.program @p() level(work) {
  // expected-error @below {{depends on the launch, which a work-level program cannot observe}}
  %id = vyre.global_id
}

// -----

!shared = !vyre.buffer<64 x i32, read_write, workgroup>
// expected-note @below {{the program is here}}
vyre.program @p() level(work) {
  // expected-error @below {{depends on the launch}}
  %tile = vyre.alloc : !shared
}

// -----

!own = !vyre.buffer<4 x i32, read_write, private>
// expected-note @below {{the program is here}}
vyre.program @p() level(work) {
  // expected-error @below {{must stand in an item of a parallel op at the work level; use 'vyre.scratch' here}}
  %own = vyre.alloc : !own
}

// -----

!rw = !vyre.buffer<i32, read_write>
// expected-note @below {{the program is here}}
vyre.program @p(%n: i32) {
  scf.for %i = %n to %n step %n : i32 {
    // expected-error @below {{must stand outside control flow in a core-level program}}
    %s = vyre.scratch "s" %n : i32 -> !rw
  }
}

// -----

!r = !vyre.buffer<i32, read>
vyre.program @p(%n: i32) {
  // expected-error @below {{expected a global read_write buffer of dynamic length}}
  %s = vyre.scratch "s" %n : i32 -> !r
}

// -----

!rw = !vyre.buffer<i32, read_write>
vyre.program @p(%n: i32) level(work) {
  // expected-note @below {{the parallel op is here}}
  vyre.forall %i = %n to %n {
    // expected-error @below {{cannot stand in an item; use 'vyre.alloc' for private memory, or 'vyre.tasks'}}
    %s = vyre.scratch "s" %n : i32 -> !rw
  }
}

// -----

vyre.program @p(%n: i32) {
  // expected-note @below {{the other one is here}}
  vyre.default_grid %n
  // expected-error @below {{must be the only one in its program}}
  vyre.default_grid %n
}

// -----

vyre.program @p(%n: i32) {
  // expected-error @below {{expected 1 to 3 sizes, found 4}}
  vyre.default_grid %n, %n, %n, %n
}

// -----

vyre.program @p(%n: i32) {
  %yes = arith.constant true
  // expected-error @below {{expected 2 values, one for each '{}' in the message, found 1}}
  vyre.require %yes, "{} and {}"(%n : i32)
}

// -----

vyre.program @p(%n: i32) {
  // expected-note @below {{region branch point}}
  // expected-error @below {{along control flow edge}}
  %x = vyre.region "r" -> i64 { vyre.yield %n : i32 }
}
