// Integers and pointers in memory, where each is several cells.
#include "domain/Domain.h"

namespace engine {

namespace {

/// With more, a pointer's offset is given up, which refuses its use.
constexpr size_t MostPlacesApart = 1100;
constexpr uint32_t OutsideTag = 2, MostTags = 1U << 20;

Int representative(uint64_t Bits, size_t Size) {
  return Size >= 4 ? Int(signExtend(Bits, 8 * Size)) : Int(Bits);
}

bool isNull(Scalar Cells) {
  return std::ranges::all_of(Cells, [](const Cell &C) {
    return (C.known() && !C.Byte) || C.history() == Cell::Unwritten;
  });
}

void setNumber(std::span<Cell> Cells, NumberId Id) {
  for (unsigned I = 0; I < Cells.size(); I++)
    Cells[I].setNumber(Id, I);
}

} // namespace

Value valueOf(Scalar Cells) {
  std::array<Cell, 8> Read;
  for (size_t I = 0; I < Cells.size(); I++)
    Read[I] = Cells[I].history() == Cell::Unwritten ? Cell::of(0) : Cells[I];
  return Value::from(Read.data(), unsigned(Cells.size()));
}

Linear Domain::numberOf(const Value &V, unsigned Width, uint32_t Site) {
  if (V.known())
    return representative(V.Bits, bytesIn(Width));
  if (V.Rgn)
    return Numbers.fresh(Interval::ofType(Width, false));
  if (isExpression(V.Num))
    return Numbers[V.Num];
  return anyOf(rangeOf(V, Width), Site);
}

Linear Domain::anyOf(const Progression &Range, uint32_t Site) {
  const auto [Low, High] = Range.Bounds;
  if (Range.Step == 1 || !Range.Step)
    return Range.Step ? Numbers.fresh(Range.Bounds, Site) : Linear(Low);
  return Numbers.fresh({0, (High - Low) / Range.Step}, Site) * Range.Step + Low;
}

Progression Domain::rangeOf(const Linear &E) {
  const Interval Bounds = Numbers.bounds(E);
  return {Bounds.empty() ? Interval{0, 0} : Bounds, Bounds.single() ? 0 : E.divisor()};
}

Progression Domain::rangeOf(const Value &V, unsigned Width) {
  if (V.known() || (isExpression(V.Num) && !V.Rgn))
    return rangeOf(Numbers.represent(numberOf(V, Width), Width));
  if (isRange(V.Num) && !V.Rgn)
    return Ranges[V.Num];
  uint64_t Unknown = 0;
  for (unsigned I = 0; I < 8; I++)
    Unknown |= V.known(I) ? 0 : 0xffULL << (8 * I);
  return {V.Rgn ? Interval::ofType(Width, false) : Interval{V.Bits, V.Bits | Unknown}};
}

void Domain::setNumber(Value &V, const Linear &E, unsigned Width) {
  if (!V.known() && !V.Rgn)
    V.Num = Numbers.keep(E.Lost      ? numberOf(V, Width)
                         : Width % 8 ? Numbers.interpret(E, Width, false)
                                     : E);
}

Linear Domain::name(std::span<Cell> Cells, uint32_t Site) {
  const auto Size = unsigned(Cells.size());
  const auto Follows = [&](unsigned I) {
    const Cell &C = Cells[I], &Before = Cells[I - 1];
    if (C.hasNumber() || Before.hasNumber())
      return C.Part == Before.Part + 1 && C.position();
    return C.known() == Before.known();
  };
  Linear Sum;
  for (unsigned Begin = 0, End = 1; Begin < Size; Begin = End++) {
    while (End < Size && Follows(End))
      End++;
    const std::span<Cell> Run = Cells.subspan(Begin, End - Begin);
    const Cell &First = Run[0];
    const unsigned Width = 8 * (End - Begin);
    Value V = Value::from(Run.data(), End - Begin);
    Linear Part;
    if (!V.known() && isExpression(First.number())) {
      Part = Numbers.quotient(Numbers[First.number()], power(8 * First.position()));
    } else {
      if (isRange(First.number()) && !First.position())
        V.Num = First.number(); // its low bytes are congruent to it
      Part = numberOf(V, Width, Site);
      if (!V.known() && !isGuard(First.number()) &&
          (!First.Part || (V.Num && sizeOfRange(V.Num) == Run.size())))
        engine::setNumber(Run, Numbers.keep(Part));
    }
    if (Run.size() == Size)
      return Part;
    if (!(V.known() && !V.Bits))
      Sum = Sum.plus(Numbers.interpret(Part, Width, false), power(8 * Begin));
  }
  return Sum;
}

Linear Domain::offsetOf(const Value &Ptr) {
  return !Ptr.Num ? Linear() : isRange(Ptr.Num) ? anyOf(Ranges[Ptr.Num], 0) : Numbers[Ptr.Num];
}

Value Domain::pointerTo(Region Rgn, const Linear &Offset, Taint T) {
  const bool Lost = Offset.Lost || (Offset.constant() && magnitude(Offset.Constant) > Farthest);
  for (Target &Tgt : Rgn.Targets)
    Tgt.Offset += Offset.constant() && !Lost ? int64_t(Offset.Constant) : 0;
  const Pointer Ptr = Regions.intern(std::move(Rgn));
  Value V = pointerTo(Lost ? Regions.addMultiple(Ptr, 1) : Ptr, T);
  V.Num = Offset.Count ? Numbers.keep(Offset) : 0;
  return V;
}

void Domain::setRegion(Value &Ptr, Region Rgn) {
  const Pointer New = Regions.intern(std::move(Rgn));
  Ptr.Rgn = New.Rgn;
  Ptr.Bits = uint64_t(New.Displacement);
}

bool Domain::lacksInstance(RegionId Id) const {
  return !Summaries.empty() && std::ranges::any_of(Regions[Id].Targets, [&](const Target &Tgt) {
    return !Tgt.Instance && Summaries.contains(Tgt.Obj);
  });
}

void Domain::namePointer(Value &Ptr) {
  if (lacksInstance(Ptr.Rgn)) {
    Region Rgn = Regions.resolve(Ptr.pointer());
    Instances++;
    for (Target &Tgt : Rgn.Targets)
      Tgt.Instance = Tgt.Instance || !Summaries.contains(Tgt.Obj) ? Tgt.Instance : Instances;
    setRegion(Ptr, std::move(Rgn));
  }
  if (isRange(Ptr.Num))
    Ptr.Num = Numbers.keep(offsetOf(Ptr));
  if (const Region &Old = Regions[Ptr.Rgn]; Old.Nullable && !Old.Which && !Old.Targets.empty()) {
    Region Rgn = Regions.resolve(Ptr.pointer());
    Rgn.Which = Numbers.keep(Numbers.fresh({0, 1}));
    for (Target &Tgt : Rgn.Targets)
      Tgt.Tag = 1;
    setRegion(Ptr, std::move(Rgn));
  }
}

bool Domain::supposeTag(const Region &Rgn, uint32_t Tag) {
  // As a condition, it also contradicts a side of a join on which that same test failed.
  return !Rgn.Which || Numbers.assume(Numbers.isZero(Numbers[Rgn.Which] - Tag), {1, 1});
}

void Domain::settle(Value &Ptr) {
  const Region &Old = Regions[Ptr.Rgn];
  if (!Old.Which)
    return;
  std::map<uint32_t, bool> Open;
  const auto Closed = [&](uint32_t Tag) {
    const auto [Entry, Added] = Open.try_emplace(Tag);
    if (const Solver::Aside Back(Numbers); Added)
      Entry->second = supposeTag(Old, Tag);
    return !Entry->second;
  };
  Region Rgn = Regions.resolve(Ptr.pointer());
  Rgn.Nullable = Rgn.Nullable && !Closed(0);
  Rgn.NullIfEmpty = Rgn.Nullable ? Rgn.NullIfEmpty : 0;
  std::erase_if(Rgn.Targets, [&](const Target &Tgt) { return Closed(Tgt.Tag); });
  if (Rgn.Targets.empty() ||
      (Rgn.Nullable == Old.Nullable && Rgn.Targets.size() == Old.Targets.size()))
    return;
  if (Rgn.Targets.size() == 1 && !Rgn.Nullable)
    Rgn.forgetWhich();
  setRegion(Ptr, std::move(Rgn));
}

Linear Domain::whichOf(Region &Rgn) {
  if (Rgn.Which || Rgn.Targets.empty())
    return Rgn.Which ? Numbers[Rgn.Which] : Linear();
  const Target &First = Rgn.Targets[0];
  const uint32_t Tag =
      Tags.try_emplace({First.Obj, First.Low, First.Offset}, OutsideTag + 1 + Tags.size())
          .first->second;
  for (Target &Tgt : Rgn.Targets)
    Tgt.Tag = Tag;
  return Rgn.Nullable ? Numbers.fresh({0, 1}) * Tag : Linear(Tag);
}

void Domain::strayUnless(Region &Rgn, const Linear &Inside) {
  if (Inside == Linear(1) || Rgn.Targets.empty())
    return;
  Rgn.Which = Numbers.keep(Numbers.select(Inside, whichOf(Rgn), OutsideTag));
  Rgn.Targets.push_back({.Obj = Rgn.Targets[0].Obj, .High = 0, .Tag = OutsideTag});
}

Linear Domain::rebase(Region &Rgn, const Value &Ptr) {
  if (Rgn.Targets.empty())
    return {};
  const int64_t Shift = Rgn.Targets[0].Offset - Rgn.Targets[0].Low;
  for (Target &Tgt : Rgn.Targets)
    Tgt.Offset -= Shift;
  return offsetOf(Ptr) + Shift;
}

/// With `Paths`, the result remembers which side has which place; otherwise it only covers both.
std::optional<Value> Domain::joinPointers(const Value &A, const Value &B, Meeting *Paths) {
  std::array<Region, 2> Sides{Regions.resolve(A.pointer()), Regions.resolve(B.pointer())};
  if (Sides[0] != Sides[1])
    for (Region &Side : Sides)
      std::ranges::for_each(Side.Targets, &Target::leaveMember);
  bool Moves = A.Num || B.Num;
  for (const Target &One : Sides[0].Targets)
    for (const Target &Other : Sides[1].Targets)
      Moves |= One.Obj == Other.Obj && One.Low == Other.Low && One.Offset != Other.Offset;
  std::array<Linear, 2> Offsets;
  if (Moves)
    Offsets = {rebase(Sides[0], A), rebase(Sides[1], B)};
  const bool Same = Sides[0] == Sides[1];
  NumberId Which = Same && Paths ? Sides[0].Which : 0;
  if (Paths && !Same) {
    const Linear Left = whichOf(Sides[0]);
    Linear Right = whichOf(Sides[1]);
    // A target that has ended on one side has kept its tag, which must now tell the two apart.
    uint32_t Shift = 0;
    bool Clash = false;
    for (const Target &One : Sides[0].Targets) {
      Shift = std::max(Shift, One.Tag);
      for (const Target &Other : Sides[1].Targets)
        Clash |= One.Tag == Other.Tag && One.Obj != Other.Obj;
    }
    if (Clash && Shift < MostTags) {
      const Solver::Aside Back(Numbers);
      Numbers.Now = Paths->Sides[1];
      Right = Numbers.select(Numbers.isZero(Right), 0, Right + Shift);
      for (Target &Tgt : Sides[1].Targets)
        Tgt.Tag += Shift;
    }
    Which = Numbers.keep(Numbers.merge(*Paths, Left, Right));
  }
  Region All = Regions.unite(Sides[0], Sides[1], Paths);
  if (All.Targets.size() > MostPlacesApart)
    return std::nullopt;
  All.Which = Which;
  if (!Which)
    All.forgetWhich();
  if (Paths || !Moves)
    return pointerTo(std::move(All), Paths ? Numbers.merge(*Paths, Offsets[0], Offsets[1]) : 0, {});
  const Progression Range = !A.Rgn   ? rangeOf(Offsets[1])
                            : !B.Rgn ? rangeOf(Offsets[0])
                                     : rangeOf(Offsets[0]).hull(rangeOf(Offsets[1]));
  Value Joined = pointerTo(std::move(All), Range.Step ? 0 : Range.Bounds.Low, {});
  Joined.Num = Range.Step ? Ranges.intern(Range, bytesIn(PointerWidth)) : 0;
  return Joined.Num || !Range.Step ? std::optional(Joined) : std::nullopt;
}

bool Domain::fitsSigned(const Value &V, unsigned Width, const PathFacts &Facts) {
  if (V.known() || !isExpression(V.Num))
    return V.known();
  const Solver::Aside Back(Numbers);
  Numbers.Now = Facts;
  const Interval Type = Interval::ofType(Width, true);
  return Type.covers(Numbers.bounds(Numbers[V.Num], Type));
}

void Domain::joinScalar(Scalar A, Scalar B, std::span<Cell> Out, Meeting *Paths) {
  uint8_t States = 0;
  bool Numbered = false, Same = true, Known = true;
  for (size_t I = 0; I < Out.size(); I++) {
    if (!A[I].history() || !B[I].history() || isGuard(Out[I].number()))
      return;
    States |= Out[I].State;
    Numbered |= A[I].hasNumber() || B[I].hasNumber() || Out[I].region();
    Same &= A[I].equivalent(B[I]);
    Known &= Out[I].known();
  }
  if (!Symbolic || Same || Known || !(Numbered || (States & Cell::Tracked)))
    return;
  const Value X = valueOf(A), Y = valueOf(B);
  const unsigned Width = 8 * Out.size();
  // An unknown byte covers all that the other side may be.
  if (Out.size() == 1 && ((!X.known() && !X.Num) || (!Y.known() && !Y.Num)))
    return;
  if (X.Rgn || Y.Rgn) {
    if (Width != PointerWidth || !(X.Rgn || isNull(A)) || !(Y.Rgn || isNull(B)))
      return;
    if (const std::optional<Value> Joined = joinPointers(X, Y, Paths))
      for (unsigned I = 0; I < Out.size(); I++) {
        Out[I].Held = Payload::ofPointer(Joined->pointer());
        Out[I].setNumber(Joined->Num, I);
      }
    return;
  }
  std::array<Linear, 2> Values;
  std::array<Progression, 2> Each;
  const bool Relates = Paths && (States & Cell::Tracked);
  const auto GoesNegative = [&](const Value &V) {
    return isExpression(V.Num) && Numbers.plain(Numbers[V.Num]).Low < 0;
  };
  // A short integer has no sign in memory, so its values must say whether it is signed.
  const bool Signed = Exacting && Width < 32 && (GoesNegative(X) || GoesNegative(Y)) && Relates &&
                      fitsSigned(X, Width, Paths->Sides[0]) &&
                      fitsSigned(Y, Width, Paths->Sides[1]);
  for (const unsigned Side : {0, 1}) {
    const Value &V = Side ? Y : X;
    if (!Relates && !V.Num && !V.known(Out.size() - 1))
      return;
    const Solver::Aside Back(Numbers);
    if (Paths)
      Numbers.Now = Paths->Sides[Side];
    if (Signed)
      Values[Side] = Numbers.interpret(numberOf(V, Width), Width, true);
    else if (Relates)
      Values[Side] = Numbers.represent(numberOf(V, Width), Width);
    else
      Each[Side] = rangeOf(V, Width);
  }
  engine::setNumber(Out, Relates ? Numbers.keep(Numbers.merge(*Paths, Values[0], Values[1]))
                                 : Ranges.intern(Each[0].hull(Each[1]), Out.size()));
}

void Domain::join(Scalar A, Scalar B, std::span<Cell> Out, Meeting &Paths,
                  const std::function<Taint(const Cell &, const Cell &)> &Choice) {
  for (size_t I = 0; I < Out.size(); I++) {
    const Taint Why = Choice(A[I], B[I]);
    Out[I] = join(A[I], B[I], Why);
    if (mayBeUnset(Out[I].Label)) {
      Paths.Cause = Paths.Cause ? Paths.Cause : Groups.fresh(0);
      regroup(Out[I], {Paths.Cause}, Groups.standing(A[I].source()),
              Groups.standing(B[I].source()));
    }
    if (Guarding && worthGuarding(A[I], B[I]))
      guard(Out[I], Numbers.idOf(Paths), {A[I], B[I]}, Why);
  }
  joinScalar(A, B, Out, &Paths);
}

void Domain::forgetSymbols(Scalar Old, Scalar New, std::span<Cell> Out, bool MayGrow) {
  const Value A = valueOf(Old), B = valueOf(New);
  std::optional<Value> Joined;
  if (Symbolic && 8 * Out.size() == PointerWidth && (A.Rgn || isNull(Old)) &&
      (B.Rgn || isNull(New)))
    Joined = joinPointers(A, B, nullptr);
  if (Joined && !MayGrow && Joined->Num != A.Num)
    Joined.reset();
  for (unsigned I = 0; I < Out.size(); I++) {
    Cell &C = Out[I];
    Pointer Ptr = Joined   ? Joined->pointer()
                  : C.Part ? Regions.addMultiple(C.pointer(), 1)
                           : C.pointer();
    C.setNumber(Joined ? Joined->Num : 0, I);
    if (!C.region())
      continue;
    Region Rgn = Regions.resolve(Ptr);
    Rgn.forgetWhich();
    Rgn.Element = 0;
    for (Target &Tgt : Rgn.Targets)
      Tgt.Length = Tgt.Instance = 0;
    C.Held = Payload::ofPointer(Regions.intern(std::move(Rgn)));
  }
}

void Domain::weaken(std::span<Cell> Into, Scalar Other, Taint Choice) {
  if (Into.size() == 1 && !(Into[0].Part | Other[0].Part) &&
      !((Into[0].State | Other[0].State) & Cell::Tracked)) {
    Into[0] = join(Into[0], Other[0], Choice);
    return;
  }
  for (size_t Begin = 0, Size = 0; Begin < Into.size(); Begin += Size) {
    Size = scalarSize(Into.subspan(Begin), Other.subspan(Begin));
    std::array<Cell, 8> Joined;
    for (size_t I = 0; I < Size; I++)
      Joined[I] = join(Into[Begin + I], Other[Begin + I], Choice);
    joinScalar(Into.subspan(Begin, Size), Other.subspan(Begin, Size), {Joined.data(), Size},
               nullptr);
    std::copy_n(Joined.begin(), Size, &Into[Begin]);
  }
}

bool Domain::worthGuarding(const Cell &A, const Cell &B) const {
  return A.history() && B.history() && !A.region() && !B.region() &&
         (((A.Label ^ B.Label) & (Secret | Copied | Forged)) ||
          surelySecret(A.Label) != surelySecret(B.Label) ||
          (A.Part != B.Part && (isGuard(A.number()) || isGuard(B.number()))));
}

void Domain::guard(Cell &Joined, JoinId Id, std::array<Cell, 2> Sides, Taint Choice) {
  if (Joined.known() || Guards.size() >= GuardBit / 8)
    return;
  for (Cell &Side : Sides) {
    if (Side.history() == Cell::Unwritten)
      Side = Cell::of(0);
    Side = join(Side, Taint::urgency(Choice.Label) ? Cell::unknown({}) : Side, Choice);
  }
  Guards.push_back({Id, Sides});
  Joined.setNumber(GuardBit | NumberId(Guards.size() - 1), 0);
}

Cell Domain::choose(const Linear &Condition, const Cell &Yes, const Cell &No, Taint Choice) {
  if (Condition.constant())
    return Condition.Constant ? Yes : No;
  Cell Joined = join(Yes, No, Choice);
  if (worthGuarding(Yes, No))
    guard(Joined, Numbers.symbol(Condition.Terms[0].Symbol).Join,
          Condition.Constant ? std::array{Yes, No} : std::array{No, Yes}, Choice);
  return Joined;
}

Cell Domain::resolve(const Cell &C) {
  constexpr int GuardsFollowed = 600;
  int Left = GuardsFollowed;
  const std::function<Cell(const Cell &)> Follow = [&](const Cell &Each) {
    if (!isGuard(Each.number()) || --Left < 0)
      return Each;
    const Guard &G = Guards[Each.number() ^ GuardBit];
    Cell Possible;
    for (const unsigned Side : {0, 1})
      if (const Solver::Aside Back(Numbers); Numbers.assumeSide(G.Id, Side))
        Possible =
            Possible.history() ? join(Possible, Follow(G.Sides[Side])) : Follow(G.Sides[Side]);
    return Possible.history() ? Possible : Each;
  };
  Cell Resolved = Follow(C);
  if (isGuard(C.number()) && !Resolved.known()) {
    Resolved.Label |= C.Label & (Chosen | PerCall | AnyHandle);
    Resolved.Part = Taint::urgency(Resolved.Label) ? C.Part : 0;
    if (mayBeUnset(Resolved.Label) && Groups.standing(Resolved.source()) == GroupTable::Loose)
      Resolved.Held = C.Held;
  }
  Resolved.State = (Resolved.State & Cell::Known) | (C.State & ~Cell::Known);
  Resolved.Stamp = C.Stamp;
  return Resolved;
}

JoinId Domain::openJoin(const Cell &C) {
  const auto Allows = [&](JoinId Id, unsigned Side) {
    const Solver::Aside Back(Numbers);
    return Numbers.assumeSide(Id, Side);
  };
  for (const Cell *At = &C; isGuard(At->number());) {
    const Guard &G = Guards[At->number() ^ GuardBit];
    const bool Second = Allows(G.Id, 1);
    if (Second && Allows(G.Id, 0))
      return G.Id;
    At = &G.Sides[Second];
  }
  return 0;
}

} // namespace engine
