// The bounds of the member or the array that a pointer is in.
#include "interpret/Accessor.h"

namespace engine {

Value Accessor::selectMember(const Op &op, Value pointer) {
  if (!pointer.region)
    return pointer;
  const std::array<int64_t, 2> question{pointer.region, int64_t(pointer.bits)};
  if (op.asked != question) {
    const Pointer member = domain.regions.narrow(pointer.pointer(), op.constant);
    // If only one element has room for the member, no later access shows the unknown index.
    if (domain.regions[member.region].exact() && !domain.regions[pointer.region].exact())
      obligations.record(op.site, Obligation::Cause::UnknownOffset);
    op.asked = question;
    op.answer = {member.region, member.displacement};
  }
  pointer.region = RegionId(op.answer[0]);
  pointer.bits = uint64_t(op.answer[1]);
  return pointer;
}

// Optimised IR has lost the bounds of members. An access of unknown extent that starts in a local's
// array is taken to stay between the scalar members around it.
Target Accessor::amongArrays(Target target) {
  const Object &object = memory[target.object];
  if (target.step || !object.variable || object.variable->scalars.empty())
    return target;
  Target confined = target;
  for (const Range scalar : object.variable->scalars)
    if (scalar.end <= target.offset)
      confined.low = std::max<int64_t>(confined.low, scalar.end);
    else if (scalar.begin > target.offset)
      confined.high = std::min<int64_t>(confined.high, scalar.begin);
    else
      return target;
  return confined.low <= target.offset && target.offset < object.size() ? confined : target;
}

Value Accessor::confine(Value pointer) {
  if (semantics.hasMemberBounds || !pointer.region)
    return pointer;
  Region region = domain.regions.resolve(pointer.pointer());
  for (Target &target : region.targets)
    target = amongArrays(target);
  const Pointer confined = domain.regions.intern(std::move(region));
  pointer.region = confined.region;
  pointer.bits = uint64_t(confined.displacement);
  return pointer;
}

} // namespace engine
