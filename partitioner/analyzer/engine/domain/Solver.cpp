// Proving bounds, and adding facts to a path.
#include "domain/Solver.h"

#include <utility>

namespace engine {

namespace {

// None of these numbers bears on soundness: a search that stops early proves less.

/// How many facts a proof may combine, on how many joins it may split, and in how many steps.
struct Attempt {
  Effort Needs;
  unsigned Depth, Splits;
  int Fuel;
};
constexpr Attempt Attempts[] = {{Effort::Quick, 2, 0, 12},
                                {Effort::Usual, 1, 4, 30},
                                {Effort::Usual, 2, 5, 150},
                                {Effort::Utmost, 4, 0, 400},
                                {Effort::Utmost, 3, 8, 1000}};
constexpr int ConsequencesOfOneFact = 18, UsualConsequences = 6;
constexpr size_t UsualFacts = 80, ExactingFacts = 240;

const Fact *factOn(const std::vector<Fact> &All, FormId Id) {
  if (All.empty() || Id < All.front().Form || Id > All.back().Form)
    return nullptr;
  const auto Found = std::ranges::lower_bound(All, Id, {}, &Fact::Form);
  return Found != All.end() && Found->Form == Id ? &*Found : nullptr;
}

bool contradicts(Fact A, const Fact &B) {
  A.Range = A.Range.meet(B.Range);
  return A.Range.empty() || (A.Range.single() && (A.Hole == A.Range.Low || B.Hole == A.Range.Low));
}

} // namespace

Interval Solver::rangeOf(SymbolId Id) const {
  if (!Symbols[Id].Constrained)
    return Symbols[Id].Range;
  const Fact *Own = factOn(*Now, Id);
  Interval Range = Own ? Own->Range : Symbols[Id].Range;
  for (const std::vector<Fact> *List : Supposed)
    if (const Fact *F = factOn(*List, Id))
      Range = Range.meet(F->Range);
  return Range;
}

Interval Solver::plain(const Linear &E) const {
  if (E.Lost)
    return {};
  Interval Sum{E.Constant, E.Constant};
  for (const Term &T : E.terms()) {
    const Interval Each = rangeOf(T.Symbol);
    Sum.Low += T.Factor * (T.Factor > 0 ? Each.Low : Each.High);
    Sum.High += T.Factor * (T.Factor > 0 ? Each.High : Each.Low);
  }
  return Sum;
}

Fact Solver::known(FormId Id) const {
  Fact All{Id, Id & SeveralTerms ? plain(form(Id)) : Symbols[Id].Range};
  const auto Add = [&](const std::vector<Fact> &List) {
    if (const Fact *F = factOn(List, Id)) {
      All.Range = All.Range.meet(F->Range);
      All.Hole = F->Hole ? F->Hole : All.Hole;
    }
  };
  Add(*Now);
  for (const std::vector<Fact> *List : Supposed)
    Add(*List);
  return All;
}

bool Solver::excluded(JoinId Id, unsigned Side) const {
  const Join &J = Joins[Id];
  if (const Interval Chosen = rangeOf(J.Selector); Chosen.single())
    return !Chosen.has(Side);
  return std::ranges::any_of(J.Sides[Side],
                             [&](const Fact &F) { return contradicts(known(F.Form), F); });
}

/// Takes the youngest symbol out of the expression: by a fact, by its range, or by its two sides.
Int Solver::search(const Linear &E, Int Wanted, unsigned Depth, unsigned Splits) {
  if (E.Lost || !E.Count)
    return E.Lost ? -Infinite : E.Constant;
  if (const int64_t Common = E.divisor(); Common > 1) {
    const Int Least =
        search(E.termsOver(Common), finite(Wanted) ? ceilDiv(Wanted - E.Constant, Common) : Wanted,
               Depth, Splits);
    return magnitude(Least) > LargestValue ? (finite(Least) ? plain(E).Low : Least)
                                           : Least * Common + E.Constant;
  }
  Int Best = plain(E).Low;
  if (Best >= Wanted || --Fuel < 0)
    return Best;

  Spent += 2;
  const Term Young = E.Terms[0];
  const auto Use = [&](const Fact &F) {
    const Linear &Terms = Forms[F.Form ^ SeveralTerms];
    const int64_t Own = Terms.factorOf(Young.Symbol);
    if (!Own || Best >= Wanted || Fuel < 0 || std::ranges::count(InUse, F.Form))
      return;
    const int64_t Common = std::gcd(Own, Young.Factor), Scale = std::abs(Own) / Common;
    const Int Times = (Own < 0 ? -Young.Factor : Young.Factor) / Common;
    const Int Bound = Times > 0 ? F.Range.Low : F.Range.High;
    if (magnitude(Bound) > LargestValue)
      return;
    Linear Rest = Scale == 1 ? E.plus(Terms, -Times) : (E * Scale).plus(Terms, -Times);
    Rest.Constant += Bound * Times;
    InUse.push_back(F.Form);
    const Int Least =
        search(Rest, magnitude(Wanted) > LargestValue ? Wanted : (Wanted - 1) * Scale + 1,
               Depth - 1, Splits);
    InUse.pop_back();
    Best = std::max(Best, finite(Least) ? ceilDiv(Least, Scale) : Least);
  };
  const auto UseAll = [&](const std::vector<Fact> &List) {
    for (auto F = List.rbegin(); F != List.rend() && (F->Form & SeveralTerms); ++F)
      if (Mentions[F->Form ^ SeveralTerms] & bitOf(Young.Symbol))
        Use(*F);
  };
  const Symbol &S = Symbols[Young.Symbol];
  if (Depth) {
    UseAll(*Now);
    for (size_t I = Supposed.size(); I-- > 0;)
      UseAll(*Supposed[I]);
    // The later rules of a join reach furthest back.
    for (uint32_t I = S.Rules; I-- > 0;)
      Use(Definitions[S.FirstRule + I]);
  }
  if (Best < Wanted && S.Join && (Splits || rangeOf(Joins[S.Join].Selector).single()))
    Best = std::max(Best, split(E, Wanted, Depth, Splits));
  if (Best < Wanted && E.Count > 1 && Fuel >= 0) {
    const Interval Own = rangeOf(Young.Symbol);
    const Linear Bound = Young.Factor > 0 ? Own.Low : Own.High;
    Best = std::max(Best, search(E.plus(Bound - Linear::of(Young.Symbol), Young.Factor), Wanted,
                                 Depth, Splits));
  }
  return Best;
}

Int Solver::split(const Linear &E, Int Wanted, unsigned Depth, unsigned Splits) {
  const JoinId Id = Symbols[E.Terms[0].Symbol].Join;
  const std::array<bool, 2> Closed{excluded(Id, 0), excluded(Id, 1)};
  Int Least = Infinite;
  for (const unsigned Side : {0, 1}) {
    if (Closed[Side])
      continue;
    Supposed.push_back(&Joins[Id].Sides[Side]);
    Least = std::min(Least, search(onSide(E, Id, Side), Wanted, Depth, Splits - !Closed[!Side]));
    Supposed.pop_back();
    if (Least < Wanted && finite(Wanted) && !Side && !Closed[1])
      return -Infinite;
  }
  return Least;
}

Int Solver::lowest(const Linear &E, Int Wanted, Effort Most) {
  Int Best = plain(E).Low;
  for (const Attempt &Each : Attempts)
    if (Best < Wanted && Each.Needs <= Most && E.Count) {
      Fuel = Each.Fuel;
      Best = std::max(Best, search(E, Wanted, Each.Depth, Each.Splits));
      if (!finite(Wanted))
        break;
    }
  const bool Asks = Most == Effort::Utmost || (Most == Effort::Careful && Exacting);
  return Best < Wanted && Asks && finite(Wanted) && decides(E - Wanted) ? Wanted : Best;
}

Interval Solver::roughly(const Linear &E) { return E.Count > 1 || Exacting ? bounds(E) : plain(E); }

Interval Solver::bounds(const Linear &E, Interval Wanted, Effort Most) {
  const auto Least = [&](const Linear &Of, Int Enough) {
    const bool Cheaply = Of.Count == 1 && finite(Enough) && !Exacting;
    const Int Found = Cheaply ? plain(Of).Low : lowest(Of, Infinite, Effort::Quick);
    return Found < Enough && finite(Enough) ? std::max(Found, lowest(Of, Enough, Most)) : Found;
  };
  return {Least(E, Wanted.Low), -Least(E * -1, -Wanted.High)};
}

Int Solver::highest(const Linear &E, Int Floor) {
  constexpr Int Widest = 1 << 16;
  const auto Holds = [&](Int Most) { return proves(Linear(Most) - E, Effort::Careful); };
  Int Proved = bounds(E).High;
  if (Proved <= Floor || Holds(Floor))
    return std::min(Proved, Floor);
  const Int Try = std::min(Proved - 1, Floor + Widest);
  if (!Holds(Try))
    return Proved;
  Proved = Try;
  while (Proved - Floor > 1) {
    const Int Middle = Floor + (Proved - Floor) / 2;
    (Holds(Middle) ? Proved : Floor) = Middle;
  }
  return Proved;
}

void Solver::restore(const PathFacts &Earlier) {
  const PathFacts Later = std::exchange(Now, Earlier);
  for (Fact F : *Later)
    if (bool Changed = false; !record(F, Changed))
      return;
}

bool Solver::assume(const Linear &E, Interval Range, std::optional<Int> Hole) {
  Consequences = Exacting ? ConsequencesOfOneFact : UsualConsequences;
  return constrain(E, Range, Hole);
}

bool Solver::constrain(const Linear &E, Interval Range, std::optional<Int> Hole) {
  if (E.constant())
    return Range.has(E.Constant) && Hole != E.Constant;
  return E.Lost || constrain(normalised(E, Range, Hole));
}

/// Adds the fact alone, and makes it all that is now known of its form.
bool Solver::record(Fact &F, bool &Changed) {
  Spent++;
  const Fact Before = known(F.Form);
  Interval Range = F.Range.meet(Before.Range);
  for (const std::optional<Int> &Hole : {F.Hole, Before.Hole, F.Hole}) {
    Range.Low += Hole == Range.Low;
    Range.High -= Hole == Range.High;
  }
  if (Range.empty())
    return false;
  if (!F.Hole || !Range.has(*F.Hole))
    F.Hole = Before.Hole && Range.has(*Before.Hole) ? Before.Hole : std::nullopt;
  F.Range = Range;
  Changed = Range != Before.Range || (F.Hole && F.Hole != Before.Hole);
  if (!Changed)
    return true;
  if (Now.use_count() > 1)
    Now = std::make_shared<std::vector<Fact>>(*Now);
  // A bound that the ranges of the symbols give anyway would only slow searches down.
  Fact Kept = F;
  if (F.Form & SeveralTerms) {
    const Interval Implied = plain(form(F.Form));
    Kept.Range = {Range.Low > Implied.Low ? Range.Low : -Infinite,
                  Range.High < Implied.High ? Range.High : Infinite};
  }
  if (!(F.Form & SeveralTerms))
    Symbols[F.Form].Constrained = true;
  if (const size_t MostFacts = Exacting ? ExactingFacts : UsualFacts; Now->size() > MostFacts) {
    // The oldest are about the entry's parameters, and the youngest about the code at hand.
    const auto Several = std::ranges::lower_bound(*Now, SeveralTerms, {}, &Fact::Form);
    Now->erase((Several - Now->begin() > ptrdiff_t(MostFacts * 2 / 3) ? Now->begin() : Several) +
               ptrdiff_t(MostFacts / 8));
  }
  const auto At = std::ranges::lower_bound(*Now, F.Form, {}, &Fact::Form);
  if (At != Now->end() && At->Form == F.Form) {
    Kept.Range = Kept.Range.meet(At->Range);
    *At = Kept;
  } else {
    Now->insert(At, Kept);
  }
  return true;
}

bool Solver::constrain(Fact F) {
  const Linear E = form(F.Form);
  if (F.Hole) {
    const Effort Most = E.Count > 1 ? Effort::Usual : Effort::Quick;
    if (proves(E - *F.Hole, Most))
      F.Range.Low = std::max(F.Range.Low, *F.Hole + 1);
    else if (proves(Linear(*F.Hole) - E, Most))
      F.Range.High = std::min(F.Range.High, *F.Hole - 1);
  }
  bool Changed = false;
  if (!record(F, Changed))
    return false;
  if (!Changed || --Consequences < 0)
    return true;
  if (const JoinId Id = E.Count == 1 ? Symbols[F.Form].Join : 0; Id && Joins[Id].Selector == F.Form)
    return enter(Id, unsigned(F.Range.Low));
  if (E.Count > 1 && !tighten(F))
    return false;
  for (const Term &T : E.terms()) {
    const Symbol &S = Symbols[T.Symbol];
    if (S.Join && !chooseSide(S.Join, F))
      return false;
    for (uint32_t I = 0; I < S.Rules; I++)
      if (!tighten(Definitions[S.FirstRule + I]))
        return false;
  }
  return true;
}

/// Bounds each symbol of a form by the ranges of the others.
bool Solver::tighten(const Fact &F) {
  const Linear E = form(F.Form);
  return std::ranges::all_of(E.terms(), [&](const Term &T) {
    const Linear Own = Linear::of(T.Symbol) * T.Factor;
    const Interval Rest = plain(E - Own);
    return constrain(Own, {finite(F.Range.Low) ? F.Range.Low - Rest.High : -Infinite,
                           finite(F.Range.High) ? F.Range.High - Rest.Low : Infinite});
  });
}

/// The path is now known to have come by this side.
bool Solver::enter(JoinId Id, unsigned Side) {
  const Join &J = Joins[Id];
  const PathFacts Before = Now;
  for (Fact F : J.Sides[Side])
    if (bool Changed = false; !(J.Sides[Side].size() == 1 ? constrain(F) : record(F, Changed)))
      return false;
  return std::ranges::all_of(*Before, [&](const Fact &F) {
    if (!(F.Form & SeveralTerms) && Symbols[F.Form].Join != Id)
      return true;
    const Linear E = form(F.Form);
    return F.Form == J.Selector ||
           std::ranges::none_of(E.terms(), [&](Term T) { return Symbols[T.Symbol].Join == Id; }) ||
           constrain(onSide(E, Id, Side), F.Range, F.Hole);
  });
}

/// Follows a new fact into the sides of a join.
bool Solver::chooseSide(JoinId Id, const Fact &F) {
  const Linear E = form(F.Form);
  const SymbolId Selector = Joins[Id].Selector;
  if (const Interval Chosen = rangeOf(Selector); Chosen.single())
    return constrain(onSide(E, Id, unsigned(Chosen.Low)), F.Range, F.Hole);
  std::array<bool, 2> Open{};
  for (const unsigned Side : {0, 1}) {
    if (excluded(Id, Side))
      continue;
    Supposed.push_back(&Joins[Id].Sides[Side]);
    const Linear There = onSide(E, Id, Side);
    Fact Value{0, plain(There)};
    if (There.Count == 1 && There == Linear::of(There.Terms[0].Symbol))
      Value = known(There.Terms[0].Symbol);
    Open[Side] = !contradicts(Value, F) &&
                 !(There.Count > 1 && Exacting && contradicts({0, bounds(There)}, F));
    Supposed.pop_back();
  }
  if (!Open[0] || !Open[1])
    return (Open[0] || Open[1]) && constrain(Linear::of(Selector), {Open[1], Open[1]});
  // A status may be zero on both sides, which can still share what was checked on the way.
  if (E.Count > 1 || !F.Range.single() || Consequences < ConsequencesOfOneFact / 2)
    return true;
  const PathFacts Before = Now;
  std::array<PathFacts, 2> After;
  for (const unsigned Side : {0, 1}) {
    Consequences -= 4;
    Now = Before;
    if (constrain(Linear::of(Selector), {Side, Side}))
      After[Side] = Now;
  }
  Now = After[0] && After[1] ? meet(After[0], After[1]).Shared
        : After[0]           ? After[0]
        : After[1]           ? After[1]
                             : Before;
  return After[0] || After[1];
}

} // namespace engine
