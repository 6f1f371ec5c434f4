// $ run
%c0 = arith.constant 0 : index
%c2 = arith.constant 2 : index
%at = memref.alloc() : memref<2xindex>
%t = bufferization.alloc_tensor() : tensor<3x3xf64, #CSR>
memref.store %c2, %at[%c0] : memref<2xindex>
%c1 = arith.constant 1 : index
memref.store %c1, %at[%c1] : memref<2xindex>
sparse_tensor.lex_insert %t, %at, %x : tensor<3x3xf64, #CSR>, memref<2xindex>, f64
%r = sparse_tensor.load %t hasInserts : tensor<3x3xf64, #CSR>
