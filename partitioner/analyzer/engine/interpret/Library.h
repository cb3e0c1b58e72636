// Models of functions that have no body: the C library, and what annotations and specs declare.
#pragma once

#include "interpret/Accessor.h"
#include "interpret/Heap.h"
#include "interpret/States.h"
#include "ir/Program.h"

namespace engine {

/// A model gives false if the path ends in it. It reaches memory through the Accessor, and leaves
/// findings to the Rules.
class Library {
public:
  Library(const Request &Req, Program &Prog, Memory &Mem, Domain &Dom, TraceTable &Traces,
          OwnerTable &Owners, MemoryAccessor &Accessor, HeapModel &Heap, StateTable &States,
          Rules &Checker, PathState &Path)
      : Req(Req), Prog(Prog), Mem(Mem), Dom(Dom), Traces(Traces), Owners(Owners),
        Accessor(Accessor), Heap(Heap), States(States), Checker(Checker), Path(Path) {}

  /// Runs the model of that name, and refuses the call if there is none.
  bool callBuiltin(const Function &Fn, Invocation &Call);
  bool drawRandom(const Function &Fn, const EntropySpec &Source, Invocation &Call);
  bool applyContract(const Function &Fn, const ContractSpec &Contract, Invocation &Call);
  /// Applies the spec's declassifications to a call that has returned.
  bool declassifyAfter(const Function &Callee, Invocation &Call);
  /// Folds a struct's array into it, if a store has just made it the array's owner.
  void adopt(const Value &Record, size_t Kind, SiteId Site);
  /// Later calls, and storage, may find the globals as they are at this point.
  void allowEarlyEnd(SiteId Site);

private:
  using Model = bool (Library::*)(Invocation &);

  Extent extentOf(const Invocation &Call, size_t Argument, uint64_t Scale = 1) {
    return Accessor.extentOf(Call[Argument], Call.widthOf(Argument), Scale, Call.Site);
  }

  // Libc.cpp
  static Model modelOf(const std::string &Name);
  bool copyBytes(Invocation &Call);
  bool moveBytes(Invocation &Call);
  bool setBytes(Invocation &Call);
  bool zeroBytes(Invocation &Call);
  bool compareBytes(Invocation &Call);
  bool compareStrings(Invocation &Call);
  bool measureString(Invocation &Call);
  bool copyString(Invocation &Call);
  bool copyPadded(Invocation &Call);
  bool findByte(Invocation &Call);
  bool findCharacter(Invocation &Call);
  bool pointAtMatch(Invocation &Call, Taint T, const Extent &Most);
  bool allocateBytes(Invocation &Call);
  bool allocateZeros(Invocation &Call);
  bool reallocate(Invocation &Call);
  bool allocate(Invocation &Call, const Extent &Size, bool Zeroed);
  bool release(Invocation &Call);
  bool prefetch(Invocation &Call);
  bool stop(Invocation &Call);
  /// What a search through memory finds.
  struct Scanned {
    Taint Labels;
    std::optional<std::string> Bytes = {}; // if all are known
    Interval Length = {0, 0};
    Linear Size = Linear::lost(); // of a string that nothing but its zero bounds
    Linear Spare = 0;             // not negative: how much longer it could be where it starts
    LabelSet Marks = 0;           // of plain copies
  };
  std::optional<Scanned> scan(const Value &Ptr, const Extent &Length, bool ToZero, SiteId Site);
  void free(const Value &Ptr, SiteId Site);
  bool compare(Invocation &Call, const Extent &Length, bool ToZero);

  // Reachable.cpp
  Taint addressesAsData(const Reaches &Spans, const PointerLayout &Layout);
  Taint addressesByValue(const ContractSpec &Contract, const Invocation &Call);
  std::optional<Taint> readTyped(const Value &Ptr, const Extent &Length,
                                 const PointerLayout &Layout, SiteId Site);
  Taint follow(const Cell &C, std::set<RegionId> &Visited, SiteId Site);
  Taint behind(const Value &Ptr, std::set<RegionId> &Visited, SiteId Site);

  // Links.cpp
  /// Loads a member of one struct, by its offset and its size.
  using Member = std::function<Value(int64_t, int64_t)>;
  bool leadsToLinks(const Value &Ptr) const;
  Value startOf(const Object &Obj);
  Member membersAt(const Value &Base, int64_t At, SiteId Site);
  void checkOrigin(const Value &Ptr, SiteId Site);
  Taint checkLink(const Link &Each, const Member &Load, SiteId Site);
  Taint checkLinks(const Value &Ptr, const Reaches &Places, const Extent &Length, int64_t Stride,
                   const std::vector<Link> &Links, SiteId Site);
  Taint checkDeclaredLinks(const Value &Ptr, const Reach &Place, bool IsOwn, const Extent &Length,
                           SiteId Site);
  Taint checkLinksBehind(const Value &Ptr, SiteId Site);
  Taint checkLinksByValue(const ContractSpec &Contract, const Invocation &Call);

  // Contracts.cpp
  Taint readUnnamed(const ContractSpec &Contract, const Invocation &Call);
  bool transferKind(const AccessSpec &Acc, bool Reads, Taint Flow, Invocation &Call);
  bool declassifyBytes(Invocation &Call);
  bool declassifyAt(const Value &Ptr, const Extent &Length, SiteId Site, Disclosure How);
  bool forgeBytes(Invocation &Call);
  bool endorseBytes(Invocation &Call);
  bool detachBytes(Invocation &Call);
  bool expectPublic(Invocation &Call);
  bool expectTrusted(Invocation &Call);
  bool relabel(Invocation &Call, LabelSet Drop, Taint Add);

  // Formats.cpp
  bool alignArgument(Invocation &Call);
  bool observe(Invocation &Call);
  bool refuseFormat(Invocation &Call);

  // Padding.cpp
  bool savePadding(Invocation &Call);
  bool restorePadding(Invocation &Call);

  // Guards.cpp
  bool guardAtMost(Invocation &Call);
  bool guardNotZero(Invocation &Call);
  bool guard(Invocation &Call, const Linear &Number, const Linear &NotNegative);

  const Request &Req;
  Program &Prog;
  Memory &Mem;
  Domain &Dom;
  TraceTable &Traces;
  OwnerTable &Owners;
  MemoryAccessor &Accessor;
  HeapModel &Heap;
  StateTable &States;
  Rules &Checker;
  PathState &Path;
  /// The ranges whose links are being followed, so that a ring of them ends.
  std::set<std::tuple<ObjectId, int64_t, int64_t>> Following;
  /// The secrets in the padding of the record that is being assigned.
  std::vector<std::pair<BytePlace, Cell>> InPadding;
};

} // namespace engine
