// $ run
func.func @main(%t: tensor<2xi32>) -> tensor<2xi32> {
  %r = call @main(%t) : (tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
