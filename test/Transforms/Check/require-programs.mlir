// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-require-programs | FileCheck %s

// A module with a program stays as it is.
// CHECK: func.func private @host()
// CHECK-NEXT: vyre.program @p()
func.func private @host()
vyre.program @p() {}

// -----

// Host code alone is refused.
// expected-error @below {{found no 'vyre.program' to lower}}
module { func.func private @host() }

// -----

// A primitive is not a program yet.
// expected-error @below {{found no 'vyre.program' to lower}}
module {
  // expected-note @below {{--vyre-build-primitives turns this into one}}
  vyre.primitive @scan
}

// -----

// The pipelines do not look into nested modules.
// expected-error @below {{found no 'vyre.program' to lower}}
module {
  // expected-note @below {{this one is in a nested module; run the pipeline on that}}
  module { vyre.program @p() {} }
}
