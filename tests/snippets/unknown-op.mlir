// $ check
// $ run
func.func @main(%t: tensor<4xi32>, %u: tensor<4xi32>, %x: i32, %i: index) -> (tensor<4xi32>, tensor<4xi32>, tensor<2xi32>) {
  %a = tensor.insert %x into %t[%i] : tensor<4xi32>
  %b = tensor.insert %x into %u[%i] : tensor<4xi32>
  %c = mine.halve %t : tensor<4xi32> -> tensor<2xi32>
  return %a, %b, %c : tensor<4xi32>, tensor<4xi32>, tensor<2xi32>
}
