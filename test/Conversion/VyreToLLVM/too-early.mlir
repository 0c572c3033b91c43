// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-convert-to-nvvm
// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-convert-to-cpu

!w = !vyre.buffer<i32, write>
vyre.program @checked(%b: !w, %i: i32) {
  // expected-error @below {{must be lowered before the conversion; --vyre-lower-to-cubin and --vyre-lower-to-cpu run all the passes}}
  vyre.store %i, %b[%i] : !w
}

// -----

vyre.program @parallel(%n: i32) level(distributed) {
  // expected-error @below {{must be lowered before the conversion}}
  vyre.forall %i = %n to %n {}
}

// -----

vyre.program @trap() {
  // expected-error @below {{must be lowered before the conversion}}
  vyre.trap "stop"
}

// -----

// expected-error @below {{must be distributed before the conversion}}
vyre.program @sequential() level(work) {}
