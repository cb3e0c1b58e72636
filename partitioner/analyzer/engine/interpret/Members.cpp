// The bounds of the member or the array that a pointer is in.
#include "interpret/Accessor.h"

namespace engine {

Value MemoryAccessor::selectMember(const Operation &Op, Value Ptr) {
  if (!Ptr.Rgn)
    return Ptr;
  const std::array<int64_t, 2> Question{Ptr.Rgn, int64_t(Ptr.Bits)};
  if (Op.Asked != Question) {
    const Pointer Member = Dom.Regions.narrow(Ptr.pointer(), Op.Constant);
    // If only one element has room for the member, no later access shows the unknown index.
    if (Dom.Regions[Member.Rgn].exact() && !Dom.Regions[Ptr.Rgn].exact())
      Obligations.record(Op.Site, Obligation::Cause::UnknownOffset);
    Op.Asked = Question;
    Op.Answer = {Member.Rgn, Member.Displacement};
  }
  Ptr.Rgn = RegionId(Op.Answer[0]);
  Ptr.Bits = uint64_t(Op.Answer[1]);
  return Ptr;
}

/// Optimised IR has lost the bounds of members. An access of unknown extent that starts in a
/// local's array is taken to stay between the scalar members around it.
Target MemoryAccessor::amongArrays(Target Tgt) {
  const Object &Obj = Mem[Tgt.Obj];
  if (Tgt.Step || !Obj.Var || Obj.Var->Scalars.empty())
    return Tgt;
  Target Confined = Tgt;
  for (const ByteRange Scalar : Obj.Var->Scalars)
    if (Scalar.End <= Tgt.Offset)
      Confined.Low = std::max<int64_t>(Confined.Low, Scalar.End);
    else if (Scalar.Begin > Tgt.Offset)
      Confined.High = std::min<int64_t>(Confined.High, Scalar.Begin);
    else
      return Tgt;
  return Confined.Low <= Tgt.Offset && Tgt.Offset < Obj.size() ? Confined : Tgt;
}

Value MemoryAccessor::confine(Value Ptr) {
  if (Mode.HasMemberBounds || !Ptr.Rgn)
    return Ptr;
  Region Rgn = Dom.Regions.resolve(Ptr.pointer());
  for (Target &Tgt : Rgn.Targets)
    Tgt = amongArrays(Tgt);
  const Pointer Confined = Dom.Regions.intern(std::move(Rgn));
  Ptr.Rgn = Confined.Rgn;
  Ptr.Bits = uint64_t(Confined.Displacement);
  return Ptr;
}

} // namespace engine
