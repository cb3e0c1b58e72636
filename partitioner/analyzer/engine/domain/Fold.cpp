// Arithmetic on known integers.
#include "domain/Transfer.h"

namespace engine {

std::optional<uint64_t> fold(const Operation &Op, uint64_t A, uint64_t B) {
  const int64_t X = signExtend(A, Op.Width), Y = signExtend(B, Op.Width);
  if (Op.Code >= Opcode::UDiv && Op.Code <= Opcode::SRem && (B == 0 || (X == INT64_MIN && Y == -1)))
    return std::nullopt;
  if (isShift(Op.Code) && B >= Op.Width)
    return Op.Constant == MayShiftAllOut ? std::optional<uint64_t>(0) : std::nullopt;
  switch (Op.Code) {
  case Opcode::Add:
    return A + B;
  case Opcode::Sub:
    return A - B;
  case Opcode::Mul:
    return A * B;
  case Opcode::UDiv:
    return A / B;
  case Opcode::SDiv:
    return X / Y;
  case Opcode::URem:
    return A % B;
  case Opcode::SRem:
    return X % Y;
  case Opcode::Shl:
    return A << B;
  case Opcode::LShr:
    return A >> B;
  case Opcode::AShr:
    return X >> B;
  case Opcode::And:
    return A & B;
  case Opcode::Or:
    return A | B;
  case Opcode::Xor:
    return A ^ B;
  case Opcode::Equal:
    return A == B;
  case Opcode::NotEqual:
    return A != B;
  case Opcode::Less:
    return A < B;
  case Opcode::LessOrEqual:
    return A <= B;
  case Opcode::SignedLess:
    return X < Y;
  case Opcode::SignedLessOrEqual:
    return X <= Y;
  case Opcode::SignExtend:
    return signExtend(A, unsigned(Op.Constant));
  default:
    return A;
  }
}

} // namespace engine
