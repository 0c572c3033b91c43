!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>
!tile = !vyre.buffer<70 x i32, read_write, workgroup>
!own = !vyre.buffer<4 x i32, read_write, private>
!i8s = !vyre.buffer<i8, read_write>
!i16s = !vyre.buffer<i16, read_write>
!i64s = !vyre.buffer<i64, read_write>
!f32s = !vyre.buffer<f32, read_write>
!f64s = !vyre.buffer<f64, read_write>

func.func private @storeSix(%out: !w, %v0: i32, %v1: i32, %v2: i32, %v3: i32, %v4: i32, %v5: i32) {
  %c1 = arith.constant 1 : i32
  %c6 = arith.constant 6 : i32
  %id = vyre.global_id
  %at0 = arith.muli %id, %c6 : i32
  vyre.store %v0, %out[%at0] : !w
  %at1 = arith.addi %at0, %c1 : i32
  vyre.store %v1, %out[%at1] : !w
  %at2 = arith.addi %at1, %c1 : i32
  vyre.store %v2, %out[%at2] : !w
  %at3 = arith.addi %at2, %c1 : i32
  vyre.store %v3, %out[%at3] : !w
  %at4 = arith.addi %at3, %c1 : i32
  vyre.store %v4, %out[%at4] : !w
  %at5 = arith.addi %at4, %c1 : i32
  vyre.store %v5, %out[%at5] : !w
  return
}

// Each invocation writes its ids and sizes along one axis, or over all.
vyre.program @ids(%out: !w) {
  %v0 = vyre.local_id
  %v1 = vyre.workgroup_id
  %v2 = vyre.global_id
  %v3 = vyre.workgroup_size
  %v4 = vyre.grid_size
  %v5 = vyre.global_size
  func.call @storeSix(%out, %v0, %v1, %v2, %v3, %v4, %v5) : (!w, i32, i32, i32, i32, i32, i32) -> ()
}

vyre.program @ids_x(%out: !w) {
  %v0 = vyre.local_id x
  %v1 = vyre.workgroup_id x
  %v2 = vyre.global_id x
  %v3 = vyre.workgroup_size x
  %v4 = vyre.grid_size x
  %v5 = vyre.global_size x
  func.call @storeSix(%out, %v0, %v1, %v2, %v3, %v4, %v5) : (!w, i32, i32, i32, i32, i32, i32) -> ()
}

vyre.program @ids_y(%out: !w) {
  %v0 = vyre.local_id y
  %v1 = vyre.workgroup_id y
  %v2 = vyre.global_id y
  %v3 = vyre.workgroup_size y
  %v4 = vyre.grid_size y
  %v5 = vyre.global_size y
  func.call @storeSix(%out, %v0, %v1, %v2, %v3, %v4, %v5) : (!w, i32, i32, i32, i32, i32, i32) -> ()
}

vyre.program @ids_z(%out: !w) {
  %v0 = vyre.local_id z
  %v1 = vyre.workgroup_id z
  %v2 = vyre.global_id z
  %v3 = vyre.workgroup_size z
  %v4 = vyre.grid_size z
  %v5 = vyre.global_size z
  func.call @storeSix(%out, %v0, %v1, %v2, %v3, %v4, %v5) : (!w, i32, i32, i32, i32, i32, i32) -> ()
}

vyre.program @lanes(%out: !w, %values: !r) {
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %id = vyre.global_id
  %x = vyre.load %values[%id] : !r
  %odd = arith.trunci %x : i32 to i1
  %v0 = vyre.lane_id
  %v1 = vyre.subgroup_id
  %v2 = vyre.subgroup_size
  %v3 = vyre.subgroup.ballot %odd
  %at0 = arith.muli %id, %c4 : i32
  vyre.store %v0, %out[%at0] : !w
  %at1 = arith.addi %at0, %c1 : i32
  vyre.store %v1, %out[%at1] : !w
  %at2 = arith.addi %at1, %c1 : i32
  vyre.store %v2, %out[%at2] : !w
  %at3 = arith.addi %at2, %c1 : i32
  vyre.store %v3, %out[%at3] : !w
}

vyre.program @subgroup_i8(%out: !i8s, %values: !i8s, %lanes: !r) {
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %id = vyre.global_id
  %x = vyre.load %values[%id] : !i8s
  %lane = vyre.load %lanes[%id] : !r
  %v0 = vyre.subgroup.shuffle index %x, %lane : i8
  %v1 = vyre.subgroup.shuffle up %x, %lane : i8
  %v2 = vyre.subgroup.shuffle down %x, %lane : i8
  %v3 = vyre.subgroup.shuffle xor %x, %lane : i8
  %v4 = vyre.subgroup.reduce add %x : i8
  %v5 = vyre.subgroup.scan add %x : i8
  %v6 = vyre.subgroup.reduce mins %x : i8
  %v7 = vyre.subgroup.scan mins %x : i8
  %at0 = arith.muli %id, %c8 : i32
  vyre.store %v0, %out[%at0] : !i8s
  %at1 = arith.addi %at0, %c1 : i32
  vyre.store %v1, %out[%at1] : !i8s
  %at2 = arith.addi %at1, %c1 : i32
  vyre.store %v2, %out[%at2] : !i8s
  %at3 = arith.addi %at2, %c1 : i32
  vyre.store %v3, %out[%at3] : !i8s
  %at4 = arith.addi %at3, %c1 : i32
  vyre.store %v4, %out[%at4] : !i8s
  %at5 = arith.addi %at4, %c1 : i32
  vyre.store %v5, %out[%at5] : !i8s
  %at6 = arith.addi %at5, %c1 : i32
  vyre.store %v6, %out[%at6] : !i8s
  %at7 = arith.addi %at6, %c1 : i32
  vyre.store %v7, %out[%at7] : !i8s
}

vyre.program @subgroup_i16(%out: !i16s, %values: !i16s, %lanes: !r) {
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %id = vyre.global_id
  %x = vyre.load %values[%id] : !i16s
  %lane = vyre.load %lanes[%id] : !r
  %v0 = vyre.subgroup.shuffle index %x, %lane : i16
  %v1 = vyre.subgroup.shuffle up %x, %lane : i16
  %v2 = vyre.subgroup.shuffle down %x, %lane : i16
  %v3 = vyre.subgroup.shuffle xor %x, %lane : i16
  %v4 = vyre.subgroup.reduce add %x : i16
  %v5 = vyre.subgroup.scan add %x : i16
  %v6 = vyre.subgroup.reduce mins %x : i16
  %v7 = vyre.subgroup.scan mins %x : i16
  %at0 = arith.muli %id, %c8 : i32
  vyre.store %v0, %out[%at0] : !i16s
  %at1 = arith.addi %at0, %c1 : i32
  vyre.store %v1, %out[%at1] : !i16s
  %at2 = arith.addi %at1, %c1 : i32
  vyre.store %v2, %out[%at2] : !i16s
  %at3 = arith.addi %at2, %c1 : i32
  vyre.store %v3, %out[%at3] : !i16s
  %at4 = arith.addi %at3, %c1 : i32
  vyre.store %v4, %out[%at4] : !i16s
  %at5 = arith.addi %at4, %c1 : i32
  vyre.store %v5, %out[%at5] : !i16s
  %at6 = arith.addi %at5, %c1 : i32
  vyre.store %v6, %out[%at6] : !i16s
  %at7 = arith.addi %at6, %c1 : i32
  vyre.store %v7, %out[%at7] : !i16s
}

vyre.program @subgroup_i32(%out: !rw, %values: !rw, %lanes: !r) {
  %c1 = arith.constant 1 : i32
  %c20 = arith.constant 20 : i32
  %id = vyre.global_id
  %x = vyre.load %values[%id] : !rw
  %lane = vyre.load %lanes[%id] : !r
  %v0 = vyre.subgroup.shuffle index %x, %lane : i32
  %v1 = vyre.subgroup.shuffle up %x, %lane : i32
  %v2 = vyre.subgroup.shuffle down %x, %lane : i32
  %v3 = vyre.subgroup.shuffle xor %x, %lane : i32
  %v4 = vyre.subgroup.reduce add %x : i32
  %v5 = vyre.subgroup.scan add %x : i32
  %v6 = vyre.subgroup.reduce and %x : i32
  %v7 = vyre.subgroup.scan and %x : i32
  %v8 = vyre.subgroup.reduce or %x : i32
  %v9 = vyre.subgroup.scan or %x : i32
  %v10 = vyre.subgroup.reduce xor %x : i32
  %v11 = vyre.subgroup.scan xor %x : i32
  %v12 = vyre.subgroup.reduce minu %x : i32
  %v13 = vyre.subgroup.scan minu %x : i32
  %v14 = vyre.subgroup.reduce maxu %x : i32
  %v15 = vyre.subgroup.scan maxu %x : i32
  %v16 = vyre.subgroup.reduce mins %x : i32
  %v17 = vyre.subgroup.scan mins %x : i32
  %v18 = vyre.subgroup.reduce maxs %x : i32
  %v19 = vyre.subgroup.scan maxs %x : i32
  %at0 = arith.muli %id, %c20 : i32
  vyre.store %v0, %out[%at0] : !rw
  %at1 = arith.addi %at0, %c1 : i32
  vyre.store %v1, %out[%at1] : !rw
  %at2 = arith.addi %at1, %c1 : i32
  vyre.store %v2, %out[%at2] : !rw
  %at3 = arith.addi %at2, %c1 : i32
  vyre.store %v3, %out[%at3] : !rw
  %at4 = arith.addi %at3, %c1 : i32
  vyre.store %v4, %out[%at4] : !rw
  %at5 = arith.addi %at4, %c1 : i32
  vyre.store %v5, %out[%at5] : !rw
  %at6 = arith.addi %at5, %c1 : i32
  vyre.store %v6, %out[%at6] : !rw
  %at7 = arith.addi %at6, %c1 : i32
  vyre.store %v7, %out[%at7] : !rw
  %at8 = arith.addi %at7, %c1 : i32
  vyre.store %v8, %out[%at8] : !rw
  %at9 = arith.addi %at8, %c1 : i32
  vyre.store %v9, %out[%at9] : !rw
  %at10 = arith.addi %at9, %c1 : i32
  vyre.store %v10, %out[%at10] : !rw
  %at11 = arith.addi %at10, %c1 : i32
  vyre.store %v11, %out[%at11] : !rw
  %at12 = arith.addi %at11, %c1 : i32
  vyre.store %v12, %out[%at12] : !rw
  %at13 = arith.addi %at12, %c1 : i32
  vyre.store %v13, %out[%at13] : !rw
  %at14 = arith.addi %at13, %c1 : i32
  vyre.store %v14, %out[%at14] : !rw
  %at15 = arith.addi %at14, %c1 : i32
  vyre.store %v15, %out[%at15] : !rw
  %at16 = arith.addi %at15, %c1 : i32
  vyre.store %v16, %out[%at16] : !rw
  %at17 = arith.addi %at16, %c1 : i32
  vyre.store %v17, %out[%at17] : !rw
  %at18 = arith.addi %at17, %c1 : i32
  vyre.store %v18, %out[%at18] : !rw
  %at19 = arith.addi %at18, %c1 : i32
  vyre.store %v19, %out[%at19] : !rw
}

vyre.program @subgroup_i64(%out: !i64s, %values: !i64s, %lanes: !r) {
  %c1 = arith.constant 1 : i32
  %c20 = arith.constant 20 : i32
  %id = vyre.global_id
  %x = vyre.load %values[%id] : !i64s
  %lane = vyre.load %lanes[%id] : !r
  %v0 = vyre.subgroup.shuffle index %x, %lane : i64
  %v1 = vyre.subgroup.shuffle up %x, %lane : i64
  %v2 = vyre.subgroup.shuffle down %x, %lane : i64
  %v3 = vyre.subgroup.shuffle xor %x, %lane : i64
  %v4 = vyre.subgroup.reduce add %x : i64
  %v5 = vyre.subgroup.scan add %x : i64
  %v6 = vyre.subgroup.reduce and %x : i64
  %v7 = vyre.subgroup.scan and %x : i64
  %v8 = vyre.subgroup.reduce or %x : i64
  %v9 = vyre.subgroup.scan or %x : i64
  %v10 = vyre.subgroup.reduce xor %x : i64
  %v11 = vyre.subgroup.scan xor %x : i64
  %v12 = vyre.subgroup.reduce minu %x : i64
  %v13 = vyre.subgroup.scan minu %x : i64
  %v14 = vyre.subgroup.reduce maxu %x : i64
  %v15 = vyre.subgroup.scan maxu %x : i64
  %v16 = vyre.subgroup.reduce mins %x : i64
  %v17 = vyre.subgroup.scan mins %x : i64
  %v18 = vyre.subgroup.reduce maxs %x : i64
  %v19 = vyre.subgroup.scan maxs %x : i64
  %at0 = arith.muli %id, %c20 : i32
  vyre.store %v0, %out[%at0] : !i64s
  %at1 = arith.addi %at0, %c1 : i32
  vyre.store %v1, %out[%at1] : !i64s
  %at2 = arith.addi %at1, %c1 : i32
  vyre.store %v2, %out[%at2] : !i64s
  %at3 = arith.addi %at2, %c1 : i32
  vyre.store %v3, %out[%at3] : !i64s
  %at4 = arith.addi %at3, %c1 : i32
  vyre.store %v4, %out[%at4] : !i64s
  %at5 = arith.addi %at4, %c1 : i32
  vyre.store %v5, %out[%at5] : !i64s
  %at6 = arith.addi %at5, %c1 : i32
  vyre.store %v6, %out[%at6] : !i64s
  %at7 = arith.addi %at6, %c1 : i32
  vyre.store %v7, %out[%at7] : !i64s
  %at8 = arith.addi %at7, %c1 : i32
  vyre.store %v8, %out[%at8] : !i64s
  %at9 = arith.addi %at8, %c1 : i32
  vyre.store %v9, %out[%at9] : !i64s
  %at10 = arith.addi %at9, %c1 : i32
  vyre.store %v10, %out[%at10] : !i64s
  %at11 = arith.addi %at10, %c1 : i32
  vyre.store %v11, %out[%at11] : !i64s
  %at12 = arith.addi %at11, %c1 : i32
  vyre.store %v12, %out[%at12] : !i64s
  %at13 = arith.addi %at12, %c1 : i32
  vyre.store %v13, %out[%at13] : !i64s
  %at14 = arith.addi %at13, %c1 : i32
  vyre.store %v14, %out[%at14] : !i64s
  %at15 = arith.addi %at14, %c1 : i32
  vyre.store %v15, %out[%at15] : !i64s
  %at16 = arith.addi %at15, %c1 : i32
  vyre.store %v16, %out[%at16] : !i64s
  %at17 = arith.addi %at16, %c1 : i32
  vyre.store %v17, %out[%at17] : !i64s
  %at18 = arith.addi %at17, %c1 : i32
  vyre.store %v18, %out[%at18] : !i64s
  %at19 = arith.addi %at18, %c1 : i32
  vyre.store %v19, %out[%at19] : !i64s
}

vyre.program @subgroup_f32(%out: !f32s, %values: !f32s, %lanes: !r) {
  %c1 = arith.constant 1 : i32
  %c6 = arith.constant 6 : i32
  %id = vyre.global_id
  %x = vyre.load %values[%id] : !f32s
  %lane = vyre.load %lanes[%id] : !r
  %v0 = vyre.subgroup.shuffle index %x, %lane : f32
  %v1 = vyre.subgroup.shuffle up %x, %lane : f32
  %v2 = vyre.subgroup.shuffle down %x, %lane : f32
  %v3 = vyre.subgroup.shuffle xor %x, %lane : f32
  %v4 = vyre.subgroup.reduce add %x : f32
  %v5 = vyre.subgroup.scan add %x : f32
  %at0 = arith.muli %id, %c6 : i32
  vyre.store %v0, %out[%at0] : !f32s
  %at1 = arith.addi %at0, %c1 : i32
  vyre.store %v1, %out[%at1] : !f32s
  %at2 = arith.addi %at1, %c1 : i32
  vyre.store %v2, %out[%at2] : !f32s
  %at3 = arith.addi %at2, %c1 : i32
  vyre.store %v3, %out[%at3] : !f32s
  %at4 = arith.addi %at3, %c1 : i32
  vyre.store %v4, %out[%at4] : !f32s
  %at5 = arith.addi %at4, %c1 : i32
  vyre.store %v5, %out[%at5] : !f32s
}

vyre.program @subgroup_f64(%out: !f64s, %values: !f64s, %lanes: !r) {
  %c1 = arith.constant 1 : i32
  %c6 = arith.constant 6 : i32
  %id = vyre.global_id
  %x = vyre.load %values[%id] : !f64s
  %lane = vyre.load %lanes[%id] : !r
  %v0 = vyre.subgroup.shuffle index %x, %lane : f64
  %v1 = vyre.subgroup.shuffle up %x, %lane : f64
  %v2 = vyre.subgroup.shuffle down %x, %lane : f64
  %v3 = vyre.subgroup.shuffle xor %x, %lane : f64
  %v4 = vyre.subgroup.reduce add %x : f64
  %v5 = vyre.subgroup.scan add %x : f64
  %at0 = arith.muli %id, %c6 : i32
  vyre.store %v0, %out[%at0] : !f64s
  %at1 = arith.addi %at0, %c1 : i32
  vyre.store %v1, %out[%at1] : !f64s
  %at2 = arith.addi %at1, %c1 : i32
  vyre.store %v2, %out[%at2] : !f64s
  %at3 = arith.addi %at2, %c1 : i32
  vyre.store %v3, %out[%at3] : !f64s
  %at4 = arith.addi %at3, %c1 : i32
  vyre.store %v4, %out[%at4] : !f64s
  %at5 = arith.addi %at4, %c1 : i32
  vyre.store %v5, %out[%at5] : !f64s
}

// Cell k combines all values by kind k. Cell 8 is exchanged, and cell 9 is a
// sum by compare-and-swap.
vyre.program @atomics_i32(%cells: !rw, %values: !rw, %taken: !rw) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c5 = arith.constant 5 : i32
  %c6 = arith.constant 6 : i32
  %c7 = arith.constant 7 : i32
  %c8 = arith.constant 8 : i32
  %c9 = arith.constant 9 : i32
  %id = vyre.global_id
  %x = vyre.load %values[%id] : !rw
  %0 = vyre.atomic.rmw add %x, %cells[%c0] relaxed device : !rw
  %1 = vyre.atomic.rmw and %x, %cells[%c1] acquire device : !rw
  %2 = vyre.atomic.rmw or %x, %cells[%c2] release device : !rw
  %3 = vyre.atomic.rmw xor %x, %cells[%c3] acq_rel device : !rw
  %4 = vyre.atomic.rmw minu %x, %cells[%c4] seq_cst device : !rw
  %5 = vyre.atomic.rmw maxu %x, %cells[%c5] relaxed device : !rw
  %6 = vyre.atomic.rmw mins %x, %cells[%c6] relaxed device : !rw
  %7 = vyre.atomic.rmw maxs %x, %cells[%c7] relaxed device : !rw
  %8 = vyre.atomic.rmw exchange %x, %cells[%c8] relaxed device : !rw
  vyre.store %8, %taken[%id] : !rw
  scf.while : () -> () {
    %old = vyre.atomic.load %cells[%c9] relaxed device : !rw
    %sum = arith.addi %old, %x : i32
    %seen = vyre.atomic.cas %old, %sum, %cells[%c9] relaxed device : !rw
    %lost = arith.cmpi ne, %seen, %old : i32
    scf.condition(%lost)
  } do { scf.yield }
}

vyre.program @atomics_i64(%cells: !i64s, %values: !i64s, %taken: !i64s) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c5 = arith.constant 5 : i32
  %c6 = arith.constant 6 : i32
  %c7 = arith.constant 7 : i32
  %c8 = arith.constant 8 : i32
  %c9 = arith.constant 9 : i32
  %id = vyre.global_id
  %x = vyre.load %values[%id] : !i64s
  %0 = vyre.atomic.rmw add %x, %cells[%c0] relaxed device : !i64s
  %1 = vyre.atomic.rmw and %x, %cells[%c1] acquire device : !i64s
  %2 = vyre.atomic.rmw or %x, %cells[%c2] release device : !i64s
  %3 = vyre.atomic.rmw xor %x, %cells[%c3] acq_rel device : !i64s
  %4 = vyre.atomic.rmw minu %x, %cells[%c4] seq_cst device : !i64s
  %5 = vyre.atomic.rmw maxu %x, %cells[%c5] relaxed device : !i64s
  %6 = vyre.atomic.rmw mins %x, %cells[%c6] relaxed device : !i64s
  %7 = vyre.atomic.rmw maxs %x, %cells[%c7] relaxed device : !i64s
  %8 = vyre.atomic.rmw exchange %x, %cells[%c8] relaxed device : !i64s
  vyre.store %8, %taken[%id] : !i64s
  scf.while : () -> () {
    %old = vyre.atomic.load %cells[%c9] relaxed device : !i64s
    %sum = arith.addi %old, %x : i64
    %seen = vyre.atomic.cas %old, %sum, %cells[%c9] relaxed device : !i64s
    %lost = arith.cmpi ne, %seen, %old : i64
    scf.condition(%lost)
  } do { scf.yield }
}

vyre.program @atomics_float(%singles: !f32s, %doubles: !f64s) {
  %c0 = arith.constant 0 : i32
  %id = vyre.global_id
  %x = arith.uitofp %id : i32 to f32
  %y = arith.uitofp %id : i32 to f64
  %0 = vyre.atomic.rmw add %x, %singles[%c0] relaxed device : !f32s
  %1 = vyre.atomic.rmw add %y, %doubles[%c0] relaxed system : !f64s
}

// The last invocation to arrive sums what all have written.
vyre.program @publish(%data: !rw, %arrived: !rw, %sum: !w) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %id = vyre.global_id
  %n = vyre.global_size
  vyre.store %id, %data[%id] : !rw
  vyre.fence release device
  %before = vyre.atomic.rmw add %c1, %arrived[%c0] relaxed device : !rw
  %count = arith.addi %before, %c1 : i32
  %last = arith.cmpi eq, %count, %n : i32
  scf.if %last {
    vyre.fence acquire device
    %total = scf.for %i = %c0 to %n step %c1 iter_args(%s = %c0) -> i32 : i32 {
      %x = vyre.load %data[%i] : !rw
      %t = arith.addi %s, %x : i32
      scf.yield %t : i32
    }
    vyre.store %total, %sum[%c0] : !w
  }
}

// In each round, an invocation takes the value of the next one in the grid.
vyre.program @rotate_grid(%out: !w, %rounds: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %id = vyre.global_id
  %n = vyre.global_size
  %ring = vyre.scratch "ring" %n uninitialized : i32 -> !rw
  %after = arith.addi %id, %c1 : i32
  %next = arith.remui %after, %n : i32
  %last = scf.for %round = %c0 to %rounds step %c1 iter_args(%x = %id) -> i32 : i32 {
    vyre.store %x, %ring[%id] : !rw
    vyre.barrier grid
    %y = vyre.load %ring[%next] : !rw
    vyre.barrier grid
    scf.yield %y : i32
  }
  vyre.store %last, %out[%id] : !w
}

// The same in a workgroup. Private and workgroup memory outlive a grid barrier.
vyre.program @rotate_workgroup(%out: !w, %rounds: i32) workgroup_size(35, 2) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c70 = arith.constant 70 : i32
  %id = vyre.global_id
  %local = vyre.local_id
  %ring = vyre.alloc : !tile
  %own = vyre.alloc : !own
  %slot = arith.andi %id, %c3 : i32
  %after = arith.addi %local, %c1 : i32
  %next = arith.remui %after, %c70 : i32
  vyre.store %id, %own[%slot] : !own
  scf.for %round = %c0 to %rounds step %c1 : i32 {
    %x = vyre.load %own[%slot] : !own
    vyre.store %x, %ring[%local] : !tile
    vyre.barrier grid
    %y = vyre.load %ring[%next] : !tile
    vyre.barrier workgroup
    vyre.store %y, %own[%slot] : !own
  }
  vyre.barrier grid
  %last = vyre.load %own[%slot] : !own
  vyre.store %last, %out[%id] : !w
}

// Each lane takes the id of the first lane of its subgroup, through memory.
vyre.program @subgroup_barrier(%out: !w, %cells: !rw) {
  %id = vyre.global_id
  %lane = vyre.lane_id
  %first = arith.subi %id, %lane : i32
  vyre.store %id, %cells[%id] : !rw
  vyre.subgroup.barrier
  %x = vyre.load %cells[%first] : !rw
  vyre.store %x, %out[%id] : !w
}

// Fills a slice with its own length.
vyre.program @slice(%data: !i16s, %offset: i32, %length: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  vyre.default_grid %c1
  %part = vyre.slice %data[%offset, %length] : !i16s -> !i16s
  %n = vyre.length %part : !i16s
  %value = arith.trunci %n : i32 to i16
  %first = vyre.is_leader grid
  scf.if %first {
    scf.for unsigned %i = %c0 to %n step %c1 : i32 {
      vyre.store %value, %part[%i] : !i16s
    }
  }
}

// Gives the length of a scratch buffer, and what its last element held.
vyre.program @scratch(%out: !w, %rows: i32, %columns: i32) workgroup_size(1) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  vyre.default_grid %c1
  %some = arith.cmpi ne, %rows, %c0 : i32
  vyre.require %some, "{} rows are too few for {} columns"(%rows, %columns : i32, i32)
  %height = arith.extui %rows : i32 to i64
  %width = arith.extui %columns : i32 to i64
  %size = arith.muli %height, %width : i64
  %cells = vyre.scratch "cells" %size : i64 -> !rw
  %n = vyre.length %cells : !rw
  %last = arith.subi %n, %c1 : i32
  %old = vyre.load %cells[%last] : !rw
  vyre.store %n, %cells[%last] : !rw
  vyre.store %n, %out[%c0] : !w
  vyre.store %old, %out[%c1] : !w
}
