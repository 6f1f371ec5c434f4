// $ run --tensor tests/files/duplicates.mtx --bind t
%p = tensor.empty() : tensor<5xindex>
%c = tensor.empty() : tensor<5xindex>
%v = tensor.empty() : tensor<5xf64>
%r:6 = sparse_tensor.disassemble %t : tensor<?x?xf64, #CSR>
    out_lvls(%p, %c : tensor<5xindex>, tensor<5xindex>) out_vals(%v : tensor<5xf64>)
    -> (tensor<5xindex>, tensor<5xindex>), tensor<5xf64>, (index, index), index
