#include "interpret/Invariant.h"
#include "interpret/Moves.h"

namespace engine {

namespace {

// These bound the work, and so make the search end. Soundness depends on none of them.
constexpr ptrdiff_t MostInOneObject = 6;
constexpr size_t MostVariables = 24, MostRelated = 7, MostBounds = 96;
/// After so many passes, no bound is added and no range of an array's element grows.
constexpr unsigned PassesThatLearn = 5;
/// After so many, a bound that fails is dropped.
constexpr unsigned PassesThatLoosen = 12;
constexpr unsigned SolutionsBeforeHints = 2, StopsWorthAsking = 3, StretchesOfTurns = 8;
constexpr Int FarthestPointer = power(65);

Linear replaced(const Linear &E, const std::map<SymbolId, Linear> &By) {
  return E.substituted([&](SymbolId Each) {
    const auto Found = By.find(Each);
    return Found == By.end() ? Linear::of(Each) : Found->second;
  });
}

bool sharesSymbol(const Linear &A, const Linear &B) {
  return std::ranges::any_of(
      A.terms(), [&](Term T) { return std::ranges::count(B.terms(), T.Symbol, &Term::Symbol); });
}

} // namespace

LoopInvariant::LoopInvariant(Memory &Mem, Domain &Dom, Liveness IsLive, const Delta &Previous,
                             const Delta &Now, Hint &Last)
    : Mem(Mem), Dom(Dom), Numbers(Dom.Numbers), IsLive(std::move(IsLive)), Last(Last), Start(Now),
      StartFacts(Numbers.Now), FirstOwn(Numbers.nextSymbol()) {
  const Linear Count = Numbers.fresh({0, power(64)});
  Counter = Count.Terms[0].Symbol;
  Numbers.markSince(Counter, Origin::Count);
  Initial[Counter] = 0;
  boundOn(Count, false).Limit.Low = 0;
  Head = combine(Previous, Now);
  if (Last.Solved < SolutionsBeforeHints || Last.Misled || Dom.Thorough ||
      Last.Ranges.size() != FirstBounds.size())
    return;
  Unhinted = Bounds;
  for (size_t I = 0; I < FirstBounds.size(); I++) {
    // What could wrap must start tight, or its tests would tell nothing about it.
    if (std::ranges::any_of(Variables, [&](const auto &Each) {
          const Induction &Var = Each.second;
          return Var.Own ? Var.Pointer && Var.Own == FirstBounds[I] : FirstBounds[I] == Counter;
        }))
      continue;
    Bound &Each = Bounds[FirstBounds[I]];
    const Interval Then = Last.Ranges[I];
    Each.Range = Each.Form.Count == 1 ? Each.Range.hull(Then)
                                      : Interval{finite(Then.Low) ? Each.Range.Low : -Infinite,
                                                 finite(Then.High) ? Each.Range.High : Infinite};
  }
}

Delta LoopInvariant::combine(const Delta &Older, const Delta &Now) {
  return Mem.merge(Older, Now, [&](BytePlace Place, Scalar A, Scalar B, std::span<Cell> Out) {
    // A store of another width may have changed which cells go together.
    for (size_t Size = 0; !Out.empty(); Place.Offset += Size) {
      Size = Out.size();
      if (const auto Later = Variables.upper_bound(Place);
          Later != Variables.end() && Later->first.Obj == Place.Obj)
        Size = std::min<size_t>(Size, Later->first.Offset - Place.Offset);
      combine(Place, A.first(Size), B.first(Size), Out.first(Size));
      A = A.subspan(Size);
      B = B.subspan(Size);
      Out = Out.subspan(Size);
    }
  });
}

/// A pointer's number is its offset from the start of its array.
std::optional<Linear> LoopInvariant::numberIn(Scalar Cells, bool Pointer) {
  const Value V = valueOf(Cells);
  if (Pointer != (V.Rgn != 0))
    return std::nullopt;
  Region Rgn = Dom.Regions.resolve(V.pointer());
  const Linear E = Pointer ? Dom.rebase(Rgn, V) : Dom.numberOf(V, 8 * Cells.size());
  return E.Lost ? std::nullopt : std::optional(E);
}

/// Cells that the loop had not changed before are still as they were on entry.
Scalar LoopInvariant::atEntry(BytePlace Place, Scalar Older, std::array<Cell, 8> &Room) const {
  for (size_t I = 0; I < Older.size(); I++, Place.Offset++) {
    const auto Then = std::ranges::lower_bound(Start, Place, {}, &ByteChange::Place);
    const auto Since = std::ranges::lower_bound(Head, Place, {}, &ByteChange::Place);
    Room[I] = Then != Start.end() && Then->Place == Place    ? Then->After
              : Since != Head.end() && Since->Place == Place ? Since->Before
                                                             : Older[I];
  }
  return {Room.data(), Older.size()};
}

void LoopInvariant::combine(BytePlace Place, Scalar Older, Scalar Now, std::span<Cell> Out) {
  bool Same = true, Tracked = false, Set = true;
  for (size_t I = 0; I < Out.size(); I++) {
    Out[I] = Dom.widen(Older[I], Now[I]);
    Same &= Older[I].equivalent(Now[I]);
    Tracked |= Out[I].State & Cell::Tracked;
    Set &= Older[I].history() && Now[I].history();
  }
  auto Found = Variables.find(Place);
  if (!Dom.Symbolic || (Same && Found == Variables.end()))
    return;
  const bool Pointer = Out[0].region() && Out.size() == bytesIn(Dom.PointerWidth);
  if (Found == Variables.end()) {
    if (!Set || !IsLive(Place) || !(Tracked || Pointer || Older[0].Part || Now[0].Part))
      return;
    std::array<Cell, 8> Room;
    const Scalar First = Passes ? atEntry(Place, Older, Room) : Now;
    // The elements of a state that a cipher stirs would leave no room for the counters.
    const bool Counts = Tracked && !Out[0].region() && !isRange(Now[0].number()) &&
                        (isExpression(Now[0].number()) || valueOf(Now).known());
    const auto Siblings = std::ranges::count_if(
        Variables, [&](const auto &Each) { return Each.first.Obj == Place.Obj; });
    const bool Worthy =
        (Pointer || Counts) && Variables.size() < MostVariables && Siblings < MostInOneObject;
    const std::optional<Linear> Entry = Worthy ? numberIn(First, Pointer) : std::nullopt;
    const std::optional<Linear> Before = Entry ? numberIn(Older, Pointer) : std::nullopt;
    const std::optional<Linear> After = Before ? numberIn(Now, Pointer) : std::nullopt;
    if (!After || (!Pointer && isArbitrary(*After, 8 * Out.size()))) {
      // Only a range is kept, and only while it soon stops growing.
      std::array<Cell, 8> Joined;
      std::ranges::copy(Out, Joined.begin());
      Dom.joinScalar(Older, Now, {Joined.data(), Out.size()}, nullptr);
      if (Passes < PassesThatLearn - 2 || Joined[0].equivalent(Older[0]) ||
          (Passes < PassesThatLoosen && !isRange(Older[0].number())))
        std::copy_n(Joined.begin(), Out.size(), Out.begin());
      return;
    }
    Found = Variables
                .emplace(Place, Induction{.Size = unsigned(Out.size()),
                                          .Pointer = Pointer,
                                          .Entry = *Entry,
                                          .Base = *Entry,
                                          .Value = {},
                                          .Change = {}})
                .first;
    begin(Found->second, *Before, *After);
    Changed = true;
  } else if (Induction &Var = Found->second; !Var.Abandoned) {
    const std::optional<Linear> After =
        Out.size() == Var.Size && Pointer == Var.Pointer && (Pointer || !Out[0].region())
            ? numberIn(Now, Pointer)
            : std::nullopt;
    if (After)
      step(Var, *After);
    Var.Abandoned |= !After;
    Changed |= Var.Abandoned;
  }

  Induction &Var = Found->second;
  std::optional<Value> Places;
  if (Var.Pointer && !Var.Abandoned) {
    const Value A = valueOf(Older), B = valueOf(Now);
    std::array<Region, 2> Sides{Dom.Regions.resolve(A.pointer()), Dom.Regions.resolve(B.pointer())};
    Dom.rebase(Sides[0], A);
    Dom.rebase(Sides[1], B);
    Sides[0].NullMoved = Sides[1].NullMoved = Sides[0].NullMoved || Sides[1].NullMoved;
    Places = Dom.pointerTo(Dom.Regions.intern(
        Sides[0] == Sides[1] ? Sides[0] : RegionTable::unite(Sides[0], Sides[1], false)));
    Var.Abandoned = Passes > 2 * PassesThatLoosen && Places->Rgn != A.Rgn;
  }
  const NumberId Old = Older[0].number();
  const NumberId Id = Var.Abandoned ? 0 : Numbers[Old] == Var.Value ? Old : Numbers.keep(Var.Value);
  Taint All;
  for (const Cell &C : Out)
    All.add(C.taint());
  for (unsigned I = 0; I < Out.size(); I++) {
    Cell &C = Out[I];
    if (Var.Abandoned) {
      if (C.Part && C.region())
        C.Held = Payload::ofPointer(Dom.Regions.addMultiple(C.pointer(), 1));
      C.Part = 0;
      continue;
    }
    // A carry will reach the upper bytes, and saying so now saves a pass.
    C = Dom.join(C, Places ? C : Cell::unknown({}), Taint::urgency(All.Label) ? Taint{} : All);
    if (Places)
      C.Held = Payload::ofPointer(Places->pointer());
    C.setNumber(Id, I);
  }
}

/// Whether nothing is known of it, and nothing has tested it.
bool LoopInvariant::isArbitrary(const Linear &E, unsigned Width) const {
  if (E.Count != 1)
    return false;
  const Solver::Symbol &S = Numbers.symbol(E.Terms[0].Symbol);
  return !S.Join && !S.Rules && !S.Site && !S.Constrained &&
         S.Range == Interval::ofType(Width, false);
}

void LoopInvariant::begin(Induction &Var, const Linear &Before, const Linear &After) {
  const Linear Moved = After - Before;
  if (!Passes && Moved.constant() && (Moved.Constant || Var.Pointer) &&
      magnitude(Moved.Constant) <= INT32_MAX) {
    Var.Step = Moved.Constant;
    Var.Value = Var.Entry.plus(Linear::of(Counter), Var.Step);
    if (!Var.Value.Lost)
      return;
  }
  giveSymbol(Var, Before, After);
}

void LoopInvariant::giveSymbol(Induction &Var, const Linear &Before, const Linear &After) {
  const unsigned Width = 8 * Var.Size;
  Changed = true;
  Interval Limit{-FarthestPointer, FarthestPointer};
  Linear Start;
  if (!Var.Pointer) {
    const Solver::Aside Back(Numbers);
    const Interval Later = Numbers.bounds(After);
    Numbers.Now = StartFacts;
    const Interval Seen = Numbers.bounds(Var.Entry).hull(Later);
    Var.Signed =
        Width >= 32 && Seen.Low < 0 && Interval::ofType(Width, true).covers(Seen) && Width < 64;
    Var.Signed |= Numbers.Exacting && Width < 32 && Later.Low < 0 &&
                  Interval::ofType(Width, true).covers(Later);
    Limit = Interval::ofType(Width, Var.Signed);
    Start = Numbers.interpret(Var.Entry, Width, Var.Signed);
  }
  const Linear Own = Numbers.fresh(Limit);
  Var.Own = Own.Terms[0].Symbol;
  Initial[Var.Own] = Start;
  if (Var.Pointer) {
    // One that follows links has a range in its array, and none of distances from where it began.
    const bool Jumps = !Passes && After.Count && !sharesSymbol(After, Before);
    Var.Base = Jumps ? Linear(Var.Entry.Constant) : Var.Base;
    const Linear Moved = After - (Passes || Jumps ? Var.Base : Before);
    const Linear Begun = Var.Entry - Var.Base;
    const auto Constant = int64_t(magnitude(Moved.Constant) > LargestFactor ? 1 : Moved.Constant);
    const int64_t Common = std::gcd(std::gcd(Moved.divisor(), Begun.divisor()), Constant);
    Var.Step = std::max<int64_t>(std::gcd(Common, int64_t(Var.Step)), 1);
    Initial[Var.Own] = Begun.termsOver(int64_t(Var.Step));
    Var.Value = Var.Base.plus(Own, Var.Step);
    Var.Abandoned = Var.Value.Lost;
  } else {
    Var.Step = 1;
    Var.Value = Own;
  }
  Var.Change = Numbers.bounds(After - Before);
  if (Var.Change.Low < 0 && Var.Change.High > 0)
    Var.Change = Numbers.bounds(After - Before, {0, 0}, Effort::Careful);
  boundOn(Own, false).Limit = Limit;
  if (Passes)
    step(Var, After);

  // It may only move one way, or keep pace with the count of iterations or with another symbol.
  const auto Progress = [&](SymbolId Each) { return Linear::of(Each) - Initial[Each]; };
  const Linear Gone = Progress(Var.Own);
  guess(Gone, Var.Change.Low >= 0, Var.Change.High <= 0);
  for (const Int Pace : {Var.Change.Low, Var.Change.High})
    if (Pace && magnitude(Pace) <= 8 * Var.Step)
      guess(Gone.plus(Linear::of(Counter), -ceilDiv(Pace, Var.Step)), Pace == Var.Change.Low,
            Pace == Var.Change.High);
  size_t Related = 0;
  for (const auto &[Place, Other] : Variables) {
    if (!Other.Own || Other.Own == Var.Own || Other.Abandoned ||
        (Other.Change.Low < 0 && Other.Change.High > 0) || ++Related > MostRelated)
      continue;
    const Interval A = Var.Change, B = Other.Change;
    // A pointer may keep pace in elements or in bytes.
    for (const Linear &Own : {Gone, Gone * Var.Step})
      for (const Linear &Theirs : {Progress(Other.Own), Progress(Other.Own) * Other.Step}) {
        if ((A.Low >= 0 && B.Low >= 0) || (A.High <= 0 && B.High <= 0))
          guess(Own - Theirs, true, true);
        if ((A.Low >= 0 && B.High <= 0) || (A.High <= 0 && B.Low >= 0))
          guess(Own + Theirs, true, true);
      }
  }
}

void LoopInvariant::step(Induction &Var, const Linear &After) {
  if (!Var.Own) {
    if (After != Var.Value + Var.Step)
      giveSymbol(Var, Linear(Var.Value), After);
  } else if (!Var.Pointer) {
    Next[Var.Own] = Numbers.interpret(After, 8 * Var.Size, Var.Signed);
  } else if (const Linear Moved = After - Var.Base; Moved.Lost) {
    Var.Abandoned = true;
  } else if (Moved.divisor() % Var.Step || Moved.Constant % Var.Step) {
    giveSymbol(Var, Linear(Var.Value), After);
  } else {
    const Linear Units = Next[Var.Own] =
        Moved.termsOver(int64_t(Var.Step)) + Moved.Constant / Var.Step;
    const Interval Limit{-FarthestPointer, FarthestPointer};
    Var.Abandoned =
        !Limit.covers(Numbers.plain(Units)) && !Limit.covers(Numbers.bounds(Units, Limit));
  }
}

LoopInvariant::Bound &LoopInvariant::boundOn(const Linear &E, bool Guess) {
  const Linear Form = E.Lost ? Linear() : E.termsOver(1);
  const auto [Entry, Added] = Bounds.try_emplace(Numbers.formOf(Form));
  if (Added) {
    const Solver::Aside Back(Numbers);
    Numbers.Now = StartFacts;
    Entry->second = {.Form = Form,
                     .Range = Numbers.bounds(replaced(Form, Initial)),
                     .Limit = {},
                     .Guess = Guess};
    Changed = true;
    if (!Passes)
      FirstBounds.push_back(Entry->first);
  }
  Entry->second.Guess &= Guess;
  return Entry->second;
}

void LoopInvariant::guess(const Linear &E, bool Lower, bool Upper) {
  if (E.Count < 2 || E.Lost || !(Lower || Upper) || Bounds.contains(Numbers.formOf(E)))
    return;
  Interval &Range = boundOn(E, true).Range;
  Range = {Lower ? Range.Low : -Infinite, Upper ? Range.High : Infinite};
}

void LoopInvariant::learnFromTests() {
  const auto IsOwn = [&](SymbolId Each) { return Initial.contains(Each); };
  for (const auto &[Difference, Equality] : Numbers.comparedSince(FirstTest, [&](SymbolId Each) {
         return IsOwn(Each) || (Each < FirstOwn && Numbers.wasMade(Each, StartFacts, FirstOwn));
       })) {
    if (!IsOwn(Difference.Terms[0].Symbol) || Bounds.size() >= MostBounds)
      continue;
    const int64_t Common = Difference.divisor(), Sign = Difference.Terms[0].Factor < 0 ? -1 : 1;
    // The test changes its answer between `Turn - 1` and `Turn`.
    const Int Turn = Sign > 0 ? ceilDiv(-Difference.Constant, Common)
                              : floorDiv(Difference.Constant, Common) + !Equality;
    Bound &Each = boundOn(Difference.termsOver(Sign * Common), false);
    Each.Above.insert(Turn);
    Each.Below.insert(Turn - !Equality);
  }
  // A quick look at the entry may have missed that it starts on one side of a test.
  const Solver::Aside Back(Numbers);
  Numbers.Now = StartFacts;
  for (auto &[Form, Each] : Bounds)
    if (!Each.Assumed && !Each.Above.empty())
      Each.Range = Each.Range.meet(Numbers.bounds(replaced(Each.Form, Initial),
                                                  {*Each.Below.begin(), *Each.Above.rbegin()},
                                                  Effort::Careful));
}

/// With `Whole`, `E` is all of the next value, and one that is merely kept cannot make it grow.
bool LoopInvariant::dependsOnItself(const Linear &E, SymbolId Own, unsigned Depth,
                                    bool Whole) const {
  const auto Of = [&](Term T) -> const Solver::Symbol & { return Numbers.symbol(T.Symbol); };
  Whole &= E.Count == 1 && E == Linear::of(E.Terms[0].Symbol);
  return std::ranges::none_of(E.terms(),
                              [&](Term T) { return T.Symbol > FirstOwn && Of(T).derived(); }) &&
         std::ranges::any_of(E.terms(), [&](Term T) {
           if (T.Symbol == Own)
             return !Whole;
           return Depth && std::ranges::any_of(Of(T).Sides, [&](NumberId Side) {
                    return dependsOnItself(Numbers[Side], Own, Depth - 1, Whole);
                  });
         });
}

void LoopInvariant::loosen(Bound &Each) {
  if (!finite(Each.Range.Low) && !finite(Each.Range.High))
    return;
  // A symbol that no variable uses any more has no next value.
  const bool Stale = std::ranges::any_of(Each.Form.terms(), [&](Term T) {
    return Initial.contains(T.Symbol) && !Next.contains(T.Symbol);
  });
  const Linear After = Stale ? Linear::lost() : replaced(Each.Form, Next);
  const Interval Wanted{Each.Range.Low > Each.Limit.Low ? Each.Range.Low : -Infinite,
                        Each.Range.High < Each.Limit.High ? Each.Range.High : Infinite};
  if (Wanted.covers(Numbers.plain(After)))
    return;
  Interval Seen = Numbers.bounds(After, Wanted, Effort::Careful);
  if (Wanted.covers(Seen))
    return;
  Changed = true;
  for (const Int Modulus : Numbers.moduliOf(After))
    Each.Above.insert(Modulus - 1);
  const bool Tries = !Each.Guess && Passes < PassesThatLoosen;
  const bool Stretches =
      Tries && Each.Stretched < 2 && Seen.High < power(32) &&
      (Each.Form.Count == 1 && !dependsOnItself(After, Each.Form.Terms[0].Symbol, 4, Dom.Thorough));
  // One that a test turns back, as in `if (at >= 8) at -= 8`, finds its extremes pass by pass.
  const auto Turns = [&] {
    const Interval Move = Numbers.bounds(After - Each.Form);
    return Each.Form.Count == 1 && Move.Low < 0 && Move.High > 0 && Seen.High < power(16);
  };
  const auto Wider = [&](const Linear &E, Int Far, const std::set<Int> &Stops, int Sign) {
    if (Stretches)
      return Far;
    std::vector<Int> Order;
    for (const Int Stop : Stops)
      if (Tries && Sign * Stop >= Sign * (Sign > 0 ? Each.Range.High : Each.Range.Low))
        Order.push_back(Sign * Stop);
    std::ranges::sort(Order);
    unsigned Asked = 0;
    for (const Int Stop : Order)
      if (Stop >= Sign * Far ||
          Numbers.proves(Linear(Stop) - E * Sign,
                         Asked++ < StopsWorthAsking ? Effort::Careful : Effort::Usual))
        return Sign * Stop;
    // A guarded step may pass the last test by its own length.
    const bool Oversteps = Tries && !Stops.empty() &&
                           (!Each.Stretched || (Each.Stretched < StretchesOfTurns && Turns()));
    Each.Stretched += Oversteps;
    return Oversteps ? Far : Sign * Infinite;
  };
  if (Seen.High > Wanted.High)
    Each.Range.High = Wider(After, Seen.High, Each.Above, 1);
  if (Seen.Low < Wanted.Low)
    Each.Range.Low = Wider(After, Seen.Low, Each.Below, -1);
  Each.Stretched += Stretches;
}

bool LoopInvariant::widen(const Delta &Now, bool Unproved) {
  if (Unproved && !Unhinted.empty()) {
    for (auto &[Form, Each] : Bounds)
      Each.Range = Unhinted.contains(Form) ? Unhinted[Form].Range : Each.Range;
    Unhinted.clear();
    return Last.Misled = true;
  }
  Passes++;
  Changed = false;
  Next = {{Counter, Linear::of(Counter) + 1}};
  Delta Wider = combine(Head, Now);
  for (const auto &[Place, Var] : Variables)
    if (Var.Abandoned)
      Next.erase(Var.Own);
  const bool Moved = Changed;
  if (Passes <= PassesThatLearn)
    learnFromTests();
  // Bounds that this pass did not know may be assumed all the same, since they are about its start.
  std::vector<const Bound *> New;
  for (auto &[Form, Each] : Bounds)
    if (!Each.Assumed) {
      assume(Each);
      New.push_back(&Each);
    }
  Changed = Moved;
  for (auto &[Form, Each] : Bounds)
    loosen(Each);
  // One that has held is worth a pass, for the sake of the accesses in the loop and after it.
  Changed |= std::ranges::any_of(New, [&](const Bound *Each) {
    return (Unproved || Numbers.Exacting) && (finite(Each->Range.Low) || finite(Each->Range.High));
  });
  Changed |= !std::ranges::equal(Wider, Head, [](const ByteChange &X, const ByteChange &Y) {
    return X.Place == Y.Place && X.After.equivalent(Y.After);
  });
  if (!Spread && spreadIdentities(Dom.Identities, Head, Now, Wider))
    Changed = Spread = true;
  Head = std::move(Wider);
  if (!Changed) {
    Last = {Last.Solved + 1, {}};
    for (const FormId Form : FirstBounds)
      Last.Ranges.push_back(Bounds[Form].Range);
  }
  return Changed;
}

void LoopInvariant::assume(Bound &Each) {
  Each.Assumed = true;
  const bool Tells = Each.Form.Count == 1 || finite(Each.Range.Low) || finite(Each.Range.High);
  if (const PathFacts Before = Numbers.Now;
      Each.Form.Count && Tells && !Numbers.assume(Each.Form, Each.Range.meet(Each.Limit)))
    Numbers.Now = Before;
}

const Delta &LoopInvariant::head() {
  Numbers.Now = StartFacts;
  // Single symbols come first, and so do their ranges.
  for (auto &[Form, Each] : Bounds)
    assume(Each);
  FirstTest = Numbers.comparisons();
  return Head;
}

} // namespace engine
