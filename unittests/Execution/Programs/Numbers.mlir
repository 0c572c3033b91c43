!r = !vyre.buffer<i32, read>
!f16s = !vyre.buffer<f16, read_write>
!bf16s = !vyre.buffer<bf16, read_write>
!f32s = !vyre.buffer<f32, read_write>
!f64s = !vyre.buffer<f64, read_write>

// Widens the halves, and then rounds `wide` to them.
vyre.program @convert(%f16: !f16s, %bf16: !bf16s, %wide: !f64s, %old_f16: !f32s, %old_bf16: !f32s)
    level(work) {
  %c0 = arith.constant 0 : i32
  %n = vyre.length %wide : !f64s
  vyre.forall %i = %c0 to %n {
    %x = vyre.load %f16[%i] : !f16s
    %y = vyre.load %bf16[%i] : !bf16s
    %wide_x = arith.extf %x : f16 to f32
    %wide_y = arith.extf %y : bf16 to f32
    vyre.store %wide_x, %old_f16[%i] : !f32s
    vyre.store %wide_y, %old_bf16[%i] : !f32s
    %z = vyre.load %wide[%i] : !f64s
    %new_x = arith.truncf %z : f64 to f16
    %new_y = arith.truncf %z : f64 to bf16
    vyre.store %new_x, %f16[%i] : !f16s
    vyre.store %new_y, %bf16[%i] : !bf16s
  }
}

// Adds a step to a cell of each buffer for each key.
vyre.program @count(%keys: !r, %f16: !f16s, %bf16: !bf16s, %f16_step: f16, %bf16_step: bf16)
    level(work) {
  %c0 = arith.constant 0 : i32
  %n = vyre.length %keys : !r
  vyre.forall %i = %c0 to %n {
    %key = vyre.load %keys[%i] : !r
    vyre.reduce add %f16_step into %f16[%key] : !f16s
    vyre.reduce add %bf16_step into %bf16[%key] : !bf16s
  }
}

// Each round adds to a row's result the sum of its elements' low bits, weighted
// by a vector that turns, and the greatest of those bits' number times `scale`,
// which doubles.
vyre.program @rows(%bounds: !r, %values: !r, %out: !f32s, %rounds: i32, %scale: bf16) level(work) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c7 = arith.constant 7 : i32
  %shifts = arith.constant dense<[0, 1, 2]> : vector<3xi32>
  %ones = arith.constant dense<1> : vector<3xi32>
  %zeros = arith.constant dense<0.0> : vector<3xf32>
  %none = arith.constant 0.0 : bf16
  %first = arith.constant dense<[1.0, 2.0, 4.0]> : vector<3xf16>
  %rows = vyre.length %out : !f32s
  %last:3 = vyre.fixpoint (%weights = %first, %factor = %scale, %round = %c0)
      : vector<3xf16>, bf16, i32 work(%round) {
    vyre.fold add, maxf %row = %c0 to %rows {
      %next = arith.addi %row, %c1 : i32
      %begin = vyre.load %bounds[%row] : !r
      %end = vyre.load %bounds[%next] : !r
      vyre.range %begin to %end carry(%zeros, %none, %weights, %row : vector<3xf32>, bf16, vector<3xf16>, i32)
    } of (%element: i32, %own: vector<3xf16>, %item: i32) {
      %value = vyre.load %values[%element] : !r
      %copies = vector.broadcast %value : i32 to vector<3xi32>
      %shifted = arith.shrui %copies, %shifts : vector<3xi32>
      %bits = arith.andi %shifted, %ones : vector<3xi32>
      %real = arith.uitofp %bits : vector<3xi32> to vector<3xf16>
      %weighted = arith.mulf %real, %own : vector<3xf16>
      %wide = arith.extf %weighted : vector<3xf16> to vector<3xf32>
      %low = arith.andi %value, %c7 : i32
      %number = arith.uitofp %low : i32 to bf16
      %scaled = arith.mulf %number, %factor : bf16
      vyre.yield %wide, %scaled : vector<3xf32>, bf16
    } do (%sums: vector<3xf32>, %most: bf16, %own: vector<3xf16>, %item: i32) {
      %old = vyre.load %out[%item] : !f32s
      %wide = arith.extf %most : bf16 to f32
      %start = arith.addf %old, %wide : f32
      %total = vector.reduction <add>, %sums, %start : vector<3xf32> into f32
      vyre.store %total, %out[%item] : !f32s
    }
    %turned = vector.shuffle %weights, %weights [1, 2, 0] : vector<3xf16>, vector<3xf16>
    %twice = arith.addf %factor, %factor : bf16
    %following = arith.addi %round, %c1 : i32
    %more = arith.cmpi ult, %following, %rounds : i32
    vyre.repeat %more, %turned, %twice, %following : vector<3xf16>, bf16, i32
  }
}
