// One call of an entry: its arguments as the glue makes them, and the rules on what comes out.
#pragma once

#include "interpret/Interpreter.h"

namespace engine {

struct EntryFacts {
  bool Reached = false, NeedsTa = false;
  bool WritesShared = false; // a global, or what an earlier call allocated
  uint64_t Steps = 0;
  int64_t Heap = 0, Allocations = 0;
  std::vector<std::string> Handles; // in the order of their label bits
  std::map<std::string, std::vector<LabelSet>> Parameters;
  std::set<std::string> WrittenHandles, ReadGlobals, WrittenGlobals;
  std::vector<FrameFacts> Frames;
  std::map<const KeptState *, unsigned> Consulted;
  bool Ran = false;
};

/// With `ByLength`, each value of the entry's lengths is analysed apart, if they have few.
void analyseEntry(World &W, Interpreter &Interp, const EntrySpec &Entry, EntryFacts &Facts,
                  bool ByLength);

} // namespace engine
