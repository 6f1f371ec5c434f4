// $ check
// $ run
%e = tensor.empty() : tensor<100000x100000xf32>
%r = linalg.fill ins(%x : f32) outs(%e : tensor<100000x100000xf32>) -> tensor<100000x100000xf32>
