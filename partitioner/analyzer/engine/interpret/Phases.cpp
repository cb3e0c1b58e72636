#include "interpret/Phases.h"

namespace engine {

namespace {

/// Past either, states are joined, which is as sound.
constexpr unsigned MostPhases = 32, MostWays = 64;
constexpr unsigned MostMerges = 4;

using Values = std::optional<Progression>;

Values hull(const Values &A, const Values &B) { return A && B ? Values(A->hull(*B)) : Values(); }

void narrow(Domain &Dom, std::span<Cell> Cells, const Progression &Range) {
  const auto Size = unsigned(Cells.size());
  const Value Now = valueOf(Cells);
  if (Now.known() || Now.Rgn || (Now.Label & AnySecret) ||
      (Now.Num && !Dom.rangeOf(Now, 8 * Size).Bounds.covers(Range.Bounds)))
    return;
  for (unsigned I = 0; I < Size; I++)
    if (Range.Bounds.single())
      Cells[I] = {.Byte = uint8_t(Range.Bounds.Low >> (8 * I)),
                  .State = uint8_t(Cells[I].State | Cell::Known)};
    else
      Cells[I].setNumber(Dom.Ranges.intern(Range, Size), I);
}

/// It may still be public, if the entry that sets it has yet to be run.
void set(Cell &C, TraceId Origin) {
  if (C.region())
    return;
  if (!(C.Label & Secret)) {
    C.State &= uint8_t(~Cell::Known);
    C.Byte = 0;
    C.Trace = Origin;
  }
  C.Label |= Secret | Hiding;
}

} // namespace

bool PhaseSet::watches(ObjectId Id) const {
  return std::ranges::any_of(Secrets, [&](auto &Each) { return Each.Place.Obj == Id; }) ||
         std::ranges::any_of(Flags, [&](auto &Each) { return Each.At.Place.Obj == Id; });
}

bool PhaseSet::keep(Domain &Dom, const Locator &Find) {
  unsigned Ways = 1;
  return !Secrets.empty() && split(Dom, Find, Ways);
}

/// A call that sets a secret on some of its paths leaves several phases.
bool PhaseSet::split(Domain &Dom, const Locator &Find, unsigned &Ways) {
  Phase New;
  for (const Quantity &Run : Secrets)
    for (const Cell &Guarded : Find(Run)) {
      const LabelSet Label = Dom.resolve(Guarded).Label;
      New.Bytes.push_back((Label & Filled ? MayBeFilled : 0) |
                          (surelySecret(Label) ? 0 : MayBeUnset));
      const bool Mixed = (Label & Secret) && !surelySecret(Label) && Ways < MostWays;
      const JoinId Open = Mixed ? Dom.openJoin(Guarded) : 0;
      if (!Open)
        continue;
      Ways++;
      bool Changed = false;
      for (const unsigned Side : {0, 1})
        if (const Solver::Aside Back(Dom.Numbers); Dom.Numbers.assumeSide(Open, Side))
          Changed |= split(Dom, Find, Ways);
      return Changed;
    }
  return addEach(Dom, Find, New, Ways);
}

/// Gives the phase the values of its further flags, and one phase to each value that selects.
bool PhaseSet::addEach(Domain &Dom, const Locator &Find, Phase New, unsigned &Ways) {
  if (New.Values.size() == Flags.size())
    return add(std::move(New));
  const Flag &Next = Flags[New.Values.size()];
  const Value V = valueOf(Find(Next.At));
  const unsigned Width = 8 * Next.At.Size;
  const Progression Range = Dom.rangeOf(V, Width);
  New.Values.emplace_back(Range);
  // Only a join can leave gaps between the values.
  const auto IsJoined = [&](Term T) { return Dom.Numbers.symbol(T.Symbol).Join != 0; };
  if (!Next.Selects || !isExpression(V.Num) ||
      Range.Bounds.High - Range.Bounds.Low + Ways > MostWays ||
      std::ranges::none_of(Dom.Numbers[V.Num].terms(), IsJoined))
    return addEach(Dom, Find, std::move(New), Ways);
  bool Changed = false;
  const Linear Number = Dom.Numbers.represent(Dom.Numbers[V.Num], Width);
  for (Int Each = Range.Bounds.Low; Each <= Range.Bounds.High; Each++)
    if (const Solver::Aside Back(Dom.Numbers);
        Dom.Numbers.assume(Number, {Each, Each}) && !Dom.Numbers.impossible()) {
      Ways++;
      New.Values.back() = {{Each, Each}, 0};
      Changed |= addEach(Dom, Find, New, Ways);
    }
  return Changed;
}

size_t PhaseSet::distance(const Phase &A, const Phase &B) const {
  size_t Sum = 0;
  for (size_t I = 0; I < A.Bytes.size(); I++)
    Sum += A.Bytes[I] != B.Bytes[I];
  for (size_t I = 0; I < Flags.size(); I++)
    Sum += Flags[I].Selects && A.Values[I] != B.Values[I];
  return Sum;
}

bool PhaseSet::add(Phase New) {
  const auto Covers = [&](const Phase &Old) {
    return std::ranges::equal(Old.Bytes, New.Bytes, [](auto A, auto B) { return !(B & ~A); }) &&
           std::ranges::equal(Old.Values, New.Values,
                              [](auto &A, auto &B) { return hull(A, B) == A; });
  };
  if (std::ranges::any_of(Phases, Covers))
    return false;
  const auto Near =
      std::ranges::min_element(Phases, {}, [&](const Phase &Old) { return distance(Old, New); });
  if (Near == Phases.end() || (distance(*Near, New) && Phases.size() < MostPhases)) {
    Phases.push_back(std::move(New));
    return true;
  }
  for (size_t I = 0; I < New.Bytes.size(); I++)
    Near->Bytes[I] |= New.Bytes[I];
  for (size_t I = 0; I < Flags.size(); I++)
    if (const Values Both = hull(Near->Values[I], New.Values[I]); Both != Near->Values[I])
      Near->Values[I] = Near->Growth < MostMerges ? Both : Values();
  Near->Growth++;
  return true;
}

void PhaseSet::enter(Domain &Dom, size_t Index, const Locator &Find, TraceId Origin) const {
  const Phase &Own = Phases[Index];
  auto Byte = Own.Bytes.begin();
  for (const Quantity &Run : Secrets)
    for (Cell &C : Find(Run)) {
      if (!(*Byte & MayBeUnset))
        set(C, Origin);
      C.Label = without(C.Label, *Byte++ & MayBeFilled ? 0 : Filled);
    }
  for (size_t I = 0; I < Flags.size(); I++)
    if (const Values &Range = Own.Values[I])
      narrow(Dom, Find(Flags[I].At), *Range);
}

void PhaseSet::setAll(const Locator &Find, TraceId Origin) const {
  for (const Quantity &Run : Secrets)
    for (Cell &C : Find(Run))
      set(C, Origin);
}

} // namespace engine
