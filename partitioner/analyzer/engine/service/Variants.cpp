#include "service/Variants.h"

namespace engine {

namespace {

/// With more combinations than this, lengths and phases are not tried one by one.
constexpr Int MostCases = 4200;

} // namespace

std::vector<Variant> aliasings(const EntrySpec &Entry, const EntryFacts &Facts) {
  const auto MayRepeat = [&](const ParameterSpec &Each) {
    return Each.Flow == Direction::Handle && !Each.Consumed &&
           !Facts.WrittenHandles.contains(Each.Name);
  };
  std::vector<Variant> All(1);
  for (size_t Later = 0; Later < Entry.Parameters.size(); Later++)
    for (size_t Count = All.size(), I = 0; I < Count; I++)
      for (size_t Earlier = 0; Earlier < Later; Earlier++)
        if (const ParameterSpec &A = Entry.Parameters[Earlier], &B = Entry.Parameters[Later];
            MayRepeat(A) && MayRepeat(B) && A.Kind == B.Kind && !All[I].Same.contains(Earlier))
          All.emplace_back(Variant(All[I])).Same[Later] = Earlier;
  return All;
}

std::vector<Variant> withEachLength(std::vector<Variant> Cases,
                                    const std::map<std::string, Interval> &Lengths) {
  for (const auto &[Name, Range] : Lengths) {
    if (Range.empty() || (Range.High - Range.Low + 1) * Cases.size() > MostCases)
      continue;
    for (const Variant &Each : std::exchange(Cases, {}))
      for (Int Length = Range.Low; Length <= Range.High; Length++)
        Cases.emplace_back(Each).Lengths[Name] = Length;
  }
  return Cases;
}

std::vector<Variant> withEachPhase(std::vector<Variant> Cases, StateTable &States,
                                   const EntrySpec &Entry) {
  std::map<size_t, size_t> Counts;
  for (size_t I = 0; I < Entry.Parameters.size(); I++)
    if (Entry.Parameters[I].Flow == Direction::Handle)
      Counts[I] = States.Kinds[Entry.Parameters[I].Kind].Phases.size();
  for (size_t I = 0; I < States.AllGlobals.size(); I++)
    if (const KeptState &All = States.AllGlobals[I];
        std::ranges::any_of(States.Globals, [&](const auto &Each) {
          return All.Phases.watches(Each.first) && States.Consulted.contains(&Each.second);
        })) {
      States.consult(All);
      Counts[Variant::globalsKey(I)] = All.Phases.size();
    }
  std::erase_if(Counts, [](const auto &Each) { return !Each.second; });
  if (Counts.empty())
    return {};
  for (Variant &Each : Cases)
    Each.Phases.emplace();
  for (const auto &[Key, Count] : Counts) {
    if (Count * Cases.size() > MostCases)
      continue;
    for (const Variant &Each : std::exchange(Cases, {}))
      for (size_t Phase = 0; Phase < Count; Phase++)
        (*Cases.emplace_back(Each).Phases)[Key] = Phase;
  }
  return Cases;
}

} // namespace engine
