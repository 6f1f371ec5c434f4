// The second list holds sizes, not ends.
%s = tensor.extract_slice %t[1, 2] [2, 3] [1, 2]
    : tensor<4x6xi32> to tensor<2x3xi32>
