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

// Point 3, which is 011 in binary, goes to place 6.
func.func @main() -> i32 {
  %places = memref.alloca() : memref<8xi32>
  %status = vyre.launch @order(places = %places : memref<8xi32>)
  %point = arith.constant 3 : index
  %place = memref.load %places[%point] : memref<8xi32>
  return %place : i32
}
