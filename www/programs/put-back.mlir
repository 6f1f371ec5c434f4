// Take a slice, update it, put it back:
// no allocation and no copy.
%s = tensor.extract_slice %t[1, 1] [2, 2] [1, 1]
    : tensor<4x4xi32> to tensor<2x2xi32>
%f = linalg.fill ins(%x : i32)
    outs(%s : tensor<2x2xi32>) -> tensor<2x2xi32>
%r = tensor.insert_slice %f into
    %t[1, 1] [2, 2] [1, 1]
    : tensor<2x2xi32> into tensor<4x4xi32>
