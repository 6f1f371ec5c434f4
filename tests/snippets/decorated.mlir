// $ run
// $ run --function first --set i=3 --set %t:0=5
// $ run --function third
// $ run --set n=1
!vector = tensor<?xi32>
#here = loc("model.py":3:1)
module @model attributes {origin = "a test"} {
  func.func @first(%t: !vector {bufferization.writable = false}, %i: index) -> !vector {
    %x = arith.constant {note = 1} -1 : i32 loc(#here)
    %r = tensor.insert %x into %t[%i] : !vector loc(unknown)
    return %r : !vector
  } loc(#here)
  func.func @second() -> tensor<2x2xf32> {
    %x = arith.constant 0.5 : f32
    %r = tensor.splat %x : tensor<2x2xf32>
    return %r : tensor<2x2xf32>
  }
}
