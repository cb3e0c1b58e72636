// The transfer functions: integer and pointer arithmetic on abstract values, byte by byte.
#pragma once

#include "domain/Domain.h"
#include "domain/Operation.h"

namespace engine {

// For the codes from Add to SignExtend.
Value calculate(Domain &domain, const Op &op, const Value &a, const Value &b);

// `pointer` + `index` * `scale`, which wraps at the width of a pointer.
Value advance(Domain &domain, const Op &op, const Value &pointer, const Value &index,
              int64_t scale);

// The label of what is computed from all of a value's bytes.
inline Taint operandTaint(const Value &value) {
  return {Label(computed(value.label) | (value.region ? Address | PerCall : 0)), value.trace};
}

} // namespace engine
