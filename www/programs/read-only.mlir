%t = arith.constant dense<[1, 2, 3, 4]>
    : tensor<4xi32>
%a = bufferization.to_buffer %t read_only
    : tensor<4xi32> to memref<4xi32>
%b = bufferization.to_buffer %t
    : tensor<4xi32> to memref<4xi32>
