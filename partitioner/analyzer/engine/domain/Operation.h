// The instruction set of the interpreter.
#pragma once

#include <array>
#include <cstdint>

namespace engine {

using Register = uint32_t;
using SiteId = uint32_t;

enum class Code : uint8_t {
  // out = a op b
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  SignedLess,
  SignedLessOrEqual,
  Resize,      // a, truncated or extended with zeros
  SignExtend,  // a, which is `constant` bits wide
  Select,      // a ? b : c, as the source wrote it
  Blend,       // a ? b : c, inside an operation that has no branch
  Mix,         // some function of `lists[constant]`
  MixDividing, // the same, in a time that depends on them
  Pick,        // lists[constant][a], or b if there is no such element
  Undefined,   // what no path has written
  Offset,      // a + constant
  Index,       // a + b * constant
  Narrow,      // a, at the start of a member of `constant` bytes
  View,        // a, pointing at a SPLIT_SECRET field
  Load,        // *(a + constant)
  LoadPointer,
  LoadToUpdate, // the unit of a bit-field that is about to be set
  Store,        // *(a + constant) = b
  Forget,       // local `constant` is declared anew
  Allocate,     // the same, with a * b bytes
  Classify,     // a holds `secrets[constant]`
  Call,         // calls[constant]
  Statement,    // statement `constant` begins
  Unsupported,  // messages[constant]
};

// The `constant` of a shift that gives zero when its amount is the width. In C that is undefined.
constexpr int64_t MayShiftAllOut = 1;

// The values that an index can have.
struct IndexRange {
  int32_t least = 0;
  uint32_t count = 0; // zero if there are too many to try one by one
};

struct Op {
  Code code;
  uint8_t width = 0; // in bits: of the result, or of the operands of a comparison or a store
  Register out = 0, a = 0, b = 0, c = 0;
  int64_t constant = 0;
  SiteId site = 0;
  IndexRange range = {}; // of an Index
  // The last answer of an operation that would otherwise search a table.
  mutable std::array<int64_t, 2> asked{-1, -1}, answer{};
};

} // namespace engine
