%a = bufferization.to_tensor %m restrict writable
    : memref<4xi32> to tensor<4xi32>
%b = bufferization.to_tensor %m restrict
    : memref<4xi32> to tensor<4xi32>
%r = tensor.insert %x into %a[%i] : tensor<4xi32>
%leak = tensor.extract %b[%i] : tensor<4xi32>
