// What each statement on the way down from an entry did: the input of placement.
#pragma once

#include "rules/Path.h"

namespace engine {

struct Touch {
  const Variable *variable = nullptr;
  int frame = -1;
  int64_t size = 0;
  std::vector<Range> ranges = {}; // may overlap
  Label label = 0;
};

struct StatementFacts {
  uint64_t steps = 0;
  Activity activity;
  Label control = 0;
  std::map<ObjectId, Touch> reads, writes;
  std::set<std::string> calls;

  void add(Memory &memory, const Footprint &footprint);
};

struct FrameFacts {
  const Function *function = nullptr;
  int parent = -1, statement = -1;
  SiteId call = 0;
  bool repeats = false;
  std::map<int, StatementFacts> statements = {};
};

// Drops the frames in which there is nothing to cut or to cache, and renumbers the others.
void pruneFrames(std::vector<FrameFacts> &frames);

} // namespace engine
