%p = sparse_tensor.pointers %t {dimension = 1}
    : tensor<?x?xf64, #CSR> to memref<?xindex>
%i = sparse_tensor.indices %t {dimension = 1}
    : tensor<?x?xf64, #CSR> to memref<?xindex>
%v = sparse_tensor.values %t
    : tensor<?x?xf64, #CSR> to memref<?xf64>
