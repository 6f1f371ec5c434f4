%t = bufferization.to_tensor %m : memref<4xi32>
memref.store %x, %m[%i] : memref<4xi32>
