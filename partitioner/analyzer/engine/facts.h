// What each statement on the way down from an entry did: the input of placement.
#pragma once

#include "memory.h"
#include "request.h"

namespace Effect {
constexpr unsigned Random = 1, Declassify = 2, Stateful = 4, Heap = 8, Abort = 16, Host = 32,
                   Ta = 64;
// It relied on more than what it read, so it cannot be remembered.
constexpr unsigned Particular = 128;
} // namespace Effect

// What a stretch of execution did, apart from its reads and writes.
struct Activity {
  Taint seen;
  unsigned effects = 0;
  bool guessed = false; // it met an undecided branch, offset or length

  void add(const Activity &other) {
    seen.add(other.seen);
    effects |= other.effects;
    guessed |= other.guessed;
  }
};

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
