%new = tensor.insert %x into %t[%i]
    : tensor<4xi32>
%r = "my.op"(%t)
    : (tensor<4xi32>) -> tensor<2x2xi32>
