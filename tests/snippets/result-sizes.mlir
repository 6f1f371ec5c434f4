// $ check
%r = tensor.insert_slice %s into %t[0, 1] [4, 6] [1, 1] : tensor<2x3xi32> into tensor<4x6xi32>
