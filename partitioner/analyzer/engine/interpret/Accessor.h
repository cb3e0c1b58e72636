// Reads and writes memory through abstract pointers, for instructions and library models alike.
#pragma once

#include "interpret/Budget.h"
#include "interpret/Owners.h"
#include "rules/Rules.h"

namespace engine {

/// A result of false, or of nothing, means that the path ends at this access.
class MemoryAccessor {
public:
  MemoryAccessor(const Semantics &Mode, Memory &Mem, Domain &Dom, OwnerTable &Owners,
                 TraceTable &Traces, std::deque<SiteInfo> &Sites, Rules &Checker,
                 WorkBudget &Budget, PathState &Path)
      : Mode(Mode), Mem(Mem), Dom(Dom), Owners(Owners), Traces(Traces), Sites(Sites),
        Checker(Checker), Budget(Budget), Path(Path) {}

  // Places.cpp
  /// Proves an access or reports it, and gives its places. Every use of a pointer to reach memory
  /// comes through here first, unless `direct` has seen at a glance that it is in bounds.
  std::optional<Reaches> locate(const Value &Ptr, int64_t Displacement, const Extent &Length,
                                SiteId Site);
  /// Proves that a pointer which an external may follow is null, or is in or at the end of an
  /// array.
  void checkHandedOver(const Value &Ptr, SiteId Site);
  Extent extentOf(const Value &Count, unsigned Width, uint64_t Scale, SiteId Site);
  /// Fills in the least and the most from the count.
  Extent measured(Extent Length);
  /// Whether it holds, or else no run takes this path.
  bool require(const Linear &NotNegative, SiteId Site);

  // Guards.cpp
  /// Notes whether the bounds of an access that has just been reported fail only for want of
  /// precision. `Which` is the number that chose its object, if any.
  void weigh(std::initializer_list<Linear> NotNegative, NumberId Which, SiteId Site);

  // Accessor.cpp: a known number of bytes
  /// With `Named`, the bytes come with a number.
  bool load(const Value &Ptr, int64_t Offset, int64_t Size, Cell *Into, SiteId Site,
            bool LoadsPointer = false, bool Named = false);
  bool store(const Value &Ptr, int64_t Offset, int64_t Size, Cell *From, SiteId Site,
             TraceTable::Kind K = TraceTable::Kind::Store);
  /// Makes the unwritten bytes among these count as zeros, so that their variable is zeroed.
  bool zeroUnwritten(const Value &Ptr, int64_t Offset, int64_t Size, SiteId Site);
  /// A byte as a load sees it. With `Slack`, an unwritten one counts as zero.
  Cell loadByte(Object &Obj, int64_t Offset, bool Slack = false);
  void storeByte(Object &Obj, int64_t Offset, Cell C, SiteId Site);
  /// A byte as it is seen through a pointer, which may be to a SPLIT_SECRET field.
  Cell viewed(Cell C, const Value &Ptr, bool IsPointer = false);

  // Declared.cpp
  /// Marks bytes SPLIT_SECRET, now and whatever is stored in them later.
  void classify(Object &Obj, int64_t Begin, int64_t End, bool IsPointer, TraceId Origin);
  void classify(Object &Obj, int64_t Base, const std::vector<SecretRange> &Ranges);
  /// The `Stride` is zero unless the pointer was made by an index.
  void classifyPointee(const Value &Ptr, const std::vector<SecretRange> &Ranges, int64_t Stride);
  /// Notes the type of what a pointer points to. True if that changes what an external has written.
  bool typePointee(const Value &Ptr, const PointerLayout &Layout);

  // Spans.cpp: ranges whose start or length may be unknown
  /// Byte `Index` of an access, on the runs in which it has that many.
  Cell loadWithin(Object &Obj, int64_t Offset, const Extent &Length, int64_t Index);
  /// A byte that may be any in the range.
  std::optional<Cell> summarise(const Value &Ptr, const Extent &Length, SiteId Site);
  Cell summarise(const Value &Ptr, const Reaches &Places, const Extent &Length, SiteId Site);
  /// An external gives the `Layout` of its prototype. The bytes that are pointers by that, or by
  /// the type of their object, become `Opaque` too.
  bool fill(const Value &Ptr, const Extent &Length, const Cell &C, SiteId Site,
            const PointerLayout *Layout = nullptr);
  /// Unless it `Moves`, an overlap may put any byte of the source anywhere in the target.
  bool copy(const Value &To, const Value &From, const Extent &Length, SiteId Site,
            bool Moves = true);

  /// The same symbol for as long as the string stays as it is.
  Linear lengthOfString(const Reaches &Places, Interval Range);
  /// Where a zero lies that was the last store to the object, if the access begins no later.
  std::optional<Interval> zeroAhead(const Reaches &Places);

  // Overlaps.cpp
  /// Refuses a copy of a string that may run into its own source.
  bool checkApart(const Value &To, const Value &From, const Extent &Length, SiteId Site);

  // Members.cpp: the bounds that a pointer carries
  Value selectMember(const Operation &Op, Value Ptr);
  /// A pointer to a member may be cast back to a struct that has such a member there.
  Value enclose(Value Ptr, const StructLayout &Outer);
  /// A waiver of the place that picks a struct from an array covers the uses of its members.
  void vouchFor(Value &Element, SiteId Site);
  /// A pointer that is about to get an unknown index.
  Value confine(Value Ptr);

  // Views.cpp: arrays that are folded into their owners
  /// Folds what a struct points to, if it can. Gives the allocation that has so ceased to be one.
  std::optional<ObjectId> adopt(const Value &Record, size_t Kind,
                                const std::function<bool(ObjectId)> &IsFresh, SiteId Site);
  /// If a target is a view, fills its proxy and gives it its length. False if it has ended.
  bool measureView(Target &Tgt, SiteId Site);
  /// Ends the views of the arrays that a replayed call has replaced.
  void endViews(const std::vector<Value> &Arguments, Time Since);

  // Lifetimes.cpp
  void notePointer(Object &Holder, RegionId Rgn);
  /// Points whatever points into an object that has ended at `To`. False if nothing did.
  bool redirect(Value &Ptr, const std::function<bool(ObjectId)> &Ended, ObjectId To,
                uint32_t Instance = 0);
  /// The same for all memory, with the stack up to `Depth`.
  void invalidate(ObjectId Id, ObjectId To, size_t Depth);

  /// What `load` remembers of unknown offsets is for one call of an entry.
  void beginEntry() {
    Loaded.clear();
    Picked.clear();
    Zeros.clear();
  }

private:
  /// The object, if the access is at a known place that is plainly within its bounds.
  Object *direct(const Value &Ptr, int64_t At, int64_t Size) {
    const Region &Rgn = Dom.Regions[Ptr.Rgn];
    if (Ptr.Num || Rgn.Nullable || !Rgn.exact())
      return nullptr;
    const Target &Tgt = Rgn.Targets[0];
    Object &Obj = Mem[Tgt.Obj];
    const bool Fits = At >= Tgt.Low && At + Size <= std::min({Tgt.High, Tgt.Least, Obj.size()});
    return Fits && !Obj.Length && !Obj.Summary && !Obj.Unsized ? &Obj : nullptr;
  }
  Interval prove(Target &Tgt, const Object &Obj, Linear &Offset, const Extent &Length,
                 NumberId Which, SiteId Site);
  std::optional<Reach> reachOf(Target Tgt, Linear &Offset, const Extent &Length, NumberId Which,
                               SiteId Site);
  template <typename Visit> void eachPlace(const Reaches &Places, int64_t Size, Visit OnPlace);
  RegionId unlessEmpty(RegionId Id);
  bool loadView(Object &Holder, int64_t At, std::span<Cell> Into, SiteId Site);
  Linear lengthAt(Object &Holder, int64_t At, const OwnerTable::Folded &Array, SiteId Site);
  bool hasSlack(const Reaches &Places, int64_t Size);
  void loadAt(Object &Obj, int64_t At, std::span<Cell> Into, SiteId Site, bool Named);
  void loadAny(const Value &Ptr, const Reaches &Places, std::span<Cell> Into, SiteId Site,
               bool Named);
  // Rows.cpp
  Interval rowAt(const Value &Ptr, const Object &Obj, int64_t Offset) const;
  void group(const Value &Ptr, Object &Obj, int64_t Begin, int64_t End);
  std::optional<GroupTable::Group> pickedGroup(const Value &Ptr, const Reaches &Places,
                                               int64_t Index);
  std::optional<GroupTable::Group> groupInRow(const Value &Ptr, const Reach &Place, int64_t Index,
                                              const Cell &Loaded);
  std::vector<Int> causeOf(const Value &Ptr, const Reaches &Places, const Reach &Place, int64_t At,
                           int64_t Size);
  void regroup(Cell &Joined, const Cell &New, const Cell &Old, std::vector<Int> Cause);
  void identify(const Value &Ptr, const Reaches &Places, std::span<Cell> Into);

  enum class Overlap : uint8_t { None, Possible, Certain };
  Overlap overlapOf(const Reaches &Sources, const Reaches &Targets, const Extent &Length);
  bool refuseOverlap(SiteId Site);

  bool storeAt(const Value &Ptr, const Reaches &Places, Scalar From, SiteId Site,
               TraceTable::Kind K);
  void storeWithin(Object &Obj, int64_t Offset, Cell C, const Extent &Length, int64_t Index,
                   Taint Choice, SiteId Site, const std::vector<Int> &Cause = {});
  bool fill(const Value &Ptr, const Reaches &Places, const Extent &Length, const Cell &C,
            SiteId Site, const PointerLayout *Layout = nullptr);
  bool holdsWholePointers(const Linear &Bytes) const;
  static Cell smeared(Cell C);
  bool shielded(const Object &Obj, int64_t Offset);
  void makeSecret(Cell &C, TraceId Origin, bool MayBeKey = true);
  bool copyElements(const Value &To, const Reaches &Targets, const Value &From,
                    const Reaches &Sources, const Extent &Length, int64_t Size, SiteId Site);
  Value endingAfter(Value Ptr, int64_t Size);
  Value selectAmongElements(const Operation &Op, const Value &Ptr);
  Cell stored(Cell C, const Value &Ptr, const Object &Into, SiteId Site, TraceTable::Kind K);
  TraceId unwritten(const Variable &Var, int64_t Offset);
  Target amongArrays(Target Tgt);

  const Semantics &Mode;
  Memory &Mem;
  Domain &Dom;
  OwnerTable &Owners;
  TraceTable &Traces;
  std::deque<SiteInfo> &Sites;
  Rules &Checker;
  WorkBudget &Budget;
  PathState &Path;

  /// What `weigh` may still spend, in all.
  int64_t SearchFuel = 200'000'000;

  /// By object, its version, the offset, and what was known of the bytes: a symbol's range rests on
  /// that.
  std::map<std::tuple<ObjectId, uint64_t, FormId, Int, std::vector<uint64_t>>, NumberId> Loaded;
  /// The identities of bytes that were loaded from places that vary.
  std::map<std::array<Int, 9>, Identity> Picked;
  struct StoredZero {
    uint64_t Version;
    Linear Offset;
    Interval Places;
  };
  std::map<ObjectId, StoredZero> Zeros;

  // These two only save searches in Traces.
  struct {
    std::tuple<TraceId, ContextId, SiteId, const Variable *, TraceTable::Kind> Step;
    TraceId Trace = 0;
  } LastSteps[256] = {};
  struct {
    const Variable *Var = nullptr;
    bool Padding = false;
    TraceId Trace = 0;
  } LastUnwritten;
};

} // namespace engine
