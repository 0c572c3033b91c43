// RUN: vyre-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: vyre-opt %s --split-input-file --verify-diagnostics | vyre-opt --split-input-file | FileCheck %s

// What is left out has its default, and all is printed.
// CHECK: @gpu() {{.*}}<gpu, lanes = 32, invocations = 1024, workgroup_bytes = 49152, private_bytes = 524288>
// CHECK: @cpu() {{.*}}<cpu, lanes = 1, invocations = 1024, workgroup_bytes = 49152, private_bytes = 262144>
vyre.program @gpu() attributes {vyre.target = #vyre.target<gpu>} {}
vyre.program @cpu() attributes {vyre.target = #vyre.target<cpu>} {}

// Limits come in any order, and a workgroup may be as large as its limit.
// CHECK: @lowered() {{.*}}<gpu, lanes = 32, invocations = 256, workgroup_bytes = 49152, private_bytes = 0>
vyre.program @lowered() workgroup_size(16, 16)
    attributes {vyre.target = #vyre.target<gpu, private_bytes = 0, invocations = 256>} {}

// -----

// expected-error @below {{expected 'lanes' of a gpu to be 32, found 64}}
#wide = #vyre.target<gpu, lanes = 64>

// -----

// expected-error @below {{expected 'lanes' of a cpu to be 1, found 32}}
#wide = #vyre.target<cpu, lanes = 32>

// -----

// expected-error @below {{expected 'invocations' of a gpu to be from 256 to 1024, found 255}}
#few = #vyre.target<gpu, invocations = 255>

// -----

// expected-error @below {{expected 'invocations' of a gpu to be from 256 to 1024, found 1025}}
#many = #vyre.target<gpu, invocations = 1025>

// -----

// expected-error @below {{expected 'invocations' of a cpu to be 1024, found 256}}
#few = #vyre.target<cpu, invocations = 256>

// -----

// expected-error @below {{expected 'workgroup_bytes' of a gpu to be from 0 to 49152, found 49153}}
#more = #vyre.target<gpu, workgroup_bytes = 49153>

// -----

// expected-error @below {{expected 'private_bytes' of a cpu to be from 0 to 262144, found 262145}}
#more = #vyre.target<cpu, private_bytes = 262145>

// -----

// expected-error @below {{expected lanes, invocations, workgroup_bytes or private_bytes}}
#unknown = #vyre.target<gpu, registers = 64>

// -----

// expected-error @below {{expected 'invocations' only once}}
#twice = #vyre.target<gpu, invocations = 256, invocations = 512>

// -----

// expected-error @below {{tpu}}
#unknown = #vyre.target<tpu>

// -----

// expected-error @below {{expected 'vyre.target' to be a '#vyre.target' on a 'vyre.program'}}
vyre.program @text() attributes {vyre.target = "gpu"} {}

// -----

// expected-error @below {{expected 'vyre.target' to be a '#vyre.target' on a 'vyre.program'}}
func.func private @host() attributes {vyre.target = #vyre.target<gpu>}

// -----

// expected-error @below {{expected a workgroup of at most 256 invocations for its target, found 272}}
vyre.program @large() workgroup_size(16, 17)
    attributes {vyre.target = #vyre.target<gpu, invocations = 256>} {}
