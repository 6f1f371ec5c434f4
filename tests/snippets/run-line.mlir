// $ check
// $ check --part 1 --function-boundaries true
// $ check --part 2 --function-boundaries true --bufferized
// $ check --part 3
// RUN: mlir-opt %s -one-shot-bufferize="copy-before-write" -split-input-file
func.func @set(%t: tensor<4xi32>, %x: i32, %i: index) -> tensor<4xi32> {
  %r = tensor.insert %x into %t[%i] : tensor<4xi32>
  return %r : tensor<4xi32>
}
// -----
func.func @patch(%x: i32, %i: index) -> tensor<2xi32> {
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  %r = tensor.insert %x into %t[%i] : tensor<2xi32>
  return %r : tensor<2xi32>
}
