// $ run
%r:2 = scf.forall (%i) in (1) shared_outs(%a = %t, %b = %u) -> (tensor<2xi32>, tensor<2xi32>) {
  scf.forall.in_parallel {
    tensor.parallel_insert_slice %b into %a[0] [2] [1] : tensor<2xi32> into tensor<2xi32>
    tensor.parallel_insert_slice %a into %b[0] [2] [1] : tensor<2xi32> into tensor<2xi32>
  }
}
