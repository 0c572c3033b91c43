// The programs of examples/python/graphs.py, as one would write them by hand.

!in = !vyre.buffer<i32, read>
!out = !vyre.buffer<i32, write>
!words = !vyre.buffer<i32, read_write>
!floats = !vyre.buffer<f32, read_write>
!total = !vyre.buffer<f64, read_write>

vyre.program @bfs(%offsets: !in, %targets: !in, %source: i32, %depths: !out) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %bits = arith.constant 32 : i32
  %unreached = arith.constant -1 : i32
  %nodes = vyre.length %depths : !out
  %words = arith.ceildivui %nodes, %bits : i32
  %visited = vyre.scratch "visited" %words : i32 -> !words
  %queue = vyre.scratch "queue" %nodes uninitialized : i32 -> !words
  %count = vyre.scratch "count" %one : i32 -> !words
  vyre.forall %node = %zero to %nodes {
    vyre.store %unreached, %depths[%node] : !out
  }
  vyre.store %zero, %depths[%source] : !out
  vyre.bitset.set %visited[%source] : !words
  vyre.queue.push %source to %queue, %count : !words, !words
  %last:3 = vyre.fixpoint (%begin = %zero, %end = %one, %depth = %one) : i32, i32, i32 {
    vyre.expand %slot = %begin to %end {
      %node = vyre.load %queue[%slot] : !words
      %next = arith.addi %node, %one : i32
      %first = vyre.load %offsets[%node] : !in
      %after = vyre.load %offsets[%next] : !in
      vyre.range %first to %after
    } do (%edge: i32) {
      %target = vyre.load %targets[%edge] : !in
      %new = vyre.bitset.insert %visited[%target] : !words
      scf.if %new {
        vyre.store %depth, %depths[%target] : !out
        vyre.queue.push %target to %queue, %count : !words, !words
      }
    }
    %size = vyre.load %count[%zero] : !words
    %more = arith.cmpi ult, %end, %size : i32
    %deeper = arith.addi %depth, %one : i32
    vyre.repeat %more, %end, %size, %deeper : i32, i32, i32
  }
}

vyre.program @pagerank(%offsets: !in, %targets: !in, %max_rounds: i32, %tolerance: f64,
                       %scores: !floats) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %nothing = arith.constant 0.0 : f32
  %no_change = arith.constant 0.0 : f64
  %whole = arith.constant 1.0 : f32
  %damping = arith.constant 0.85 : f32
  %rest = arith.constant 0.15 : f32
  %nodes = vyre.length %scores : !floats
  %n = arith.uitofp %nodes : i32 to f32
  %even = arith.divf %whole, %n : f32
  %base = arith.divf %rest, %n : f32
  %shares = vyre.scratch "shares" %nodes : i32 -> !floats
  %change = vyre.scratch "change" %one : i32 -> !total
  vyre.forall %node = %zero to %nodes {
    vyre.store %even, %scores[%node] : !floats
  }
  %rounds = vyre.fixpoint (%round = %one) : i32 {
    vyre.store %no_change, %change[%zero] : !total
    vyre.forall %node = %zero to %nodes {
      %next = arith.addi %node, %one : i32
      %begin = vyre.load %offsets[%node] : !in
      %end = vyre.load %offsets[%next] : !in
      %edges = arith.subi %end, %begin : i32
      %degree = arith.uitofp %edges : i32 to f32
      %score = vyre.load %scores[%node] : !floats
      %share = arith.divf %score, %degree : f32
      vyre.store %share, %shares[%node] : !floats
    }
    vyre.fold add %node = %zero to %nodes {
      %next = arith.addi %node, %one : i32
      %begin = vyre.load %offsets[%node] : !in
      %end = vyre.load %offsets[%next] : !in
      vyre.range %begin to %end carry(%nothing, %node : f32, i32)
    } of (%edge: i32, %row: i32) {
      %from = vyre.load %targets[%edge] : !in
      %share = vyre.load %shares[%from] : !floats
      vyre.yield %share : f32
    } do (%sum: f32, %row: i32) {
      %damped = arith.mulf %damping, %sum : f32
      %new = arith.addf %base, %damped : f32
      %old = vyre.load %scores[%row] : !floats
      %step = arith.subf %new, %old : f32
      %size = math.absf %step : f32
      %wide = arith.extf %size : f32 to f64
      vyre.reduce add %wide into %change[%zero] : !total
      vyre.store %new, %scores[%row] : !floats
    }
    %moved = vyre.load %change[%zero] : !total
    %far = arith.cmpf oge, %moved, %tolerance : f64
    %early = arith.cmpi ult, %round, %max_rounds : i32
    %more = arith.andi %far, %early : i1
    %following = arith.addi %round, %one : i32
    vyre.repeat %more, %following : i32
  }
}

vyre.program @shortest_paths(%offsets: !in, %targets: !in, %weights: !in, %source: i32,
                             %delta: i32, %distances: !words) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %far = arith.constant -1 : i32
  %nodes = vyre.length %distances : !words
  vyre.forall %node = %zero to %nodes {
    vyre.store %far, %distances[%node] : !words
  }
  vyre.store %zero, %distances[%source] : !words
  vyre.buckets %node = %zero to %nodes {
    %starts = arith.cmpi eq, %node, %source : i32
    %priority = arith.select %starts, %zero, %far : i32
    vyre.yield %priority : i32
  } take (%near: i32, %bucket: i32) {
    %start = vyre.load %distances[%near] : !words
    %next = arith.addi %near, %one : i32
    %begin = vyre.load %offsets[%near] : !in
    %end = vyre.load %offsets[%next] : !in
    vyre.range %begin to %end carry(%start : i32)
  } do (%edge: i32, %start: i32) {
    %target = vyre.load %targets[%edge] : !in
    %weight = vyre.load %weights[%edge] : !in
    %distance = arith.addi %start, %weight : i32
    %old = vyre.atomic.rmw minu %distance, %distances[%target] relaxed device : !words
    %nearer = arith.cmpi ult, %distance, %old : i32
    scf.if %nearer {
      %bucket = arith.divui %distance, %delta : i32
      vyre.put %target at %bucket
    }
  }
}
