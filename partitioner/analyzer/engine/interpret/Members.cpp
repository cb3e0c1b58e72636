// The bounds of the member or the array that a pointer is in.
#include "interpret/Accessor.h"

#include <utility>

namespace engine {

namespace {

/// Beyond this many elements, only the end of a member is kept. An access before its start is then
/// held to the array, and has the labels of all that it may reach.
constexpr int64_t MostElements = 1024;

} // namespace

/// The same pointer, for which its object ends this many bytes further on, if it has that many.
Value MemoryAccessor::endingAfter(Value Ptr, int64_t Size) {
  Solver &Numbers = Dom.Numbers;
  Region Rgn = Dom.Regions.resolve(Ptr.pointer());
  for (Target &Tgt : Rgn.Targets) {
    const Object &Obj = Mem[Tgt.Obj];
    const NumberId Own = Tgt.Length ? Tgt.Length : Obj.Length;
    const Linear End = Dom.offsetOf(Ptr) + Tgt.Offset + Size;
    if (!isExpression(Ptr.Num) || Tgt.Step || Obj.Unsized || Obj.Cells.empty() ||
        (Tgt.Length && !Tgt.InMember) ||
        !Numbers.proves((Own ? Numbers[Own] : Linear(Tgt.Least)) - End, Effort::Usual))
      continue;
    Tgt.Length = Numbers.keep(End);
    Tgt.InMember = true;
  }
  Dom.setRegion(Ptr, std::move(Rgn));
  return Ptr;
}

/// A member of an element whose index is not known. Each element that it may be becomes a target.
Value MemoryAccessor::selectAmongElements(const Operation &Op, const Value &Ptr) {
  Solver &Numbers = Dom.Numbers;
  const Linear Further = Dom.offsetOf(Ptr);
  const int64_t Size = Op.Constant, Step = std::max<int64_t>(Further.divisor(), 1);
  Region Rgn = Dom.Regions.resolve(Ptr.pointer());
  Path.Actions.UsesBounds = true;
  const SiteId Vouched = std::exchange(Rgn.VouchedAt, 0);
  Linear Inside = 1;
  const auto Demand = [&](const Linear &NotNegative) {
    if (Numbers.proves(NotNegative,
                       Vouched && Checker.hasFailed(Vouched) ? Effort::Usual : Effort::Utmost))
      return;
    if (Vouched)
      Checker.noteWaived(Vouched);
    else
      Inside = Numbers.select(Numbers.notNegative(NotNegative), Inside, 0);
  };
  for (const Target &Tgt : std::exchange(Rgn.Targets, {})) {
    const Object &Obj = Mem[Tgt.Obj];
    if (Tgt.Step || Obj.Unsized)
      return Ptr;
    if (Obj.Cells.empty()) {
      Rgn.Targets.push_back(Tgt);
      continue;
    }
    const Linear Offset = Further + Tgt.Offset;
    const Interval Room{Tgt.Low, std::min(Tgt.High, Obj.size()) - Size};
    const Interval Starts = Numbers.bounds(Offset, Room).meet(Room);
    if (Starts.empty())
      return Ptr;
    if ((Starts.High - Starts.Low) / Step + Rgn.Targets.size() > MostElements)
      return endingAfter(Ptr, Size);
    Demand(Offset - Room.Low);
    Demand(Linear(Room.High) - Offset);
    const NumberId Length = Tgt.Length ? Tgt.Length : Obj.Length;
    Demand((Length ? Numbers[Length] : Linear(Tgt.Least)) - Offset - Size);
    for (auto At = int64_t(Offset.Constant + ceilDiv(Starts.Low - Offset.Constant, Step) * Step);
         At <= Starts.High; At += Step)
      Rgn.Targets.push_back({.Obj = Tgt.Obj,
                             .Low = At,
                             .High = At + Size,
                             .Offset = At,
                             .Length = Length ? Numbers.keep(At + Size) : 0,
                             .Tag = Tgt.Tag});
  }
  if (Rgn.Targets.empty())
    return Ptr;
  Path.Actions.Imprecise++;
  if (!Mem[Rgn.Targets[0].Obj].Constant && Further.Count)
    Rgn.Element = Dom.Groups.element(Rgn.Element, Numbers.formOf(Further), Further.Constant);
  Dom.strayUnless(Rgn, Inside);
  return Dom.pointerTo(std::move(Rgn), 0, Ptr.taint());
}

void MemoryAccessor::vouchFor(Value &Element, SiteId Site) {
  const SiteId By = Sites[Site].BoundsWaived ? Site : 0;
  if (!Element.Rgn || !Element.Num || Dom.Regions[Element.Rgn].VouchedAt == By)
    return;
  Region Rgn = Dom.Regions.resolve(Element.pointer());
  Rgn.VouchedAt = By;
  Dom.setRegion(Element, std::move(Rgn));
}

Value MemoryAccessor::enclose(Value Ptr, const StructLayout &Outer) {
  const int64_t Size = Outer.Size;
  const auto Around = [&](const Target &Tgt, int64_t Begin) {
    return !Tgt.Step && Begin >= 0 && Begin <= Tgt.Low && Tgt.Low < Tgt.High &&
           Tgt.High <= Begin + Size && Tgt.High - Tgt.Low < Size &&
           Begin + Size <= Mem[Tgt.Obj].size() &&
           Outer.Members.contains({Tgt.Low - Begin, Tgt.High - Begin});
  };
  if (std::ranges::any_of(Dom.Regions[Ptr.Rgn].Targets, &Target::InMember)) {
    Region Rgn = Dom.Regions.resolve(Ptr.pointer());
    std::ranges::for_each(Rgn.Targets, &Target::leaveMember);
    Dom.setRegion(Ptr, std::move(Rgn));
  }
  if (Ptr.Num || std::ranges::none_of(Dom.Regions[Ptr.Rgn].Targets, [&](const Target &Tgt) {
        return Around(Tgt, Tgt.Offset + int64_t(Ptr.Bits));
      }))
    return Ptr;
  Path.Actions.Imprecise++;
  Path.Actions.UsesBounds = true;
  Region Rgn = Dom.Regions.resolve(Ptr.pointer());
  for (Target &Tgt : Rgn.Targets)
    if (Around(Tgt, Tgt.Offset)) {
      Tgt.Low = Tgt.Offset;
      Tgt.High = Tgt.Offset + Size;
    }
  Dom.setRegion(Ptr, std::move(Rgn));
  return Ptr;
}

Value MemoryAccessor::selectMember(const Operation &Op, Value Ptr) {
  if (!Ptr.Rgn)
    return Ptr;
  if (Ptr.Num)
    return selectAmongElements(Op, Ptr);
  const std::array<int64_t, 2> Question{Ptr.Rgn, int64_t(Ptr.Bits)};
  if (Op.Asked != Question) {
    const Pointer Member = Dom.Regions.narrow(Ptr.pointer(), Op.Constant);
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
