// One call of an entry: its arguments as the glue makes them, and the rules on what comes out.
#pragma once

#include "interpret/Interpreter.h"

namespace engine {

struct EntryFacts {
  bool Reached = false, NeedsTa = false;
  uint64_t Steps = 0;
  int64_t Heap = 0, Allocations = 0;
  std::vector<std::string> Handles; // in the order of their label bits
  std::map<std::string, std::vector<LabelSet>> Parameters;
  std::set<std::string> WrittenHandles, ReadGlobals, WrittenGlobals;
  std::vector<FrameFacts> Frames;
  std::deque<Variable> Variables; // the parameters' objects, which traces go on naming
  std::map<const KeptState *, unsigned> Consulted;
  bool Ran = false;
};

void analyseEntry(World &W, Interpreter &Interp, const EntrySpec &Entry, EntryFacts &Facts);

} // namespace engine
