// Allocations. A call path has a few objects for those that are live at once, and then one that
// stands for all further ones. What outlives a call moves to one more, which later calls find.
#pragma once

#include "interpret/Memoiser.h"

namespace engine {

class HeapModel {
  struct Decrement {
    void operator()(unsigned *Count) const { --*Count; }
  };

public:
  HeapModel(Memory &Mem, Domain &Dom, Memoiser &Memos) : Mem(Mem), Dom(Dom), Memos(Memos) {}

  void beginEntry();
  /// If it is `Flat`, one cell stands for all its bytes.
  ObjectId allocate(ContextId Context, SiteId Site, const Extent &Size, bool Zeroed, bool Flat);
  /// The caller makes every pointer to it dangle.
  void release(ObjectId Id, SiteId Site);

  /// Releases what a call that has returned allocated itself, if nothing points to it. That is so
  /// of one that failed.
  void collect(ContextId Context, const std::vector<Value> &Result);

  /// While one of these lives, a loop is being widened. It would never settle on new objects.
  using Widening = std::unique_ptr<unsigned, Decrement>;
  Widening widening() { return Widening(&++LoopsWidening); }

  bool isFresh(ObjectId Id) const { return Fresh.contains(Id); }
  bool isKept(ObjectId Id) const { return Uses.contains(Id); }
  /// Whether this call may hold more allocations than it has objects for.
  bool mayHaveCountless() {
    return std::ranges::any_of(
        Fresh, [&](const auto &Each) { return Mem[Each.first].Summary && mayBeLive(Each.first); });
  }
  /// The object that stands for this allocation in later calls.
  ObjectId keptAs(ObjectId Id);
  /// Notes that two handles, or a handle and a global, may point to one such allocation.
  void share(ObjectId Kept) { Uses[Kept].Shared = true; }
  /// Where an allocation is freed that something else may still point to.
  std::vector<SiteId> freedWhileShared() const;
  /// All that this call of the entry has allocated.
  int64_t bytes() const;
  int64_t count() const;

private:
  struct Allocation {
    /// Whether it is live is a byte of memory, so that it is joined like any other.
    ObjectId Live = 0;
    std::pair<ContextId, SiteId> From;
    int64_t Bytes = 0, Count = 0;
  };
  struct Use {
    bool Shared = false;
    SiteId Freed = 0;
  };

  Object &add(const char *Name, SiteId Site);
  bool mayBeLive(ObjectId Id) { return !Mem[Fresh[Id].Live].Cells[0].equivalent(Cell::of(0)); }

  Memory &Mem;
  Domain &Dom;
  Memoiser &Memos;
  std::map<std::pair<ContextId, SiteId>, std::vector<ObjectId>> Instances;
  std::map<std::pair<ContextId, SiteId>, ObjectId> Kept;
  std::map<ObjectId, Allocation> Fresh;
  std::map<ObjectId, Use> Uses;
  std::deque<Variable> Variables;
  unsigned LoopsWidening = 0;
};

} // namespace engine
