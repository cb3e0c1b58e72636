// What outlives a call of an entry.
#pragma once

#include "rules/Rules.h"

namespace engine {

/// The labels of a kind of handle, a global or an allocation, over all calls in any order.
struct KeptState {
  std::vector<Cell> Cells;
  bool Exists = false;
  bool Changes = false;                   // some entry writes it, or it is loaded from storage
  std::map<size_t, unsigned> Growth = {}; // how often the range of each scalar has grown
  unsigned Version = 0;                   // rises whenever it grows
};

class StateTable {
public:
  StateTable(Domain &Dom, Rules &Checker) : Dom(Dom), Checker(Checker) {}

  /// Widens a state by what a call leaves behind, and refuses what must not be kept.
  void keep(KeptState &State, const std::vector<Cell> &Cells, const std::string &Name, SiteId Site);
  /// Notes that the running entry depends on a state, and so must run again if that grows.
  void consult(const KeptState &State) { Consulted.emplace(&State, State.Version); }
  /// A byte of a state as a later call finds it.
  Cell recall(const Cell &C, LabelSet Stage);
  /// A byte as it comes from storage, where another version may have put any value.
  static Cell loaded(Cell C);

  std::map<std::string, KeptState> Kinds;
  /// With the allocations that outlive a call.
  std::map<ObjectId, KeptState> Globals;
  std::map<const KeptState *, unsigned> Consulted;
  /// Whether the running entry may end at a declassification.
  bool EndsEarly = false;

private:
  Progression widened(const Progression &Old, const Value &New, unsigned Width, unsigned Growth);

  Domain &Dom;
  Rules &Checker;
};

} // namespace engine
