// The transfer functions: integer and pointer arithmetic on abstract values, byte by byte.
#pragma once

#include "domain/Domain.h"
#include "domain/Operation.h"

namespace engine {

constexpr bool isComparison(Opcode Code) {
  return Code >= Opcode::Equal && Code <= Opcode::SignedLessOrEqual;
}
constexpr bool isShift(Opcode Code) { return Code >= Opcode::Shl && Code <= Opcode::AShr; }

/// Nothing for what C leaves undefined. Bits above the width are not cleared.
std::optional<uint64_t> fold(const Operation &Op, uint64_t A, uint64_t B);

/// For the codes from Add to SignExtend.
Value calculate(Domain &Dom, const Operation &Op, const Value &A, const Value &B);

/// The same on expressions, modulo the width. It is lost where nothing is known.
Linear calculateNumber(Solver &S, const Operation &Op, const Linear &A, const Linear &B);

Linear countNumber(Solver &S, const Operation &Op, const Linear &A);

/// Gives back to the bytes of a result the marks of a plain copy that they should keep.
void keepMarks(Domain &Dom, const Operation &Op, const Value &A, const Value &B, Value &Out);
void keepMarks(Domain &Dom, const std::vector<const Value *> &Operands, bool Rearranges,
               Value &Out);

constexpr bool scales(Opcode Code) { return Code == Opcode::Mul || isShift(Code); }

/// `Ptr` + `Index` * `Scale`, which wraps at the width of a pointer.
Value advance(Domain &Dom, const Operation &Op, const Value &Ptr, const Value &Index,
              int64_t Scale);

/// The label of what is computed from all of a value's bytes.
inline Taint operandTaint(const Value &V) {
  return {LabelSet(computed(V.Label) | (V.Rgn ? Address | PerCall : 0)), V.Trace};
}

} // namespace engine
