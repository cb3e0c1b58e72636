// Pointers: a set of places, interned as a region, plus a known displacement.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <unordered_map>
#include <vector>

namespace engine {

using ObjectId = uint32_t;
using RegionId = uint32_t; // zero for a value that is no pointer

struct Target {
  static constexpr int64_t Unbounded = INT32_MAX;

  ObjectId object = 0;
  // The array within which an unknown index is assumed to stay.
  int64_t low = 0, high = Unbounded;
  // Exact if `step` is zero; otherwise any offset within the bounds that is congruent to it.
  int64_t offset = 0, step = 0;

  // The lowest offset at which it may point, if it has a step.
  int64_t first() const { return low + (((offset - low) % step) + step) % step; }
  auto operator<=>(const Target &) const = default;
};

struct Region {
  std::vector<Target> targets;
  bool nullable = false;

  bool exact() const { return targets.size() == 1 && targets[0].step == 0; }
  auto operator<=>(const Region &) const = default;
};

struct Pointer {
  RegionId region = 0; // zero for null
  int64_t displacement = 0;
  bool operator==(const Pointer &) const = default;
};

class Regions {
public:
  Regions() { regions.push_back({{}, true}); }

  const Region &operator[](RegionId id) const { return regions[id]; }

  Pointer to(ObjectId object, int64_t size = Target::Unbounded);
  // The places with the displacement added in.
  Region resolve(Pointer pointer) const;
  // Adds an unknown multiple of `step`.
  Pointer addMultiple(Pointer pointer, int64_t step);
  // Adds `step` times any of `count` numbers from `least` on.
  Pointer addRange(Pointer pointer, int64_t step, int64_t least, int64_t count);
  // Notes that the pointer is at the start of a member of `size` bytes.
  Pointer narrow(Pointer pointer, int64_t size);
  // A pointer to every place of either.
  Pointer join(Pointer a, Pointer b);
  Pointer intern(Region region);

private:
  std::deque<Region> regions;
  std::map<Region, RegionId> ids;
  std::unordered_map<uint64_t, Pointer> starts;
  // A pointer in memory is several cells, which are joined one after another.
  Pointer lastLeft, lastRight, lastJoin;
};

} // namespace engine
