func.func @clear(%t: tensor<4xi32>)
    -> tensor<4xi32> {
  %zero = arith.constant 0 : i32
  %r = linalg.fill ins(%zero : i32)
      outs(%t : tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
func.func @main(%a: tensor<4xi32>)
    -> (tensor<4xi32>, tensor<4xi32>) {
  %b = call @clear(%a)
      : (tensor<4xi32>) -> tensor<4xi32>
  return %a, %b : tensor<4xi32>, tensor<4xi32>
}
