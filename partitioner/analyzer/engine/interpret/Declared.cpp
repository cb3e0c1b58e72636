// Gives objects what the types of the source say of them: which bytes are secret, and which are
// pointers.
#include "interpret/Accessor.h"

namespace engine {

void MemoryAccessor::classify(Object &Obj, int64_t Begin, int64_t End, bool IsPointer,
                              TraceId Origin) {
  Obj.SecretOrigin = Obj.SecretOrigin ? Obj.SecretOrigin : Origin;
  End = std::min(End, Obj.size());
  const auto HasBits = [&](int64_t I) {
    return I < End && Obj.Cells[I].known() && Obj.Cells[I].Byte;
  };
  bool AfterBits = false;
  for (int64_t I = Begin; I < End; I++) {
    Cell C = Mem.read(Obj, I, false);
    // A secret that is compiled in may have zero bytes, but a run of them is yet to be set.
    if (std::exchange(AfterBits, HasBits(I)) || HasBits(I) || HasBits(I + 1))
      C.Label |= C.known() && !IsPointer ? Filled | Hiding : 0;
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

void MemoryAccessor::classifyPointee(const Value &Ptr, const std::vector<SecretRange> &Ranges,
                                     int64_t Stride) {
  for (const Target &Tgt : Dom.Regions[Ptr.Rgn].Targets) {
    Object &Obj = Mem[Tgt.Obj];
    const bool Moves = Ptr.Num || Tgt.Step;
    // Where one cell stands for all, a secret field makes that one secret.
    if (Obj.flat()) {
      const auto [Id, At] = Obj.Owner.Obj ? Obj.Owner : BytePlace{Obj.Id, 0};
      if (!Obj.Owner.Obj || Owners.refresh(Obj))
        classify(Mem[Id], At, At + 1, false,
                 Traces.origin(Ranges.at(0).Site, "`" + Ranges[0].Name + "` is SPLIT_SECRET"));
      continue;
    }
    if (Obj.Constant || Obj.Var->Kind == Variable::Storage::Temporary || (Moves && !Stride))
      continue;
    const int64_t Own = Tgt.Offset + int64_t(Ptr.Bits), End = std::min(Tgt.High, Obj.size());
    Interval Bases{Own, Own};
    // At an unknown index it may be any element that is in its array.
    if (Moves) {
      const Linear Offset = Tgt.Step ? Linear::lost() : Dom.offsetOf(Ptr) + Own;
      Bases = Dom.Numbers.bounds(Offset).meet({Tgt.Low, End});
      Bases.Low += ((Offset.Lost ? Own : Offset.Constant) - Bases.Low) % Stride;
      Bases.Low += Bases.Low < Tgt.Low ? Stride : 0;
    }
    for (Int Base = Bases.Low; Base >= Tgt.Low && Base <= Bases.High; Base += Moves ? Stride : 1) {
      Budget.spend(1);
      const auto Lacks = [&](const SecretRange &Range) {
        return Base + Range.End <= End && !Obj.Cells[Base + Range.Begin].stickiness();
      };
      if (std::ranges::any_of(Ranges, Lacks))
        classify(Obj, int64_t(Base), Ranges);
    }
  }
}

bool MemoryAccessor::typePointee(const Value &Ptr, const PointerLayout &Layout) {
  bool Changed = false;
  for (const Target &Tgt : Dom.Regions[Ptr.Rgn].Targets) {
    Object &Obj = Mem[Tgt.Obj];
    const int64_t Base = Tgt.Offset + int64_t(Ptr.Bits), End = std::min(Tgt.High, Obj.size());
    const bool Moves = Ptr.Num || Tgt.Step;
    // At an unknown index it may be any element from here on.
    const int64_t Last = Moves ? End - (End - Base) % Layout.Stride : Base + Layout.Stride;
    const auto IsKnown = [&](ByteRange Range) {
      return Obj.Var->holdsPointerAt(Base + Range.Begin) &&
             Obj.Var->holdsPointerAt(Last - Layout.Stride + Range.Begin);
    };
    if (Obj.Constant || Base < Tgt.Low || Base + Layout.Stride > End ||
        std::ranges::all_of(Layout.Pointers, IsKnown))
      continue;
    Obj.Var->Typed.emplace_back(Base, Last, &Layout);
    Path.Actions.Effects |= Effect::NotMemoisable;
    for (int64_t I = Base; I < Last; I++)
      if ((Obj.Cells[I].State & Cell::Foreign) && Layout.covers(I - Base)) {
        Mem.write(Obj, I, Mem.read(Obj, I).inPointer());
        Changed = true;
      }
  }
  return Changed;
}

} // namespace engine
