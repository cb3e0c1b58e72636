// When an object ends, each pointer to it is replaced by one that nothing may use.
#include "interpret/Accessor.h"

namespace engine {

void MemoryAccessor::notePointer(Object &Holder, RegionId Rgn) {
  Holder.HoldsPointers = true;
  for (const Target &Tgt : Dom.Regions[Rgn].Targets)
    if (Object &Obj = Mem[Tgt.Obj]; Tgt.Obj & Memory::StackBit) {
      const bool Older = !(Holder.Id & Memory::StackBit) || Holder.FrameBase < Obj.FrameBase;
      Obj.HeldByCaller |= Older;
      Obj.HeldInFrame |= Older || Holder.FrameBase == Obj.FrameBase;
    }
}

bool MemoryAccessor::redirect(Value &Ptr, const std::function<bool(ObjectId)> &Ended, ObjectId To,
                              uint32_t Instance) {
  if (std::ranges::none_of(Dom.Regions[Ptr.Rgn].Targets, Ended, &Target::Obj))
    return false;
  Region Rgn = Dom.Regions.resolve(Ptr.pointer());
  for (Target &Tgt : Rgn.Targets)
    if (Ended(Tgt.Obj))
      Tgt = {.Obj = To,
             .Offset = Tgt.Offset,
             .Step = Tgt.Step,
             .Tag = Tgt.Tag,
             .Instance = Dom.Summaries.contains(Tgt.Obj) ? Tgt.Instance : Instance};
  Dom.setRegion(Ptr, std::move(Rgn));
  return true;
}

void MemoryAccessor::invalidate(ObjectId Id, ObjectId To, size_t Depth) {
  // Two pointers into it may still be subtracted, as after `realloc`.
  const uint32_t Instance = To == Memory::Freed ? Dom.nextInstance() : 0;
  const auto Scan = [&](Object &Holder) {
    for (int64_t I = 0; Holder.HoldsPointers && I < Holder.size(); I++) {
      if (!Holder.Cells[I].region())
        continue;
      Value Ptr = Dom.pointerTo(Holder.Cells[I].pointer());
      if (!redirect(Ptr, [&](ObjectId Each) { return Each == Id; }, To, Instance))
        continue;
      Cell C = Holder.Cells[I];
      C.Held = Payload::ofPointer(Ptr.pointer());
      Mem.write(Holder, I, C);
    }
  };
  Mem.eachObject(Depth, Scan);
  // A caller may have evaluated the pointer before the call that frees it.
  for (CallFrame *Frame = Path.Frame; Frame && To == Memory::Freed; Frame = Frame->Caller)
    for (Value &Each : Frame->Fn.Registers)
      if (Each.Rgn)
        redirect(Each, [&](ObjectId Other) { return Other == Id; }, To, Instance);
}

} // namespace engine
