// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-verify-uniformity

// A branch by workgroup allows its own barrier, but not the grid's.
vyre.program @by_workgroup(%n: i32) {
  // expected-note @below {{that depends on this 'vyre.workgroup_id', which may differ between workgroups}}
  %id = vyre.workgroup_id
  %inside = arith.cmpi ult, %id, %n : i32
  // expected-note @below {{workgroups may take different paths here}}
  scf.if %inside {
    vyre.barrier workgroup
    // expected-error @below {{must be reached by the whole grid together}}
    vyre.barrier grid
  }
}

// -----

// A loop by subgroup allows subgroup ops, but no barrier.
vyre.program @by_subgroup(%n: i32) {
  // expected-note @below {{that depends on this 'vyre.subgroup_id'}}
  %id = vyre.subgroup_id
  // expected-note @below {{subgroups may take different paths here}}
  scf.for %i = %id to %n step %n : i32 {
    %sum = vyre.subgroup.reduce add %i : i32
    // expected-error @below {{must be reached by the whole workgroup together}}
    vyre.barrier workgroup
  }
}

// -----

// A branch by lane allows no subgroup op.
vyre.program @by_lane() {
  // expected-note @below {{which may differ between invocations}}
  %first = vyre.is_leader workgroup
  // expected-note @below {{invocations may take different paths here}}
  scf.if %first {
    // expected-error @below {{must be reached by the whole subgroup together}}
    %bits = vyre.subgroup.ballot %first
  }
}

// -----

!rw = !vyre.buffer<i32, read_write>
// Invocations may disagree on a load that races with a store.
vyre.program @racing_condition(%b: !rw, %n: i32) {
  // expected-note @below {{invocations may take different paths here}}
  scf.while : () -> () {
    // expected-error @below {{must be reached by the whole grid together}}
    vyre.barrier grid
    // expected-note @below {{that depends on this 'vyre.load'}}
    %x = vyre.load %b[%n] : !rw
    %more = arith.cmpi ne, %x, %n : i32
    scf.condition(%more)
  } do {
    // expected-note @below {{this may write the buffer meanwhile; put a barrier between them}}
    vyre.store %n, %b[%n] : !rw
    scf.yield
  }
}

// -----

!rw = !vyre.buffer<i32, read_write>
// With barriers around the load they agree.
vyre.program @guarded_condition(%b: !rw, %n: i32) {
  scf.while : () -> () {
    vyre.barrier grid
    %x = vyre.load %b[%n] : !rw
    %more = arith.cmpi ne, %x, %n : i32
    scf.condition(%more)
  } do {
    vyre.barrier grid
    vyre.store %n, %b[%n] : !rw
    scf.yield
  }
}

// -----

// An item cannot hold a parallel op.
vyre.program @nested_items(%n: i32) level(work) {
  // expected-note @below {{it stands in an item of this op, which different invocations run}}
  vyre.forall %i = %n to %n {
    // expected-error @below {{must be reached by the whole grid together}}
    vyre.forall %j = %n to %n {}
  }
}

// -----

// A task can hold a parallel op, but no tasks.
vyre.program @nested_tasks(%n: i32) level(work) {
  // expected-note @below {{which different workgroups run}}
  vyre.tasks %i = %n to %n {
    vyre.forall %j = %i to %n {}
    // expected-error @below {{must be reached by the whole grid together}}
    vyre.tasks %j = %n to %n {}
  }
}
