func.func @double(%t: tensor<4x6xi32>)
    -> tensor<4x6xi32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %r = scf.for %j = %c0 to %c6 step %c2
      iter_args(%a = %t) -> tensor<4x6xi32> {
    %s = tensor.extract_slice
        %a[0, %j] [4, 2] [1, 1]
        : tensor<4x6xi32> to tensor<4x2xi32>
    %d = linalg.add ins(%s, %s
        : tensor<4x2xi32>, tensor<4x2xi32>)
        outs(%s : tensor<4x2xi32>)
        -> tensor<4x2xi32>
    %n = tensor.insert_slice %d into
        %a[0, %j] [4, 2] [1, 1]
        : tensor<4x2xi32> into tensor<4x6xi32>
    scf.yield %n : tensor<4x6xi32>
  }
  return %r : tensor<4x6xi32>
}
