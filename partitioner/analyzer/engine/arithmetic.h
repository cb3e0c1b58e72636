// Integer and pointer arithmetic on abstract values, byte by byte.
#pragma once

#include "code.h"

// For the codes from Add to SignExtend.
Value calculate(Regions &regions, const Op &op, const Value &a, const Value &b);

// `pointer` + `index` * `scale`.
Value advance(Regions &regions, const Op &op, const Value &pointer, const Value &index,
              int64_t scale);

// The label of what is computed from all of a value's bytes.
inline Taint operandTaint(const Value &value) {
  return {Label(computed(value.label) | (value.region ? Address | PerCall : 0)), value.trace};
}
