// Pointers: a set of places, interned as a region, plus a known displacement.
#pragma once

#include "domain/Number.h"

#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <unordered_map>
#include <vector>

namespace engine {

using ObjectId = uint32_t;
using RegionId = uint32_t; // zero for a value that is no pointer

/// Objects of no bytes, to which pointers go when theirs has ended. Each stands for many.
constexpr ObjectId FreedObject = 1, ExpiredObject = 2;
/// Likewise for an array that is folded into its owner. Only interpret/Owners.h can reach that.
constexpr ObjectId FoldedObject = 3;
/// It is set in the ids of locals and of the objects of an entry's parameters.
constexpr ObjectId StackObject = 1U << 31;

struct Target {
  static constexpr int64_t Unbounded = INT32_MAX;

  ObjectId Obj = 0;
  /// The member or the object within which an access must stay.
  int64_t Low = 0, High = Unbounded;
  /// Exact if `Step` is zero; otherwise any offset within the bounds that is congruent to it.
  int64_t Offset = 0, Step = 0;
  /// Of an allocation: the bytes that it surely has, and perhaps its exact size.
  int64_t Least = Unbounded;
  NumberId Length = 0;
  uint32_t Tag = 0;
  /// In an object that stands for several allocations: pointers with the same one share theirs.
  uint32_t Instance = 0;
  /// `Length` is only where a member ends, so without it the object's own bounds hold.
  bool InMember = false;

  void leaveMember() {
    Length = InMember ? 0 : Length;
    InMember = false;
  }
  bool ended() const { return FreedObject <= Obj && Obj <= FoldedObject; }
  /// The lowest offset at which it may point, if it has a step.
  int64_t first() const { return Low + (((Offset - Low) % Step) + Step) % Step; }
  auto operator<=>(const Target &) const = default;
};

struct Region {
  std::vector<Target> Targets;
  bool Nullable = false;
  /// If set, it equals the tag of the target that the pointer is at, and is zero for null.
  NumberId Which = 0;
  /// An offset was added where it may be null, so a test no longer tells.
  bool NullMoved = false;
  /// The waived place that chose this element of an array, if any.
  uint32_t VouchedAt = 0;
  /// If set, it is null only where this proxy's array has no elements.
  ObjectId NullIfEmpty = 0;
  /// The form of the index that chose among its targets. It tells only whether two are the same.
  uint32_t Element = 0;

  void forgetWhich() {
    Which = 0;
    for (Target &Tgt : Targets)
      Tgt.Tag = 0;
  }
  bool symbolic() const {
    return Which || std::ranges::any_of(
                        Targets, [](const Target &Tgt) { return Tgt.Length || Tgt.Instance; });
  }

  bool exact() const { return Targets.size() == 1 && Targets[0].Step == 0; }
  auto operator<=>(const Region &) const = default;
};

/// Cells hold 32 bits of displacement. A pointer that goes further is at an unknown offset.
constexpr int64_t Farthest = INT32_MAX / 2;

struct Pointer {
  RegionId Rgn = 0; // zero for null
  int64_t Displacement = 0;
  bool operator==(const Pointer &) const = default;
};

class RegionTable {
public:
  RegionTable() { Regions.push_back({{}, true}); }

  const Region &operator[](RegionId Id) const { return Regions[Id]; }

  Pointer to(ObjectId Obj, int64_t Size = Target::Unbounded);
  /// The places with the displacement added in.
  Region resolve(Pointer Ptr) const;
  /// Adds an unknown multiple of `Step`.
  Pointer addMultiple(Pointer Ptr, int64_t Step);
  /// Adds `Step` times any of `Count` numbers from `Least` on.
  Pointer addRange(Pointer Ptr, int64_t Step, int64_t Least, int64_t Count);
  /// Notes that the pointer is at the start of a member of `Size` bytes.
  Pointer narrow(Pointer Ptr, int64_t Size);
  /// A pointer to every place of either.
  Pointer join(Pointer A, Pointer B);
  /// The targets of both. Only with `Apart` do they keep their tags and their own lengths.
  static Region unite(const Region &A, const Region &B, bool Apart);
  Pointer intern(Region Rgn);

  /// Accesses are checked against the bounds, so a join must not loosen them.
  bool Strict = false;

private:
  std::deque<Region> Regions;
  std::map<Region, RegionId> Ids;
  std::unordered_map<uint64_t, Pointer> Starts;
  /// A pointer in memory is several cells, which are joined one after another.
  Pointer LastLeft, LastRight, LastJoin;
};

} // namespace engine
