// $ run
func.func @main(%t: tensor<2x2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %row = arith.constant dense<[8, 9]> : vector<2xi32>
  %r = vector.transfer_write %row, %t[%c0, %c0] : vector<2xi32>, tensor<2x2xi32>
  return %t, %r : tensor<2x2xi32>, tensor<2x2xi32>
}
