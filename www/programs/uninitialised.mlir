%e = tensor.empty() : tensor<4xi32>
%c0 = arith.constant 0 : index
%t = tensor.insert %x into %e[%c0] : tensor<4xi32>
%junk = tensor.extract %t[%i] : tensor<4xi32>
%m = memref.alloc() : memref<2xi32>
memref.dealloc %m : memref<2xi32>
%gone = memref.load %m[%c0] : memref<2xi32>
