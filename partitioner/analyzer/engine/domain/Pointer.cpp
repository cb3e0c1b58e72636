#include "domain/Pointer.h"

#include <algorithm>
#include <numeric>

namespace engine {

namespace {

// Beyond this many elements, the members of an array of structs are no longer told apart. That
// bounds the size of a region, and costs only precision.
constexpr int64_t MostTargets = 1024;

// A pointer that has left its member may be anywhere in the object.
void loosenIfOutside(Target &target) {
  if (target.step == 0 && (target.offset < target.low || target.offset > target.high)) {
    target.low = 0;
    target.high = Target::Unbounded;
  }
}

bool sameArray(const Target &a, const Target &b) {
  return a.object == b.object && a.low == b.low && a.high == b.high;
}

} // namespace

Pointer Regions::intern(Region region) {
  for (Target &target : region.targets)
    if (target.step)
      target.offset = target.first();
  std::ranges::sort(region.targets);
  region.targets.erase(std::unique(region.targets.begin(), region.targets.end()),
                       region.targets.end());
  int64_t displacement = 0;
  if (region.exact())
    std::swap(displacement, region.targets[0].offset);
  auto [entry, added] = ids.try_emplace(region, RegionId(regions.size()));
  if (added)
    regions.push_back(std::move(region));
  return {entry->second, displacement};
}

Pointer Regions::to(ObjectId object, int64_t size) {
  Pointer &start = starts[uint64_t(object) << 32U | uint32_t(size)];
  if (!start.region)
    start = intern({{Target{.object = object, .high = size}}});
  return start;
}

Region Regions::resolve(Pointer pointer) const {
  Region region = regions[pointer.region];
  for (Target &target : region.targets)
    target.offset += pointer.displacement;
  return region;
}

Pointer Regions::addMultiple(Pointer pointer, int64_t step) {
  Region region = resolve(pointer);
  for (Target &target : region.targets) {
    loosenIfOutside(target);
    target.step = std::gcd(target.step, step);
  }
  return intern(std::move(region));
}

Pointer Regions::addRange(Pointer pointer, int64_t step, int64_t least, int64_t count) {
  Region region = resolve(pointer);
  if (!region.exact() || count == 0)
    return addMultiple(pointer, step);
  Target start = region.targets[0];
  loosenIfOutside(start);
  region.targets.clear();
  bool partial = false; // it cannot reach every element
  for (int64_t index = least - 1; index <= least + count; index++) {
    const int64_t at = start.offset + index * step;
    const bool possible = least <= index && index < least + count;
    partial |= !possible && start.low <= at && at < start.high;
    if (possible && start.low <= at && at < start.high)
      region.targets.push_back({start.object, start.low, start.high, at, 0});
  }
  // With one place left it would pass for known, although it may also be just past the end.
  return partial && region.targets.size() > 1 ? intern(std::move(region))
                                              : addMultiple(pointer, step);
}

Pointer Regions::narrow(Pointer pointer, int64_t size) {
  Region region = resolve(pointer);
  Region members{{}, region.nullable};
  const int64_t each = MostTargets / std::max<int64_t>(int64_t(region.targets.size()), 1);
  for (const Target &target : region.targets) {
    auto add = [&](int64_t at) {
      members.targets.push_back({target.object, std::max<int64_t>(at, 0), at + size, at, 0});
    };
    if (target.step == 0) {
      add(target.offset);
    } else if (target.step >= size && target.first() + size <= target.high &&
               (target.high - target.low) / target.step <= each) {
      for (int64_t at = target.first(); at + size <= target.high; at += target.step)
        add(at);
    } else {
      members.targets.push_back(target);
    }
  }
  return intern(std::move(members));
}

Pointer Regions::join(Pointer a, Pointer b) {
  if (a == b)
    return a;
  if (a == lastLeft && b == lastRight)
    return lastJoin;
  const Region left = resolve(a), right = resolve(b);
  Region joined{{}, left.nullable || right.nullable};
  for (const Region *side : {&left, &right})
    for (Target target : side->targets) {
      loosenIfOutside(target);
      auto same = std::ranges::find_if(joined.targets,
                                       [&](const Target &old) { return sameArray(old, target); });
      if (same == joined.targets.end())
        joined.targets.push_back(target);
      else
        same->step = std::gcd(std::gcd(same->step, target.step), same->offset - target.offset);
    }
  lastLeft = a;
  lastRight = b;
  return lastJoin = intern(std::move(joined));
}

} // namespace engine
