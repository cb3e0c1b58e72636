// The instruction set of the interpreter.
#pragma once

#include <array>
#include <cstdint>

namespace engine {

using Register = uint32_t;
using SiteId = uint32_t;

enum class Opcode : uint8_t {
  // Out = A op B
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
  Resize,       // A, truncated or extended with zeros
  SignExtend,   // A, which is `Constant` bits wide
  Select,       // A ? B : C, as the source wrote it
  Blend,        // A ? B : C, inside an operation that has no branch
  Mix,          // some function of `Lists[Constant]`
  MixBits,      // the same, but it only moves their bits about
  MixDividing,  // the same, in a time that depends on them
  MixBranching, // the same, by a routine that branches on them
  CountBits,    // of A, the bits that `Constant` names
  Pick,         // Lists[Constant][A], or B if there is no such element
  Undefined,    // what no path has written
  Offset,       // A + Constant
  Index,        // A + B * Constant
  Member,       // A + Constant, where A is at a struct like Layouts[C]
  Ended,        // A, which points into a local whose life has ended
  Narrow,       // A, at the start of a member of `Constant` bytes
  View,         // A, pointing at a SPLIT_SECRET field
  Load,         // *(A + Constant)
  LoadPointer,
  LoadToUpdate,    // the unit of a bit-field that is about to be set
  Store,           // *(A + Constant) = B
  Forget,          // local `Constant` is declared anew
  Expire,          // the scope of local `Constant` has ended
  Allocate,        // the same, with A * B bytes
  Classify,        // A holds `Secrets[Constant]`
  ClassifyPointee, // the same, where no declaration has said so
  TypePointee,     // A points to objects like `Pointees[Constant]`
  Adopt,           // A points to a struct like the request's `Owners[Constant]`, which has changed
  AdoptEmpty,      // the same for A + B, which may have been zeroed
  Call,            // Calls[Constant]
  Statement,       // statement `Constant` begins
  CheckShift,      // A is less than `Constant`
  Require,         // A is not zero, or else Messages[Constant] happens
  Stop,            // a call that does not return has been made
  Unsupported,     // Messages[Constant]
};

/// The `Constant` of a shift that gives zero when its amount is the width. In C that is undefined.
constexpr int64_t MayShiftAllOut = 1;

enum class Counted : uint8_t { Ones, LeadingZeros, TrailingZeros };

/// The values that an index can have.
struct IndexRange {
  int32_t Least = 0;
  uint32_t Count = 0; // zero if there are too many to try one by one
};

struct Operation {
  Opcode Code;
  uint8_t Width = 0; // in bits: of the result, or of the operands of a comparison or a store
  Register Out = 0, A = 0, B = 0, C = 0;
  int64_t Constant = 0;
  SiteId Site = 0;
  IndexRange Range = {}; // of an Index
  bool Tracked = false;  // its value may come to decide a branch, an address or a length
  bool Indirect = false; // a load or a store of other than a variable by its name
  /// The last answer of an operation that would otherwise search a table.
  mutable std::array<int64_t, 2> Asked{-1, -1}, Answer{};
};

} // namespace engine
