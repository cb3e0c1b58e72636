#include "domain/Domain.h"

namespace engine {

namespace {

/// A local that is only partly written is zeroed, so its unwritten side is a known zero.
Cell zeroIfUnwritten(const Cell &C) { return C.history() == Cell::Unwritten ? Cell::of(0) : C; }

bool nullOrPointer(const Cell &C) { return C.region() || (C.known() && C.Byte == 0); }

} // namespace

/// Neither is a pointer. An identity says what a byte may be, so it is kept; a number says what it
/// must be, so it is kept only if both have it.
Payload Domain::join(Payload A, Payload B) {
  if (A.number() && A.number() == B.number())
    return A;
  return Payload::ofIdentity(Identities.either(A.identity(), B.identity()));
}

Cell Domain::join(const Cell &A, const Cell &B, Taint Choice) {
  Cell Joined;
  if (!A.history() || !B.history() || (A.history() | B.history()) == Cell::Unwritten) {
    Joined = A.history() ? A : B;
  } else {
    const Cell Left = zeroIfUnwritten(A), Right = zeroIfUnwritten(B);
    Taint T = Left.taint();
    T.add(Right.taint());
    bool Equal = Left.known() && Right.known() && Left.Byte == Right.Byte;
    if (Equal) {
      Joined = Cell::of(Left.Byte);
    } else if (!Left.region() && !Right.region()) {
      Joined.Held = join(Left.Held, Right.Held);
    } else if (nullOrPointer(Left) && nullOrPointer(Right)) {
      Joined.Held = Payload::ofPointer(Regions.join(Left.pointer(), Right.pointer()));
      const Region &Rgn = Regions[Joined.region()];
      Equal = Rgn.exact() && !Rgn.Nullable;
    } else {
      T.Label |= Address | PerCall;
    }
    if (!Equal)
      T.add(Choice);
    Joined.Label = T.Label;
    Joined.Trace = T.Trace;
    Joined.State |= A.history() | B.history();
  }
  Joined.State |= A.stickiness() | B.stickiness();
  Joined.Stamp = std::max(A.Stamp, B.Stamp);
  return Joined;
}

Value Domain::join(const Value &A, const Value &B, unsigned Width, Taint Choice) {
  std::array<Cell, 8> Cells;
  for (unsigned I = 0; I < bytesIn(Width); I++)
    Cells[I] = join(A.cell(I), B.cell(I), Choice);
  return Value::from(Cells.data(), bytesIn(Width));
}

/// No chain of joins is endless: flags are finite, a number is dropped as soon as it differs, and
/// a pointer's step only falls to a divisor. Numbers that join to wider ones need more than this.
Cell Domain::widen(const Cell &Previous, const Cell &Next) { return join(Previous, Next); }

std::optional<Value> Domain::assume(const Value &Condition, const Edge &E) const {
  if (Condition.Rgn)
    return Condition;
  const auto Possible = [&](uint64_t Bits) {
    for (unsigned I = 0; I < 8; I++)
      if (Condition.known(I) && Condition.byte(I) != uint8_t(Bits >> (8 * I)))
        return false;
    return true;
  };
  const auto Count = std::ranges::count_if(E.Values, Possible);
  if (E.Complement ? Count && Condition.known() : !Count)
    return std::nullopt;
  if (!E.Complement && Count == 1 && !upperBound(Condition))
    return Value::of(*std::ranges::find_if(E.Values, Possible));
  return Condition;
}

std::optional<uint64_t> Domain::upperBound(const Value &V) const {
  const NumberId Num = V.payload(0).number();
  if (!Num || V.Bits)
    return std::nullopt;
  for (unsigned I = 0; I < 8; I++)
    if (!V.known(I) && V.payload(I).number() != Num)
      return std::nullopt;
  return Numbers[Num].Maximum;
}

} // namespace engine
