// What is known of the running path apart from memory: its calls, its branches and what it did.
#pragma once

#include "memory/Memory.h"
#include "rules/Trace.h"

namespace engine {

namespace Effect {
constexpr unsigned Random = 1, Declassify = 2, Stateful = 4, Heap = 8, Abort = 16, Host = 32,
                   Ta = 64;
// It relied on more than the bytes that it read.
constexpr unsigned NotMemoisable = 128;
} // namespace Effect

// What a stretch of execution did, apart from its reads and writes.
struct Activity {
  Taint seen;
  unsigned effects = 0;
  bool imprecise = false; // it met an undecided branch, offset or length

  void add(const Activity &other) {
    seen.add(other.seen);
    effects |= other.effects;
    imprecise |= other.imprecise;
  }
};

// A call that has not yet returned.
struct Frame {
  Function &function;
  Frame *caller;
  ContextId context;
  SiteId call;
  size_t firstObject; // the depth of the stack at its first local
  uint64_t workAtStart;
  unsigned depth;

  // The rest is for a call whose statements are recorded.
  int facts = -1; // index of its FrameFacts
  std::optional<int> statement = {};
  Memory::Scope scope = {};
  Activity outer = {};
  uint64_t stepsAtStatement = 0;
};

struct Path {
  Frame *frame = nullptr; // none before and after the entry's body
  Taint control;          // of all the undecided branches that are open
  unsigned undecided = 0; // how many those are
  Activity activity;      // since the innermost recorded statement or call began

  ContextId context() const { return frame ? frame->context : 0; }
};

} // namespace engine
