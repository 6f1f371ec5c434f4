// $ run
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%e = tensor.empty() : tensor<2x2xf64, #CSR>
%a = tensor.insert %x into %e[%c1, %c1] : tensor<2x2xf64, #CSR>
%b = tensor.insert %y into %a[%c0, %c1] : tensor<2x2xf64, #CSR>
%r = sparse_tensor.load %b hasInserts : tensor<2x2xf64, #CSR>
