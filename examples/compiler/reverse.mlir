// The order in which a fast Fourier transform of 8 points takes them.
vyre.program @order(%places: !vyre.buffer<i32, write>) level(work) {
  %zero = arith.constant 0 : i32
  %unused = arith.constant 29 : i32
  %points = vyre.length %places : !vyre.buffer<i32, write>
  vyre.forall %point = %zero to %points {
    %reversed = net.reverse_bits %point
    %place = arith.shrui %reversed, %unused : i32
    vyre.store %place, %places[%point] : !vyre.buffer<i32, write>
  }
}
