// Reads and writes memory through abstract pointers, for instructions and library models alike.
#pragma once

#include "interpret/Budget.h"
#include "rules/Rules.h"

namespace engine {

/// The bytes of one object that an access may touch.
struct ByteSpan {
  Object *Obj;
  int64_t Begin, End;
  bool ExactStart;
};

/// A result of false, or of nothing, means that the path ends at this access.
class MemoryAccessor {
public:
  MemoryAccessor(const Semantics &Mode, Memory &Mem, Domain &Dom, TraceTable &Traces,
                 std::deque<SiteInfo> &Sites, ObligationTable &Obligations, Rules &Checker,
                 WorkBudget &Budget, PathState &Path)
      : Mode(Mode), Mem(Mem), Dom(Dom), Traces(Traces), Sites(Sites), Obligations(Obligations),
        Checker(Checker), Budget(Budget), Path(Path) {}

  /// Judges an access and records its obligation. Every use of a pointer to reach memory comes
  /// through here first, so nothing else decides that an access is in bounds.
  bool checkAccess(const Access &Acc, SiteId Site) {
    const Obligation Ob = judge(Mem, Dom.Regions, Acc);
    Obligations.record(Site, Ob.Why);
    return Checker.checkBounds(Ob, Site);
  }

  // Accessor.cpp: a known number of bytes
  bool load(const Value &Ptr, int64_t Offset, int64_t Size, Cell *Into, SiteId Site,
            bool LoadsPointer = false);
  bool store(const Value &Ptr, int64_t Offset, int64_t Size, Cell *From, SiteId Site,
             TraceTable::Kind K = TraceTable::Kind::Store);
  /// Makes the unwritten bytes among these count as zeros, so that their variable is zeroed.
  bool zeroUnwritten(const Value &Ptr, int64_t Offset, int64_t Size, SiteId Site);
  /// A byte as a load sees it. With `Slack`, an unwritten one counts as zero.
  Cell loadByte(Object &Obj, int64_t Offset, bool Slack = false);
  void storeByte(Object &Obj, int64_t Offset, Cell C, SiteId Site);
  /// A byte as it is seen through a pointer, which may be to a SPLIT_SECRET field.
  Cell viewed(Cell C, const Value &Ptr, bool IsPointer = false);
  /// Marks bytes SPLIT_SECRET, now and whatever is stored in them later.
  void classify(Object &Obj, int64_t Begin, int64_t End, bool IsPointer, TraceId Origin);
  void classify(Object &Obj, int64_t Base, const std::vector<SecretRange> &Ranges);

  // Spans.cpp: ranges whose start or length may be unknown
  Extent extentOf(const Value &Count, uint64_t Scale, SiteId Site);
  std::optional<std::vector<ByteSpan>> spansOf(const Value &Ptr, const Extent &Length, SiteId Site);
  /// A byte that may be any in the range.
  std::optional<Cell> summarise(const Value &Ptr, const Extent &Length, SiteId Site);
  bool fill(const Value &Ptr, const Extent &Length, const Cell &C, SiteId Site);
  bool copy(const Value &To, const Value &From, const Extent &Length, SiteId Site);

  // Members.cpp: the bounds that a pointer carries
  Value selectMember(const Operation &Op, Value Ptr);
  /// A pointer that is about to get an unknown index.
  Value confine(Value Ptr);

private:
  /// Calls `OnPlace` for each offset at which the bytes of a checked access may lie.
  template <typename Visit>
  void eachPlace(const Value &Ptr, int64_t Offset, int64_t Size, Visit OnPlace);
  bool hasSlack(const Value &Ptr, int64_t Offset, int64_t Size);
  void updateWeakly(Object &Obj, int64_t Offset, const Cell &C, Taint Choice, SiteId Site,
                    bool Indexed);
  Cell stored(Cell C, const Value &Ptr, const Object &Into, SiteId Site, TraceTable::Kind K);
  TraceId unwritten(const Variable &Var);
  Target amongArrays(Target Tgt);

  const Semantics &Mode;
  Memory &Mem;
  Domain &Dom;
  TraceTable &Traces;
  std::deque<SiteInfo> &Sites;
  ObligationTable &Obligations;
  Rules &Checker;
  WorkBudget &Budget;
  PathState &Path;

  // These two only save searches in Traces.
  struct {
    std::tuple<TraceId, ContextId, SiteId, const Variable *, TraceTable::Kind> Step;
    TraceId Trace = 0;
  } LastSteps[256] = {};
  struct {
    const Variable *Var = nullptr;
    TraceId Trace = 0;
  } LastUnwritten;
};

} // namespace engine
