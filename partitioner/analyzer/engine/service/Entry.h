// One call of an entry: its arguments as the glue makes them, and the rules on what comes out.
#pragma once

#include "interpret/Interpreter.h"

namespace engine {

struct EntryFacts {
  bool reached = false, needsTa = false;
  uint64_t steps = 0;
  int64_t heap = 0;
  std::vector<std::string> handles; // in the order of their label bits
  std::map<std::string, std::vector<Label>> parameters;
  std::set<std::string> writtenHandles, readGlobals, writtenGlobals;
  std::vector<FrameFacts> frames;
  std::deque<Variable> variables; // the parameters' objects, which traces go on naming
  std::map<const State *, unsigned> consulted;
  bool ran = false;
};

void analyseEntry(World &world, Interpreter &interpreter, const EntrySpec &entry,
                  EntryFacts &facts);

} // namespace engine
