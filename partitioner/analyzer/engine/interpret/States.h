// What outlives a call of an entry.
#pragma once

#include "interpret/Phases.h"
#include "rules/Rules.h"

namespace engine {

/// The labels of a kind of handle, a global or an allocation, over all calls in any order.
struct KeptState {
  std::vector<Cell> Cells;
  bool Exists = false;
  bool Changes = false;                   // some entry writes it, or it is loaded from storage
  std::map<size_t, unsigned> Growth = {}; // how often the range of each scalar has grown
  unsigned Version = 0;                   // rises whenever it grows
  RelationSet Relations = {};             // of a kind
  PhaseSet Phases = {};
  /// Bytes with the same number are set together in every state. Zero says nothing.
  std::vector<uint32_t> Cohorts = {};
};

RelationSet::Locator inMemory(Memory &Mem);
RelationSet::Locator inCells(std::span<Cell> Cells);

class StateTable {
public:
  StateTable(Domain &Dom, Rules &Checker) : Dom(Dom), Checker(Checker) {}

  /// Widens a state by what a call leaves behind, and refuses what must not be kept.
  void keep(KeptState &State, const std::vector<Cell> &Cells, const std::string &Name, SiteId Site);
  /// Notes that the running entry depends on a state, and so must run again if that grows.
  void consult(const KeptState &State) { Consulted.emplace(&State, State.Version); }
  /// Makes a copy of a state's bytes what a later call finds.
  void recall(const KeptState &State, std::span<Cell> Cells, LabelSet Stage);
  /// A kind or a global as it comes from storage, where another version may have put any value.
  std::vector<Cell> loaded(std::vector<Cell> Cells, const std::string &Owner, bool IsGlobal);
  /// Widens the relations between globals by what is in memory.
  void keepRelations(Memory &Mem, bool WithAllocations);
  void recallRelations(Memory &Mem);
  void keepPhases(KeptState &Kind, std::vector<Cell> Cells);
  void keepPhases(Memory &Mem);

  std::map<std::string, KeptState> Kinds;
  /// What entries that consume a handle leave for its destructor.
  std::map<std::string, KeptState> Consumed;
  /// With the allocations that outlive a call.
  std::map<ObjectId, KeptState> Globals;
  RelationSet BetweenGlobals;
  /// These have phases and no cells. Persistent globals have their own, since they outlive the
  /// others and go back by themselves when a save fails.
  std::array<KeptState, 2> AllGlobals;
  /// The stored fields that are checked when they are loaded. One without a range is taken to hold
  /// only what this version stores, in order to find out what that is.
  std::vector<StoredField> Checked;
  std::map<const KeptState *, unsigned> Consulted;
  /// Where a kind's pointers into its own object point. It has no bytes.
  ObjectId Itself = 0;
  /// Whether the running entry may end at a declassification.
  bool EndsEarly = false;

private:
  bool splitCohorts(KeptState &State, const std::vector<Cell> &Cells);
  Progression widened(const Progression &Old, const Value &New, unsigned Width, unsigned Growth);

  Domain &Dom;
  Rules &Checker;
};

} // namespace engine
