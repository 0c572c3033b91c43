// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-convert-to-nvvm
// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-convert-to-cpu

!w = !vyre.buffer<i32, write>
// An access must have got its check.
vyre.program @checked(%b: !w, %i: i32) {
  // expected-error @below {{must be lowered before the conversion; --vyre-lower-to-cubin and --vyre-lower-to-cpu run all the passes}}
  vyre.store %i, %b[%i] : !w
}

// -----

// A parallel op must have been scheduled.
vyre.program @parallel(%n: i32) level(distributed) {
  // expected-error @below {{must be lowered before the conversion}}
  vyre.forall %i = %n to %n {}
}

// -----

// A trap must have become a fault.
vyre.program @trap() {
  // expected-error @below {{must be lowered before the conversion}}
  vyre.trap "stop"
}

// -----

// A work-level program must have been distributed.
// expected-error @below {{must be distributed before the conversion}}
vyre.program @sequential() level(work) {}
