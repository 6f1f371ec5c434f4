%patch = arith.constant dense<[[11, 12, 13],
    [14, 15, 16]]> : tensor<2x3xi32>
%zero = arith.constant 0 : i32
%e = tensor.empty() : tensor<4x6xi32>
%dest = linalg.fill ins(%zero : i32)
    outs(%e : tensor<4x6xi32>) -> tensor<4x6xi32>
%out = tensor.insert_slice %patch into
    %dest[1, 1] [2, 3] [1, 2]
    : tensor<2x3xi32> into tensor<4x6xi32>
%old = tensor.extract %dest[%i, %j]
    : tensor<4x6xi32>
%m = bufferization.to_memref %out
    : memref<4x6xi32>
