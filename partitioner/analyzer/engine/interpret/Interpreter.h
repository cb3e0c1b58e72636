// Runs one call of an entry on abstract values. Known control flow is executed; the sides of an
// undecided branch are each run and then joined, with its condition's label on what differs.
#pragma once

#include "interpret/Facts.h"
#include "interpret/Invariant.h"
#include "interpret/World.h"

#include <utility>

namespace engine {

/// A result of false means that no path goes on from here.
class Interpreter {
public:
  explicit Interpreter(World &W)
      : W(W), Mem(W.Mem), Dom(W.Dom), Traces(W.Traces), Accessor(W.Accessor), Checker(W.Checker),
        Budget(W.Budget), Path(W.Path) {}

  bool runEntry(const EntrySpec &Spec, Function &Fn, Invocation &Call);

  /// Of the last entry.
  std::vector<FrameFacts> Frames;

private:
  struct Branching;

  // Execute.cpp: the operations within a block
  bool execute(const CodeBlock &Block);
  bool load(const Operation &Op);
  bool store(const Operation &Op);
  bool storeValue(const Value &Ptr, int64_t Offset, Value &V, unsigned Width, bool Tracked,
                  SiteId Site);
  Value choose(const Operation &Op, const Value &Test, const Value &Yes, const Value &No);
  bool leavesOwner(const Operation &Op, const Value &Ptr, const Value &Other) const;
  void checkDivisor(const Value &Divisor, const Operation &Op);
  void checkShift(const Value &Amount, unsigned Width, unsigned Bits, SiteId Site);
  Value countBits(const Operation &Op, const Value &Of);
  bool require(const Operation &Op);
  Value mix(const Operation &Op);
  Value pick(const Operation &Op);
  Value undefined(const Operation &Op);
  void redeclare(const Operation &Op);
  void enterStatement(int Index);
  void leaveStatement();

  // Guards.cpp: the symbols from `First` on were made for this value
  void noteLoaded(const Value &Ptr, const Value &Loaded, SymbolId First);
  void noteReturned(const Function &Callee, const Value &Result, SymbolId First);

  // Control.cpp: branches and loops
  bool follow(BlockId From, BlockId To, Branching *Open);
  bool explore(BlockId From, Taint T);
  void fork(Branching &Open, BlockId From, Taint T);
  bool assume(const CodeBlock &Block, const Edge &E, const Linear &Number);
  Delta merge(const Delta &A, PathFacts &Facts, const Delta &B,
              const std::function<Taint(const Cell &, const Cell &)> &Choice);
  bool isLive(BytePlace Place, BlockId Header) const;
  void enqueue(Branching &Open, BlockId From, BlockId To, Delta Diff);
  bool iterate(Branching &Open, BlockId From, BlockId Header);
  unsigned rank(BlockId From, BlockId To) const;

  // Calls.cpp
  bool call(const Operation &Op);
  bool callAnyOf(const std::vector<Function *> &Callees, const Value &Ptr, Invocation &Call);
  bool invoke(Function &Fn, Invocation &Call);
  bool invokeInHost(Function &Fn, Invocation &Call);
  bool invokeAfterSaving(Function &Fn, Invocation &Call);
  bool dispatch(Function &Fn, Invocation &Call);
  bool record(Function &Fn, Invocation &Call, int Facts);
  bool runOrReplay(Function &Fn, Invocation &Call);
  bool runOrRetry(Function &Fn, Invocation &Call);
  bool run(Function &Fn, Invocation &Call, int Facts = -1);
  bool runBody(Function &Fn, Invocation &Call, int Facts);
  std::vector<std::pair<Slot, Value>> layOutFurther(Function &Fn, const Invocation &Call);
  std::vector<NumberId> numbersInUse(const std::vector<Value> &Result);
  int frameFor(Function &Fn, const Invocation &Call);

  // Restrict.cpp
  bool watchRestricted(Function &Fn, Invocation &Call);

  World &W;
  Memory &Mem;
  Domain &Dom;
  TraceTable &Traces;
  MemoryAccessor &Accessor;
  Rules &Checker;
  WorkBudget &Budget;
  PathState &Path;
  const EntrySpec *Entry = nullptr;
  Value *Registers = nullptr;
  bool InHost = false;
  std::map<std::pair<ContextId, BlockId>, LoopInvariant::Hint> Hints;
};

} // namespace engine
