#include "interpret/States.h"

namespace engine {

namespace {

/// A range that still grows after so many rounds is given up, so that the search ends.
constexpr unsigned RoundsThatStretch = 4, RoundsThatGrow = 16;
/// A capacity that doubles takes more rounds to reach its limit.
constexpr unsigned RoundsThatDouble = 12;

} // namespace

RelationSet::Locator inMemory(Memory &Mem) {
  return [&Mem](const Quantity &Each) {
    return std::span(Mem[Each.Place.Obj].Cells).subspan(Each.Place.Offset, Each.Size);
  };
}

RelationSet::Locator inCells(std::span<Cell> Cells) {
  return [Cells](const Quantity &Each) { return Cells.subspan(Each.Place.Offset, Each.Size); };
}

/// A range grows to the nearest constant with which this call has compared such a value.
Progression StateTable::widened(const Progression &Old, const Value &New, unsigned Width,
                                unsigned Growth) {
  Solver &Numbers = Dom.Numbers;
  Progression Left = Dom.rangeOf(New, Width);
  if (Dom.Exacting && isExpression(New.Num) && Left.Bounds.High > Old.Bounds.High) {
    const Linear Fitted = Numbers.represent(Numbers[New.Num], Width);
    Left.Bounds.High = std::max(Left.Bounds.Low, Numbers.highest(Fitted, Old.Bounds.High));
  }
  const Progression Seen = Old.hull(Left);
  if (Seen == Old || !Growth || !Old.Step)
    return Seen;
  const auto IsOld = [&](SymbolId Each) {
    const Solver::Symbol &S = Numbers.symbol(Each);
    return !S.Join && S.Range.High - S.Range.Low == (Old.Bounds.High - Old.Bounds.Low) / Old.Step;
  };
  const Linear Now = Numbers[New.Num];
  const bool Counts =
      std::ranges::any_of(Now.terms(), IsOld, &Term::Symbol) &&
      std::ranges::none_of(Now.terms(), [&](Term T) { return Numbers.symbol(T.Symbol).derived(); });
  Interval Wide = Interval::ofType(Width, Seen.Bounds.Low < 0);
  const bool Doubles = Dom.Exacting && Seen.Bounds.High >= 2 * Old.Bounds.High;
  if ((Growth < RoundsThatStretch && !Counts) || (Growth < RoundsThatDouble && Doubles))
    return Seen;
  const Int Base = Old.Step == 1 ? 0 : Old.Bounds.Low;
  for (const auto &[Difference, Equality] :
       Numbers.comparedSince(0, [&](SymbolId Each) { return !Numbers.symbol(Each).Join; })) {
    const auto Own = std::ranges::find_if(Difference.terms(), IsOld, &Term::Symbol);
    if (Own == Difference.terms().end() || Growth >= RoundsThatGrow)
      continue;
    for (const Int Near : {-1, 0, 1}) {
      const Int Stop = Base + (Near - Difference.Constant / Own->Factor) * Old.Step;
      Wide.High = Stop >= Seen.Bounds.High ? std::min(Wide.High, Stop) : Wide.High;
      Wide.Low = Stop <= Seen.Bounds.Low ? std::max(Wide.Low, Stop) : Wide.Low;
    }
  }
  for (const Int Modulus : Numbers.moduliOf(Now))
    Wide.High = Modulus > Seen.Bounds.High ? std::min(Wide.High, Modulus - 1) : Wide.High;
  const bool Falls = Seen.Bounds.Low<Old.Bounds.Low, Rises = Seen.Bounds.High> Old.Bounds.High;
  // A counter that nothing stops wraps, so it will have every value.
  if (Rises && Wide.High == Interval::ofType(Width, Seen.Bounds.Low < 0).High)
    return {Interval::ofType(Width, false)};
  return {{Falls ? Wide.Low : Seen.Bounds.Low, Rises ? Wide.High : Seen.Bounds.High},
          Falls ? 1 : Seen.Step};
}

/// Bytes stay in one cohort only if this call, too, leaves them set together.
bool StateTable::splitCohorts(KeptState &State, const std::vector<Cell> &Cells) {
  const auto IsSecret = [](const Cell &C) { return C.Label & Secret; };
  if (State.Cohorts.empty() && std::ranges::none_of(State.Cells, IsSecret) &&
      std::ranges::none_of(Cells, IsSecret))
    return false;
  for (size_t I = State.Cohorts.size(); I < State.Cells.size(); I++)
    State.Cohorts.push_back(1 + surelySecret(State.Cells[I].Label));
  std::map<std::pair<uint32_t, GroupTable::Group>, uint32_t> Parts;
  bool Changed = false;
  for (size_t I = 0; I < State.Cohorts.size(); I++) {
    const Cell C = I < Cells.size() ? Cells[I] : Cell();
    // A raw byte without an identity comes from this state itself.
    const GroupTable::Group Now = mayBeUnset(C.Label) && !C.Held.identity()
                                      ? GroupTable::Traits
                                      : Dom.Groups.standing(C.source());
    uint32_t &Own = State.Cohorts[I];
    const uint32_t Part = !Own || Now == GroupTable::Loose
                              ? 0
                              : Parts.try_emplace({Own, Now}, Parts.size() + 1).first->second;
    Changed |= std::exchange(Own, Part) != Part;
  }
  return Changed;
}

void StateTable::keep(KeptState &State, const std::vector<Cell> &Cells, const std::string &Name,
                      SiteId Site) {
  bool Changed = !State.Exists || Cells.size() > State.Cells.size();
  State.Exists = true;
  State.Cells.resize(std::max(Cells.size(), State.Cells.size()));
  std::vector<Cell> New = Cells;
  for (Cell &C : New)
    C = Dom.resolve(C);
  Changed |= splitCohorts(State, New);
  for (Cell &C : New) {
    C.dropGuard();
    Checker.checkKept(C, Name, Site);
    C.dropMarks();
    C.Label = without(C.Label,
                      Plain | Tested | PerCall | AnyHandle | (surelySecret(C.Label) ? 0 : Hiding));
  }
  Changed |= State.Relations.keep(Dom, inCells(New));
  for (size_t At = 0, Size = 0; At < New.size(); At += Size) {
    Size = scalarSize(Scalar(New).subspan(At), Scalar(State.Cells).subspan(At));
    const Scalar Given = Scalar(New).subspan(At, Size);
    const std::span<Cell> Kept = std::span(State.Cells).subspan(At, Size);
    const bool First = !Kept[0].history();
    const Scalar Old = First ? Given : Kept;
    std::array<Cell, 8> Room;
    const std::span<Cell> Out = std::span(Room).first(Size);
    for (size_t I = 0; I < Size; I++)
      Out[I] = Dom.widen(Kept[I], Given[I]);
    const Value Before = valueOf(Old), After = valueOf(Given);
    const auto Rounds = State.Growth.find(At);
    const unsigned Growth = Rounds == State.Growth.end() ? 0 : Rounds->second;
    if (Out[0].region()) {
      Dom.forgetSymbols(Old, Given, Out, Growth < RoundsThatStretch);
    } else {
      const bool Ranged = Dom.Symbolic && !valueOf(Out).known() && !Before.Rgn && !After.Rgn &&
                          ((Out[0].State & Cell::Tracked) || Before.Num || After.Num);
      const unsigned Width = 8 * Size;
      const NumberId Id =
          Ranged
              ? Dom.Ranges.intern(widened(Dom.rangeOf(Before, Width), After, Width, Growth), Size)
              : 0;
      for (unsigned I = 0; I < Size; I++)
        Out[I].setNumber(Growth <= RoundsThatGrow || Id == Before.Num ? Id : 0, I);
    }
    if (!First && Out[0].Part != Kept[0].Part)
      State.Growth[At]++;
    for (size_t I = 0; I < Size; I++) {
      Out[I].Stamp = Out[I].ExposedIn = 0;
      Out[I].dropMarks();
      Changed |= !Out[I].equivalent(Kept[I]);
      Kept[I] = Out[I];
    }
  }
  State.Version += Changed;
}

void StateTable::recall(const KeptState &State, std::span<Cell> Cells, LabelSet Stage) {
  std::map<uint32_t, GroupTable::Group> Groups;
  for (size_t I = 0; I < Cells.size(); I++) {
    Cell &C = Cells[I];
    if (!C.known())
      C.Label |= Stage | (C.Label & Secret ? Plain : 0);
    if (!(C.Label & Followed) || C.region())
      continue;
    C.Held = Payload::ofIdentity(Dom.Identities.fresh());
    if (mayBeUnset(C.Label) && I < State.Cohorts.size() && State.Cohorts[I]) {
      GroupTable::Group &Own = Groups[State.Cohorts[I]];
      Own = Own ? Own : Dom.Groups.fresh(GroupTable::Lasting);
      Dom.Groups.assign(C.Held.identity(), Own);
    }
  }
}

std::vector<Cell> StateTable::loaded(std::vector<Cell> Cells, const std::string &Owner,
                                     bool IsGlobal) {
  const std::vector<Cell> Own = Cells;
  for (Cell &C : Cells)
    if (!C.region()) {
      C.State &= uint8_t(~Cell::Known);
      C.Byte = 0;
      C.Part = 0;
    }
  for (const StoredField &Field : Checked)
    for (const uint64_t At : Field.Offsets)
      for (unsigned I = 0; I < Field.Size && Field.Owner == Owner && Field.IsGlobal == IsGlobal;
           I++) {
        if (At + I >= Cells.size() || Cells[At + I].region())
          break;
        Cell &C = Cells[At + I];
        if (!Field.Range) {
          C = Own[At + I];
          continue;
        }
        C.State = (C.State & ~Cell::Hints) | Cell::Tracked | (I ? Cell::Continues : 0);
        C.setNumber(Dom.Ranges.intern({*Field.Range}, Field.Size), I);
      }
  return Cells;
}

void StateTable::keepRelations(Memory &Mem, bool WithAllocations) {
  bool Changed = !WithAllocations && BetweenGlobals.forgetAllocations();
  Changed |= BetweenGlobals.keep(Dom, inMemory(Mem));
  for (const Quantity &Each : BetweenGlobals.quantities())
    Globals[Each.Place.Obj].Version += Changed;
}

void StateTable::keepPhases(KeptState &Kind, std::vector<Cell> Cells) {
  Kind.Version += Kind.Phases.keep(Dom, inCells(Cells));
}

void StateTable::keepPhases(Memory &Mem) {
  for (KeptState &Each : AllGlobals)
    Each.Version += Each.Phases.keep(Dom, inMemory(Mem));
}

void StateTable::recallRelations(Memory &Mem) {
  BetweenGlobals.recall(Dom, Mem, inMemory(Mem));
  // What holds of one of them tells about the others, whichever the entry reads.
  for (const Quantity &Each : BetweenGlobals.quantities())
    consult(Globals[Each.Place.Obj]);
}

} // namespace engine
