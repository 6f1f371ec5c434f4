// $ check
func.func @main(%t: tensor<4xi32>) -> (tensor<4xi32>, i32) {
  %a = "mine.scale"(%t) {"C_0[CONFL-WRITE: 0]", __inplace_operands_attr__ = ["false"]} : (tensor<4xi32>) -> tensor<4xi32>
  %b = "mine.sum"(%t) {"C_0[READ: 0]", __inplace_operands_attr__ = ["true"]} : (tensor<4xi32>) -> i32
  return {__inplace_operands_attr__ = ["true", "none"]} %a, %b : tensor<4xi32>, i32
}
