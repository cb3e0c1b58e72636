// What is known of the running path apart from memory: its calls, its branches and what it did.
#pragma once

#include "memory/Memory.h"
#include "rules/Trace.h"

namespace engine {

namespace Effect {
constexpr unsigned Random = 1, Declassify = 2, Stateful = 4, Heap = 8, Abort = 16, Host = 32,
                   Ta = 64;
/// It relied on more than the bytes that it read.
constexpr unsigned NotMemoisable = 128;
/// It relied on where an owner of an array lies within a larger object.
constexpr unsigned Layout = 256;
} // namespace Effect

/// What a stretch of execution did, apart from its reads and writes.
struct Activity {
  Taint Seen;
  unsigned Effects = 0;
  uint64_t Imprecise = 0;  // how often it met an undecided branch, offset or length
  bool UsesBounds = false; // what it reached depends on where a member or an object ends
  unsigned Height = 0;     // the most frames of its calls at once
  int64_t ArrayBytes = 0;  // the most that their variable-length arrays take at once
  /// The most that one replayed call would have allocated, and freed again.
  int64_t HeapBytes = 0, Allocations = 0;

  void add(const Activity &Other) {
    Height = std::max(Height, Other.Height);
    ArrayBytes = std::max(ArrayBytes, Other.ArrayBytes);
    HeapBytes = std::max(HeapBytes, Other.HeapBytes);
    Allocations = std::max(Allocations, Other.Allocations);
    Seen.add(Other.Seen);
    Effects |= Other.Effects;
    Imprecise += Other.Imprecise;
    UsesBounds |= Other.UsesBounds;
  }
};

/// A call that has not yet returned.
struct CallFrame {
  Function &Fn;
  CallFrame *Caller;
  ContextId Context;
  SiteId Call;
  size_t FirstObject; // the depth of the stack at its first local
  uint64_t WorkAtStart;
  unsigned Depth;

  // The rest is for a call whose statements are recorded.
  int Facts = -1; // index of its FrameFacts
  std::optional<int> Statement = {};
  Memory::Scope Scope = {};
  Activity Outer = {};
  uint64_t StepsAtStatement = 0;
};

struct PathState {
  CallFrame *Frame = nullptr; // none before and after the entry's body
  Taint Control;              // of all the undecided branches that are open
  unsigned Undecided = 0;     // how many those are
  bool ReadText = false;      // a load has just chosen among constant tables
  Activity Actions;           // since the innermost recorded statement or call began

  ContextId context() const { return Frame ? Frame->Context : 0; }
};

} // namespace engine
