// $ run
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%end = arith.constant 1000000000000 : index
scf.for %i = %c0 to %end step %c1 {
}
