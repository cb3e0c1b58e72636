// The ways to call an entry that are analysed apart.
#pragma once

#include "service/Entry.h"

namespace engine {

/// Which of them one run stands for.
struct Variant {
  /// For each parameter, the earlier one that is the same handle, if any.
  std::map<size_t, size_t> Same = {};
  std::map<std::string, Int> Lengths = {};
  /// The phases of handles, by their parameters, and of the globals, by `globalsKey`. What it does
  /// not name may be in any. With nothing at all, every secret that has phases is set.
  std::optional<std::map<size_t, size_t>> Phases = {};
  /// It gives the facts for placement, and other runs give the verdict.
  bool FactsOnly = false;
  /// It is a destructor, and an entry has just consumed its handle.
  bool AfterUse = false;

  static size_t globalsKey(size_t Index) { return SIZE_MAX - Index; }
};

/// Each way to pass one handle twice. The glue refuses that for a handle that the entry changes.
std::vector<Variant> aliasings(const EntrySpec &Entry, const EntryFacts &Facts);
std::vector<Variant> withEachLength(std::vector<Variant> Cases,
                                    const std::map<std::string, Interval> &Lengths);
/// Each case in each phase of the states that the entry has just used. None if they have no phases.
std::vector<Variant> withEachPhase(std::vector<Variant> Cases, StateTable &States,
                                   const EntrySpec &Entry);

} // namespace engine
