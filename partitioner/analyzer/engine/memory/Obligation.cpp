#include "memory/Obligation.h"

namespace engine {

namespace {

using Cause = Obligation::Cause;

// A known address below this is a member of a null pointer. Any other is refused.
constexpr uint64_t FirstPage = 4096;

// Whether some place of the target has room for the access.
bool mayFit(const Target &target, const Object &object, const Access &access) {
  const int64_t size = access.extent.most;
  if (!target.step)
    return target.offset >= 0 && target.offset + size <= object.size();
  const int64_t first = target.first(), high = std::min(target.high, object.size());
  return access.clipped ? first <= high : first < high && first + size <= object.size();
}

// Of an access that fits its object at a known place.
Cause doubtAbout(const Region &region, const Target &target, const Object &object, int64_t size) {
  if (target.offset < target.low || target.offset + size > target.high)
    return Cause::PastMember;
  if (object.unsized || object.mayBeSmaller)
    return Cause::UnknownSize;
  return region.nullable ? Cause::MayBeNull : Cause::InBounds;
}

} // namespace

Obligation judge(Memory &memory, const Regions &regions, const Access &access) {
  const Value &pointer = access.pointer;
  const bool exact = access.extent.exact; // otherwise its length may be zero
  if (!pointer.region) {
    if (!pointer.known() || pointer.bits >= FirstPage)
      return {Cause::NoPointer};
    return {!exact && !pointer.bits ? Cause::MayBeNull : Cause::Null};
  }
  const Region &region = regions[pointer.region];
  if (region.targets.empty())
    return {exact ? Cause::Null : Cause::MayBeNull};

  bool fits = false;
  for (Target target : region.targets) {
    const Object &object = memory[target.object];
    if (object.function || object.external)
      return {Cause::NoData, &object};
    target.offset += int64_t(pointer.bits) + access.offset;
    fits |= mayFit(target, object, access);
    if (fits && region.exact())
      return {doubtAbout(region, target, object, access.extent.most), &object};
  }
  const Object *first = &memory[region.targets[0].object];
  if (!fits && exact)
    return {Cause::PastObject, first};
  return {region.exact() ? Cause::UnknownLength : Cause::UnknownOffset, first};
}

} // namespace engine
