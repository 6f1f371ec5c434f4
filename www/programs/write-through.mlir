// In 2022 the memref could only be read.
%m = bufferization.to_memref %t : memref<2x3xi32>
memref.store %x, %m[%i, %j] : memref<2x3xi32>
