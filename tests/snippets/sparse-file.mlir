// $ run --tensor tests/files/duplicates.mtx
#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
func.func @main(%file: !llvm.ptr) -> tensor<?xf64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %a = sparse_tensor.new %file : !llvm.ptr to tensor<?x?xf64, #CSR>
  sparse_tensor.print %a : tensor<?x?xf64, #CSR>
  %rows = tensor.dim %a, %c0 : tensor<?x?xf64, #CSR>
  %columns = tensor.dim %a, %c1 : tensor<?x?xf64, #CSR>
  %x = tensor.splat %one[%columns] : tensor<?xf64>
  %y = tensor.splat %zero[%rows] : tensor<?xf64>
  %sums = linalg.matvec ins(%a, %x : tensor<?x?xf64, #CSR>, tensor<?xf64>) outs(%y : tensor<?xf64>) -> tensor<?xf64>
  bufferization.dealloc_tensor %a : tensor<?x?xf64, #CSR>
  return %sums : tensor<?xf64>
}
