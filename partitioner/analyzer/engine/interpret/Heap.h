// Allocations. One object stands for all that a call path allocates, and is exact while only one
// of them is live.
#pragma once

#include "interpret/Memoiser.h"

namespace engine {

class HeapModel {
public:
  HeapModel(Memory &Mem, Domain &Dom, Memoiser &Memos) : Mem(Mem), Dom(Dom), Memos(Memos) {}

  void beginEntry();
  ObjectId allocate(ContextId Context, SiteId Site, const Extent &Size, bool Zeroed);
  /// Does nothing unless the object is one allocation.
  void release(ObjectId Id);
  /// From now on the object stands for several allocations.
  void makeSummary(ObjectId Id);

  /// What this call of the entry has allocated and may not have freed.
  std::vector<ObjectId> live();
  /// All that it has allocated.
  int64_t bytes() const;
  int64_t count() const;

private:
  bool mayBeLive(ObjectId Id) { return !Mem[Liveness[Id]].Cells[0].equivalent(Cell::of(0)); }

  Memory &Mem;
  Domain &Dom;
  Memoiser &Memos;
  std::map<std::pair<ContextId, SiteId>, ObjectId> Allocations;
  /// Whether an allocation is live is a byte of memory, so that it is joined like any other.
  std::map<ObjectId, ObjectId> Liveness;
  std::map<ObjectId, int64_t> Allocated, Counts;
  std::deque<Variable> Variables;
};

} // namespace engine
