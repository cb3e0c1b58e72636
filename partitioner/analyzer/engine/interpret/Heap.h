// Allocations. One object stands for all that a call path allocates, and is exact while only one
// of them is live.
#pragma once

#include "interpret/Memoiser.h"

namespace engine {

class Heap {
public:
  Heap(Memory &memory, Domain &domain, Memoiser &memoiser)
      : memory(memory), domain(domain), memoiser(memoiser) {}

  void beginEntry();
  ObjectId allocate(ContextId context, SiteId site, const Extent &size, bool zeroed);
  // Does nothing unless the object is one allocation.
  void release(ObjectId id);
  // From now on the object stands for several allocations.
  void makeSummary(ObjectId id);

  // What this call of the entry has allocated and may not have freed.
  std::vector<ObjectId> live();
  // All that it has allocated.
  int64_t bytes() const;

private:
  bool mayBeLive(ObjectId id) { return !memory[liveness[id]].cells[0].equivalent(Cell::of(0)); }

  Memory &memory;
  Domain &domain;
  Memoiser &memoiser;
  std::map<std::pair<ContextId, SiteId>, ObjectId> allocations;
  // Whether an allocation is live is a byte of memory, so that it is joined like any other.
  std::map<ObjectId, ObjectId> liveness;
  std::map<ObjectId, int64_t> allocated;
  std::deque<Variable> variables;
};

} // namespace engine
