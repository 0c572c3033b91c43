!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>
!longs = !vyre.buffer<i64, read_write>
!doubles = !vyre.buffer<f64, read_write>
!own = !vyre.buffer<2 x i32, read_write, private>

// Items are counted at their distance from `begin`.
vyre.program @forall(%visits: !rw, %begin: i32, %end: i32) level(work) {
  %c1 = arith.constant 1 : i32
  vyre.forall %i = %begin to %end {
    %own = vyre.alloc : !own
    %at = arith.subi %i, %begin : i32
    vyre.prefetch %visits[%i] : !rw
    %old = vyre.load %visits[%at] : !rw
    %slot = arith.andi %i, %c1 : i32
    vyre.store %old, %own[%slot] : !own
    %kept = vyre.load %own[%slot] : !own
    %new = arith.addi %kept, %c1 : i32
    vyre.store %new, %visits[%at] : !rw
  }
}

// Copies the bits of the items, and lists the first to insert each third.
vyre.program @bitsets(%mask: !r, %copy: !rw, %thirds: !rw, %queue: !w, %count: !rw,
    %begin: i32, %end: i32) level(work) {
  %c3 = arith.constant 3 : i32
  vyre.forall %i = %begin to %end in %mask : !r {
    vyre.bitset.set %copy[%i] : !rw
    %third = arith.divui %i, %c3 : i32
    %first = vyre.bitset.insert %thirds[%third] : !rw
    scf.if %first { vyre.queue.push %third to %queue, %count : !w, !rw }
  }
}

// Pushes each item to one queue, and reserves two slots for it in another.
vyre.program @queues(%queue: !longs, %pairs: !w, %counts: !rw, %n: i32) level(work) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %second = vyre.slice %counts[%c1, %c1] : !rw -> !rw
  vyre.forall %i = %c0 to %n {
    %wide = arith.extui %i : i32 to i64
    vyre.queue.push %wide to %queue, %counts : !longs, !rw
    %slot = vyre.queue.reserve %c2 from %second : !rw
    %next = arith.addi %slot, %c1 : i32
    vyre.store %i, %pairs[%slot] : !w
    vyre.store %i, %pairs[%next] : !w
  }
}

// Cell k combines all values by kind k.
vyre.program @reductions(%values: !r, %cells: !rw, %wide: !longs, %real: !doubles) level(work) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c5 = arith.constant 5 : i32
  %c6 = arith.constant 6 : i32
  %c7 = arith.constant 7 : i32
  %n = vyre.length %values : !r
  vyre.forall %i = %c0 to %n {
    %x = vyre.load %values[%i] : !r
    vyre.reduce add %x into %cells[%c0] : !rw
    vyre.reduce and %x into %cells[%c1] : !rw
    vyre.reduce or %x into %cells[%c2] : !rw
    vyre.reduce xor %x into %cells[%c3] : !rw
    vyre.reduce minu %x into %cells[%c4] : !rw
    vyre.reduce maxu %x into %cells[%c5] : !rw
    vyre.reduce mins %x into %cells[%c6] : !rw
    vyre.reduce maxs %x into %cells[%c7] : !rw
    %long = arith.extui %x : i32 to i64
    %parity = arith.andi %i, %c1 : i32
    vyre.reduce add %long into %wide[%parity] : !longs
    vyre.reduce add %long into %wide[%c2] : !longs
    %double = arith.uitofp %x : i32 to f64
    vyre.reduce add %double into %real[%c0] : !doubles
  }
}

func.func private @rowAt(%bounds: !r, %row: i32) -> (i32, i32, f64) {
  %c1 = arith.constant 1 : i32
  %next = arith.addi %row, %c1 : i32
  %begin = vyre.load %bounds[%row] : !r
  %end = vyre.load %bounds[%next] : !r
  %tag = arith.uitofp %next : i32 to f64
  return %begin, %end, %tag : i32, i32, f64
}

func.func private @addTag(%cells: !rw, %base: i32, %element: i32, %tag: f64) {
  %at = arith.subi %element, %base : i32
  %old = vyre.load %cells[%at] : !rw
  %number = arith.fptoui %tag : f64 to i32
  %new = arith.addi %old, %number : i32
  vyre.store %new, %cells[%at] : !rw
  return
}

// Each element adds its row's number, plus one, to its cell; again if `mask`
// selects the row.
// Rows and elements are numbered from `firstRow` and `bounds[0]`.
vyre.program @expand_balanced(%bounds: !r, %mask: !r, %cells: !rw,
    %firstRow: i32, %endRow: i32) level(work) {
  %c0 = arith.constant 0 : i32
  %base = vyre.load %bounds[%c0] : !r
  vyre.expand %i = %firstRow to %endRow schedule(balanced) {
    %row = arith.subi %i, %firstRow : i32
    %begin, %end, %tag = func.call @rowAt(%bounds, %row) : (!r, i32) -> (i32, i32, f64)
    vyre.range %begin to %end carry(%tag : f64)
  } do (%element: i32, %tag: f64) {
    func.call @addTag(%cells, %base, %element, %tag) : (!rw, i32, i32, f64) -> ()
  }
  %rows = arith.subi %endRow, %firstRow : i32
  vyre.expand %row = %c0 to %rows in %mask : !r schedule(balanced) {
    %begin, %end, %tag = func.call @rowAt(%bounds, %row) : (!r, i32) -> (i32, i32, f64)
    vyre.range %begin to %end carry(%tag : f64)
  } do (%element: i32, %tag: f64) {
    func.call @addTag(%cells, %base, %element, %tag) : (!rw, i32, i32, f64) -> ()
  }
}

vyre.program @expand_thread(%bounds: !r, %mask: !r, %cells: !rw,
    %firstRow: i32, %endRow: i32) level(work) {
  %c0 = arith.constant 0 : i32
  %base = vyre.load %bounds[%c0] : !r
  vyre.expand %i = %firstRow to %endRow schedule(thread) {
    %row = arith.subi %i, %firstRow : i32
    %begin, %end, %tag = func.call @rowAt(%bounds, %row) : (!r, i32) -> (i32, i32, f64)
    vyre.range %begin to %end carry(%tag : f64)
  } do (%element: i32, %tag: f64) {
    func.call @addTag(%cells, %base, %element, %tag) : (!rw, i32, i32, f64) -> ()
  }
  %rows = arith.subi %endRow, %firstRow : i32
  vyre.expand %row = %c0 to %rows in %mask : !r schedule(thread) {
    %begin, %end, %tag = func.call @rowAt(%bounds, %row) : (!r, i32) -> (i32, i32, f64)
    vyre.range %begin to %end carry(%tag : f64)
  } do (%element: i32, %tag: f64) {
    func.call @addTag(%cells, %base, %element, %tag) : (!rw, i32, i32, f64) -> ()
  }
}

vyre.program @expand_team(%bounds: !r, %mask: !r, %cells: !rw,
    %firstRow: i32, %endRow: i32) level(work) {
  %c0 = arith.constant 0 : i32
  %base = vyre.load %bounds[%c0] : !r
  vyre.expand %i = %firstRow to %endRow schedule(team) {
    %row = arith.subi %i, %firstRow : i32
    %begin, %end, %tag = func.call @rowAt(%bounds, %row) : (!r, i32) -> (i32, i32, f64)
    vyre.range %begin to %end carry(%tag : f64)
  } do (%element: i32, %tag: f64) {
    func.call @addTag(%cells, %base, %element, %tag) : (!rw, i32, i32, f64) -> ()
  }
  %rows = arith.subi %endRow, %firstRow : i32
  vyre.expand %row = %c0 to %rows in %mask : !r schedule(team) {
    %begin, %end, %tag = func.call @rowAt(%bounds, %row) : (!r, i32) -> (i32, i32, f64)
    vyre.range %begin to %end carry(%tag : f64)
  } do (%element: i32, %tag: f64) {
    func.call @addTag(%cells, %base, %element, %tag) : (!rw, i32, i32, f64) -> ()
  }
}

vyre.program @expand_group(%bounds: !r, %mask: !r, %cells: !rw,
    %firstRow: i32, %endRow: i32) level(work) {
  %c0 = arith.constant 0 : i32
  %base = vyre.load %bounds[%c0] : !r
  vyre.expand %i = %firstRow to %endRow schedule(group) {
    %row = arith.subi %i, %firstRow : i32
    %begin, %end, %tag = func.call @rowAt(%bounds, %row) : (!r, i32) -> (i32, i32, f64)
    vyre.range %begin to %end carry(%tag : f64)
  } do (%element: i32, %tag: f64) {
    func.call @addTag(%cells, %base, %element, %tag) : (!rw, i32, i32, f64) -> ()
  }
  %rows = arith.subi %endRow, %firstRow : i32
  vyre.expand %row = %c0 to %rows in %mask : !r schedule(group) {
    %begin, %end, %tag = func.call @rowAt(%bounds, %row) : (!r, i32) -> (i32, i32, f64)
    vyre.range %begin to %end carry(%tag : f64)
  } do (%element: i32, %tag: f64) {
    func.call @addTag(%cells, %base, %element, %tag) : (!rw, i32, i32, f64) -> ()
  }
}

// Adds to `found` one more than the position of a marked element of each row.
vyre.program @find(%bounds: !r, %marks: !r, %found: !rw, %hit: !rw) level(work) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %base = vyre.load %bounds[%c0] : !r
  %rows = vyre.length %found : !rw
  vyre.find %row = %c0 to %rows {
    %next = arith.addi %row, %c1 : i32
    %begin = vyre.load %bounds[%row] : !r
    %end = vyre.load %bounds[%next] : !r
    vyre.range %begin to %end carry(%row : i32)
  } where (%element: i32, %row: i32) {
    %at = arith.subi %element, %base : i32
    %marked = vyre.bitset.test %marks[%at] : !r
    vyre.yield %marked : i1
  } do (%element: i32, %row: i32) {
    %at = arith.subi %element, %base : i32
    %number = arith.addi %at, %c1 : i32
    vyre.reduce add %number into %found[%row] : !rw
    vyre.bitset.set %hit[%row] : !rw
  }
}

// Scans in place, then again in 64 bits. Each total goes after the last sum.
vyre.program @scan(%narrow: !rw, %wide: !longs, %begin: i32, %end: i32) level(work) {
  %n = arith.subi %end, %begin : i32
  %total = vyre.scan %i = %begin to %end -> i32 {
    %at = arith.subi %i, %begin : i32
    %x = vyre.load %narrow[%at] : !rw
    vyre.yield %x : i32
  } do (%i: i32, %before: i32, %x: i32) {
    %at = arith.subi %i, %begin : i32
    vyre.store %before, %narrow[%at] : !rw
  }
  vyre.store %total, %narrow[%n] : !rw
  %wideTotal = vyre.scan %i = %begin to %end -> i64 {
    %at = arith.subi %i, %begin : i32
    %x = vyre.load %narrow[%at] : !rw
    %long = arith.extui %x : i32 to i64
    vyre.yield %long : i64
  } do (%i: i32, %before: i64, %x: i64) {
    %at = arith.subi %i, %begin : i32
    %upTo = arith.addi %before, %x : i64
    vyre.store %upTo, %wide[%at] : !longs
  }
  vyre.store %wideTotal, %wide[%n] : !longs
}

// Task t counts the distinct values of i * t modulo n.
vyre.program @tasks(%distinct: !w, %begin: i32, %end: i32, %n: i32) level(work) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  vyre.tasks %t = %begin to %end {
    %seen = vyre.scratch "seen" %n : i32 -> !rw
    vyre.forall %i = %c0 to %n {
      %product = arith.muli %i, %t : i32
      %value = arith.remui %product, %n : i32
      vyre.reduce or %c1 into %seen[%value] : !rw
    }
    %count = vyre.scan %i = %c0 to %n -> i32 {
      %x = vyre.load %seen[%i] : !rw
      vyre.yield %x : i32
    } do (%i: i32, %before: i32, %x: i32) {}
    %at = arith.subi %t, %begin : i32
    vyre.store %count, %distinct[%at] : !w
  }
}

// Counts the tasks whose slice still has the mark of an earlier one.
vyre.program @reused_slices(%reused: !rw, %tasks: i32, %n: i32) level(work) {
  %c0 = arith.constant 0 : i32
  %mark = arith.constant 12345 : i32
  vyre.tasks %t = %c0 to %tasks {
    %own = vyre.scratch "own" %n uninitialized : i32 -> !rw
    %old = vyre.load %own[%c0] : !rw
    %isMarked = arith.cmpi eq, %old, %mark : i32
    %count = arith.extui %isMarked : i1 to i32
    vyre.reduce add %count into %reused[%c0] : !rw
    vyre.store %mark, %own[%c0] : !rw
  }
}

// Neighbouring bytes share a word, which a GPU updates as a whole.
vyre.program @narrow_and_real(%values: !r, %bytes: !vyre.buffer<i8, read_write>,
                              %least: !doubles) level(work) {
  %c0 = arith.constant 0 : i32
  %n = vyre.length %values : !r
  %cells = vyre.length %bytes : !vyre.buffer<i8, read_write>
  vyre.forall %i = %c0 to %n {
    %value = vyre.load %values[%i] : !r
    %cell = arith.remui %i, %cells : i32
    %byte = arith.trunci %value : i32 to i8
    %real = arith.sitofp %value : i32 to f64
    vyre.reduce add %byte into %bytes[%cell] : !vyre.buffer<i8, read_write>
    vyre.reduce minf %real into %least[%cell] : !doubles
  }
}
