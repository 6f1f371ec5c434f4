%a = arith.constant dense<[[1, 0, 0, 2],
    [0, 3, 4, 0], [0, 0, 0, 0], [5, 0, 0, 6]]>
    : tensor<4x4xi32>
%csr = sparse_tensor.convert %a
    : tensor<4x4xi32> to tensor<4x4xi32, #CSR>
%patch = arith.constant dense<[[0, 7], [8, 9]]>
    : tensor<2x2xi32>
%r = tensor.insert_slice %patch into
    %csr[1, 1] [2, 2] [1, 1]
    : tensor<2x2xi32> into tensor<4x4xi32, #CSR>
