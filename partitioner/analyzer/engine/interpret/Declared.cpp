// Gives objects what the types of the source say of them: which bytes are secret, and which are
// pointers.
#include "interpret/Accessor.h"

namespace engine {

void MemoryAccessor::classify(Object &Obj, int64_t Begin, int64_t End, bool IsPointer,
                              TraceId Origin) {
  Obj.SecretOrigin = Obj.SecretOrigin ? Obj.SecretOrigin : Origin;
  for (int64_t I = Begin; I < std::min(End, Obj.size()); I++) {
    Cell C = Mem.read(Obj, I, false);
    C.State |= IsPointer ? Cell::StickyView : Cell::Sticky;
    if ((C.State & Cell::Written) && (!IsPointer || C.region()))
      makeSecret(C, Origin);
    Mem.write(Obj, I, C);
  }
}

void MemoryAccessor::classify(Object &Obj, int64_t Base, const std::vector<SecretRange> &Ranges) {
  for (const SecretRange &Range : Ranges)
    classify(Obj, Base + Range.Begin, Base + Range.End, Range.IsPointer,
             Traces.origin(Range.Site, "`" + Range.Name + "` is SPLIT_SECRET"));
}

void MemoryAccessor::classifyPointee(const Value &Ptr, const std::vector<SecretRange> &Ranges) {
  for (const Target &Tgt : Dom.Regions[Ptr.Rgn].Targets) {
    Object &Obj = Mem[Tgt.Obj];
    const int64_t Base = Tgt.Offset + int64_t(Ptr.Bits);
    const auto Lacks = [&](const SecretRange &Range) {
      return Base + Range.End <= std::min(Tgt.High, Obj.size()) &&
             !Obj.Cells[Base + Range.Begin].stickiness();
    };
    if (!Ptr.Num && !Tgt.Step && Base >= Tgt.Low && !Obj.Constant &&
        std::ranges::any_of(Ranges, Lacks) &&
        (Obj.Var->Kind == Variable::Storage::Heap || Obj.Var->Kind == Variable::Storage::Parameter))
      classify(Obj, Base, Ranges);
  }
}

bool MemoryAccessor::typePointee(const Value &Ptr, const PointerLayout &Layout) {
  bool Changed = false;
  for (const Target &Tgt : Dom.Regions[Ptr.Rgn].Targets) {
    Object &Obj = Mem[Tgt.Obj];
    const int64_t Base = Tgt.Offset + int64_t(Ptr.Bits), End = std::min(Tgt.High, Obj.size());
    const auto IsKnown = [&](ByteRange Range) {
      return Obj.Var->holdsPointerAt(Base + Range.Begin);
    };
    if (Obj.Constant || Base < Tgt.Low || Base + Layout.Stride > End ||
        std::ranges::all_of(Layout.Pointers, IsKnown))
      continue;
    // What is no whole number of objects is one object with other data after it.
    const bool IsArray = Ptr.Num || Tgt.Step || (End - Base) % Layout.Stride == 0;
    const TypedRange &Range =
        Obj.Var->Typed.emplace_back(Base, IsArray ? End : Base + Layout.Stride, &Layout);
    Path.Actions.Effects |= Effect::NotMemoisable;
    for (int64_t I = Range.Begin; I < Range.End; I++)
      if ((Obj.Cells[I].State & Cell::Foreign) && Range.covers(I)) {
        Mem.write(Obj, I, Mem.read(Obj, I).inPointer());
        Changed = true;
      }
  }
  return Changed;
}

} // namespace engine
