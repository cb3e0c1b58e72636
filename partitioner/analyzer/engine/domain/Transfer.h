// The transfer functions: integer and pointer arithmetic on abstract values, byte by byte.
#pragma once

#include "domain/Domain.h"
#include "domain/Operation.h"

namespace engine {

/// For the codes from Add to SignExtend.
Value calculate(Domain &Dom, const Operation &Op, const Value &A, const Value &B);

/// `Ptr` + `Index` * `Scale`, which wraps at the width of a pointer.
Value advance(Domain &Dom, const Operation &Op, const Value &Ptr, const Value &Index,
              int64_t Scale);

/// The label of what is computed from all of a value's bytes.
inline Taint operandTaint(const Value &V) {
  return {LabelSet(computed(V.Label) | (V.Rgn ? Address | PerCall : 0)), V.Trace};
}

} // namespace engine
