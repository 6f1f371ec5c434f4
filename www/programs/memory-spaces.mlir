%a = bufferization.alloc_tensor() copy(%t)
    {memory_space = 3} : tensor<4xi32>
%b = bufferization.alloc_tensor() copy(%a)
    : tensor<4xi32>
%c = bufferization.alloc_tensor() : tensor<4xi32>
