#include "domain/Domain.h"

namespace engine {

namespace {

/// A local that is only partly written is zeroed, so its unwritten side is a known zero.
Cell zeroIfUnwritten(const Cell &C) { return C.history() == Cell::Unwritten ? Cell::of(0) : C; }

bool nullOrPointer(const Cell &C) { return C.region() || (C.known() && C.Byte == 0); }
uint8_t positionOf(const Cell &C) { return C.region() ? C.Byte : Cell::AnyPosition; }

} // namespace

/// An identity says what a byte may be, so it is kept. A number says what it must be, so it is kept
/// only if both have it.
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
      Joined.Held =
          Payload::ofIdentity(Identities.either(Left.Held.identity(), Right.Held.identity()));
      Joined.Byte = Left.known() || Right.known() ? 0 : Left.Byte & Right.Byte;
    } else if (nullOrPointer(Left) && nullOrPointer(Right) &&
               (positionOf(Left) == positionOf(Right) ||
                std::max(positionOf(Left), positionOf(Right)) == Cell::AnyPosition)) {
      Joined.Byte = std::min(positionOf(Left), positionOf(Right));
      const Pointer Either = Regions.join(Left.pointer(), Right.pointer());
      Joined.Held =
          Payload::ofPointer(Left.Part == Right.Part ? Either : Regions.addMultiple(Either, 1));
      const Region &Rgn = Regions[Joined.region()];
      Equal = Rgn.exact() && !Rgn.Nullable && !Left.Part;
    } else {
      T.Label |= Address | PerCall;
    }
    if (Left.Part == Right.Part && (Left.region() || Right.region()) == (Joined.region() != 0))
      Joined.Part = Left.Part;
    if (Taint::urgency(Choice.Label))
      Joined.dropGuard();
    if (!Equal)
      T.add(Choice);
    Joined.Label = without(T.Label, Hiding) | (Left.Label & Right.Label & Hiding);
    Joined.Trace = T.Trace;
    // A side without an identity may be unset while the other's group is set.
    const Cell &Bare = Left.Held.identity() < Right.Held.identity() ? Left : Right;
    if (mayBeUnset(Joined.Label) && Bare.Held.identity() < IdentityTable::First &&
        !surelySecret(Bare.Label))
      regroup(Joined, {}, GroupTable::Unset, GroupTable::Set);
    Joined.State |= A.history() | B.history();
  }
  Joined.State |=
      (A.State | B.State) & (Cell::Sticky | Cell::StickyView | Cell::Hints | Cell::Foreign);
  Joined.Stamp = std::max(A.Stamp, B.Stamp);
  return Joined;
}

void Domain::regroup(Cell &Joined, std::vector<Int> Cause, GroupTable::Group One,
                     GroupTable::Group Other) {
  if (!Joined.region())
    Joined.Held =
        Payload::ofIdentity(Groups.regrouped(Joined.source(), std::move(Cause), One, Other));
}

Value Domain::join(const Value &A, const Value &B, unsigned Width, Taint Choice) {
  std::array<Cell, 8> Cells;
  for (unsigned I = 0; I < bytesIn(Width); I++)
    Cells[I] = join(A.cell(I), B.cell(I), Choice);
  return Value::from(Cells.data(), bytesIn(Width));
}

/// No chain of joins is endless: flags are finite, a number is dropped as soon as it differs, and
/// a pointer's step only falls to a divisor. Loops and kept states then add the ranges that hold.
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
  if (!E.Complement && Count == 1)
    return Value::of(*std::ranges::find_if(E.Values, Possible));
  return Condition;
}

} // namespace engine
