%v = memref.subview %m[1, 0] [2, 2] [2, 1]
    : memref<4x4xi32> to
    memref<2x2xi32, strided<[8, 1], offset: 4>>
memref.store %x, %v[%i, %i] :
    memref<2x2xi32, strided<[8, 1], offset: 4>>
