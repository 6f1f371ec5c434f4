// The read comes first, so nothing is copied.
// Swap the two ops to get a copy.
%old = tensor.extract %t[%i] : tensor<6xi32>
%new = tensor.insert %x into %t[%i]
    : tensor<6xi32>
