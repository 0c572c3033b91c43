// Host code for reverse.mlir. Point 3, or 011 in binary, goes to place 6.
func.func @main() -> i32 {
  %places = memref.alloca() : memref<8xi32>
  %status = vyre.launch @order(places = %places : memref<8xi32>)
  %point = arith.constant 3 : index
  %place = memref.load %places[%point] : memref<8xi32>
  return %place : i32
}
