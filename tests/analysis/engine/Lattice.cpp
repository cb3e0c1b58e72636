// The laws of join and widen, on random cells of every kind.
#include "Laws.h"

namespace engine::laws {

namespace {

constexpr unsigned CellSamples = 20'000;
constexpr ObjectId Objects = 2;
constexpr int64_t ObjectSize = 32;

Pointer randomPointer(Trial &T) {
  RegionTable &Regions = T.Dom.Regions;
  Pointer Ptr = Regions.to(1 + T.below(Objects), ObjectSize);
  if (T.oneIn(2))
    Ptr = Regions.narrow({Ptr.Rgn, int64_t(8 * T.below(2))}, 8);
  Ptr.Displacement += int64_t(T.below(12)); // sometimes past its member
  if (T.oneIn(4))
    Ptr = Regions.addMultiple(Ptr, int64_t(1 + T.below(6)));
  else if (T.oneIn(4))
    Ptr = Regions.addRange(Ptr, 2, 0, int64_t(2 + T.below(3)));
  Region Places = Regions.resolve(Ptr);
  Places.Nullable = T.oneIn(4);
  return Regions.intern(Places);
}

Cell randomCell(Trial &T) {
  const uint64_t Flags = T.Random(); // a quarter of them are kept
  Cell C = Cell::unknown({without(Flags & Flags >> 32, Address)});
  switch (T.below(8)) {
  case 0:
    C = {.State = T.oneIn(2) ? Cell::Unwritten : uint8_t(0)};
    break;
  case 1:
  case 2:
    C = Cell::of(T.below(3));
    break;
  case 3:
    C.Label |= Secret;
    C.Held = Payload::ofIdentity(T.Dom.Identities.fresh());
    break;
  case 4:
    C.setNumber(T.Dom.Ranges.intern({{0, 16 + T.below(2)}}, 1), 0);
    break;
  case 5:
  case 6:
    C.Held = Payload::ofPointer(randomPointer(T));
    break;
  default:
    break;
  }
  if (C.history() && T.oneIn(8))
    C.State |= Cell::Unwritten;
  if (T.oneIn(8))
    C.State |= T.oneIn(2) ? Cell::Sticky : Cell::StickyView;
  return C;
}

bool coversPointer(const Domain &Dom, Pointer Big, Pointer Small) {
  for (ObjectId Obj = 1; Obj <= Objects; Obj++)
    for (int64_t Offset = 0; Offset <= ObjectSize; Offset++)
      if (mayPointAt(Dom, Small, Obj, Offset) && !mayPointAt(Dom, Big, Obj, Offset))
        return false;
  return Dom.Regions[Big.Rgn].Nullable || !Dom.Regions[Small.Rgn].Nullable;
}

/// The order of the lattice, from what cells stand for and without the use of `join`.
bool covers(const Domain &Dom, const Cell &Big, Cell Small) {
  if ((Small.history() & ~Big.history()) || (Small.stickiness() & ~Big.stickiness()))
    return false;
  if (!Small.history() || Big.history() == Cell::Unwritten)
    return true;
  if (Small.history() == Cell::Unwritten)
    Small = Cell::of(0);
  if (without(Small.Label ^ Hiding, Big.Label ^ Hiding))
    return false;
  if (Big.known())
    return Small.known() && Small.Byte == Big.Byte;
  if (Big.region())
    return (Small.region() || (Small.known() && !Small.Byte)) &&
           coversPointer(Dom, Big.pointer(), Small.pointer());
  if (Big.Part)
    return Small.Part && Dom.Ranges[Big.number()].Bounds.covers(Dom.Ranges[Small.number()].Bounds);
  if (Big.Label & Address)
    return true;
  std::unordered_set<Identity> Secrets, Wanted;
  Dom.Identities.collect(Big.Held.identity(), Secrets);
  Dom.Identities.collect(Small.Held.identity(), Wanted);
  return !Small.region() && std::ranges::all_of(Wanted, [&](Identity Id) {
    return IdentityTable::isUnion(Id) || Secrets.contains(Id);
  });
}

std::string show(const Cell &C) {
  return "{label " + std::to_string(C.Label) + ", state " + std::to_string(C.State) + ", byte " +
         std::to_string(C.Byte) + ", payload of kind " + std::to_string(int(C.Held.kind())) + "}";
}

using Property = bool (*)(Trial &, const Cell &, const Cell &, const Cell &);

template <Property Holds> Counterexample forAllCells(Trial &T) {
  for (unsigned Sample = 0; Sample < CellSamples; Sample++) {
    const Cell A = randomCell(T), B = randomCell(T), C = randomCell(T);
    if (!Holds(T, A, B, C))
      return "sample " + std::to_string(Sample) + ": " + show(A) + show(B) + show(C);
  }
  return std::nullopt;
}

Cell join(Trial &T, const Cell &A, const Cell &B) { return T.Ops.Join(T.Dom, A, B, {}); }

bool upperBound(Trial &T, const Cell &A, const Cell &B, const Cell &) {
  const Cell Joined = join(T, A, B);
  return covers(T.Dom, Joined, A) && covers(T.Dom, Joined, B);
}

bool commutative(Trial &T, const Cell &A, const Cell &B, const Cell &) {
  return join(T, A, B).equivalent(join(T, B, A));
}

bool associative(Trial &T, const Cell &A, const Cell &B, const Cell &C) {
  return join(T, join(T, A, B), C).equivalent(join(T, A, join(T, B, C)));
}

bool idempotent(Trial &T, const Cell &A, const Cell &, const Cell &) {
  return join(T, A, A).equivalent(A);
}

bool choiceTaints(Trial &T, const Cell &A, const Cell &B, const Cell &) {
  if (!(A.State & B.State & Cell::Written))
    return true;
  const Cell Joined = T.Ops.Join(T.Dom, A, B, {Forged});
  const Region &Places = T.Dom.Regions[Joined.region()];
  return (Joined.Label & Forged) || Joined.known() || (Places.exact() && !Places.Nullable);
}

bool widenCovers(Trial &T, const Cell &A, const Cell &B, const Cell &) {
  return covers(T.Dom, T.Ops.Widen(T.Dom, A, B), T.Dom.join(A, B));
}

/// What a loop that counts or walks makes of a cell in its next iteration.
Cell stepped(Trial &T, Cell C) {
  if (C.Part)
    C.setNumber(T.Dom.Ranges.intern({{0, T.Dom.Ranges[C.number()].Bounds.High + 1}}, 1), 0);
  else if (C.region())
    C.Held = Payload::ofPointer({C.region(), C.pointer().Displacement + int64_t(T.below(9))});
  else if (C.known())
    C.Byte++;
  return C;
}

Counterexample widenEnds(Trial &T) {
  // More than the flags, states, arrays and steps of these cells allow, and far less than the
  // chain.
  constexpr unsigned MostChanges = 48, ChainLength = 200;
  for (unsigned Chain = 0; Chain < 400; Chain++) {
    Cell Head = randomCell(T);
    unsigned Changes = 0;
    for (unsigned Round = 0; Round < ChainLength; Round++) {
      const Cell Wider = T.Ops.Widen(T.Dom, Head, Chain % 2 ? stepped(T, Head) : randomCell(T));
      Changes += !Wider.equivalent(Head);
      Head = Wider;
    }
    if (Changes > MostChanges)
      return "chain " + std::to_string(Chain) + " is still rising at " + show(Head);
  }
  return std::nullopt;
}

/// Plants a fault that alters each result of the real join.
template <auto Alter> void afterJoin(Subject &Ops) {
  Ops.Join = [](Domain &Dom, const Cell &A, const Cell &B, Taint Choice) {
    Cell Joined = Dom.join(A, B, Choice);
    Alter(Joined, A, B);
    return Joined;
  };
}

void keepLeftLabel(Cell &Joined, const Cell &A, const Cell &) { Joined.Label = A.Label; }

template <Payload::Kind K> void keepLeftPayload(Cell &Joined, const Cell &A, const Cell &B) {
  if (A.Held.kind() == K && B.Held.kind() == K)
    Joined.Held = A.Held;
}

void keepLeftNumber(Cell &Joined, const Cell &A, const Cell &B) {
  if (A.Part && B.Part)
    Joined.Part = A.Part;
}

void toggleLabels(Cell &Joined, const Cell &A, const Cell &B) {
  Joined.Label = without(Joined.Label, A.Label & B.Label);
}

void markUnequalBytes(Cell &Joined, const Cell &A, const Cell &B) {
  if (A.known() && B.known() && A.Byte != B.Byte)
    Joined.Label |= PerCall;
}

void ignoreChoice(Subject &Ops) {
  Ops.Join = [](Domain &Dom, const Cell &A, const Cell &B, Taint) { return Dom.join(A, B); };
}

void keepPrevious(Subject &Ops) {
  Ops.Widen = [](Domain &, const Cell &Previous, const Cell &) { return Previous; };
}

void takeLargerBound(Subject &Ops) {
  Ops.Widen = [](Domain &Dom, const Cell &Previous, const Cell &Next) {
    Cell Joined = Dom.join(Previous, Next);
    if (Previous.Part && Next.Part)
      Joined.setNumber(
          Dom.Ranges.intern(Dom.Ranges[Previous.number()].hull(Dom.Ranges[Next.number()]), 1), 0);
    return Joined;
  };
}

} // namespace

std::vector<Law> latticeLaws() {
  using enum Payload::Kind;
  return {
      {"join is an upper bound",
       forAllCells<upperBound>,
       {{"one label is lost", afterJoin<keepLeftLabel>},
        {"one pointer is lost", afterJoin<keepLeftPayload<Pointer>>},
        {"one identity is lost", afterJoin<keepLeftPayload<Identity>>},
        {"the tighter bound is kept", afterJoin<keepLeftNumber>}}},
      {"join is commutative",
       forAllCells<commutative>,
       {{"the left bound wins", afterJoin<keepLeftNumber>}}},
      {"join is associative",
       forAllCells<associative>,
       {{"unequal bytes get a flag", afterJoin<markUnequalBytes>}}},
      {"join is idempotent",
       forAllCells<idempotent>,
       {{"shared flags cancel", afterJoin<toggleLabels>}}},
      {"join taints what may differ",
       forAllCells<choiceTaints>,
       {{"the choice is ignored", ignoreChoice}}},
      {"widen covers join", forAllCells<widenCovers>, {{"the new cell is ignored", keepPrevious}}},
      {"widen ends", widenEnds, {{"bounds only join", takeLargerBound}}},
  };
}

} // namespace engine::laws
