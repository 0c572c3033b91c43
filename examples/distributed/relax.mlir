// One rank's round of Bellman-Ford. Each node whose distance has changed offers
// its targets a path through it. It need not know which of them are ghosts.

!input = !vyre.buffer<i32, read>
!output = !vyre.buffer<i32, read_write>
!distances = !vyre.buffer<i64, read>
!offers = !vyre.buffer<i64, write>

vyre.program @relax(%offsets: !input, %targets: !input, %lengths: !input,
                    %distances: !distances, %changed: !input, %changed_len: !input,
                    %slots: !output, %slots_len: !output, %offers: !offers) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %count = vyre.load %changed_len[%zero] : !input
  vyre.store %zero, %slots_len[%zero] : !output
  vyre.expand %i = %zero to %count {
    %node = vyre.load %changed[%i] : !input
    %next = arith.addi %node, %one : i32
    %begin = vyre.load %offsets[%node] : !input
    %end = vyre.load %offsets[%next] : !input
    %distance = vyre.load %distances[%node] : !distances
    vyre.range %begin to %end carry(%distance : i64)
  } do (%arc: i32, %start: i64) {
    %target = vyre.load %targets[%arc] : !input
    %length = vyre.load %lengths[%arc] : !input
    %wide = arith.extui %length : i32 to i64
    %offer = arith.addi %start, %wide : i64
    %place = vyre.queue.reserve %one from %slots_len : !output
    vyre.store %target, %slots[%place] : !output
    vyre.store %offer, %offers[%place] : !offers
  }
}
