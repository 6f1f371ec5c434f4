// A vector goes in as a column. The lists still
// have a number for each dimension of %t.
%v = arith.constant dense<[71, 72, 73]>
    : tensor<3xi32>
%r = tensor.insert_slice %v into
    %t[0, 2] [3, 1] [1, 1]
    : tensor<3xi32> into tensor<3x4xi32>
