// $ run --steps
%12 = bufferization.to_memref %10 : memref<4x?xf32, #map0, 42>
