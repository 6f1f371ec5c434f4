// $ run
%r = arith.select %c, %a, %b : vector<4xi1>, vector<2xf32>
