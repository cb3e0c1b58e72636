// What an external can see through its arguments. It follows what its prototype calls a pointer,
// and an address that it gets as anything else is data.
#include "interpret/Library.h"

#include "domain/Transfer.h"

namespace engine {

/// `Address` if one is among these bytes, outside the pointers of their type.
Taint Library::addressesAsData(const Reaches &Spans, const PointerLayout &Layout) {
  Taint Found;
  for (const Reach &Span : Spans.All)
    for (int64_t I = Span.First; I < Span.End; I++) {
      const Cell C = Mem.read(*Span.Obj, I);
      // What was computed from an address cannot be followed, so it is data anywhere.
      if ((C.Label & Address) ||
          ((C.region() || (C.Label & Opaque)) &&
           !(Span.keepsStride(Layout.Stride) && Layout.covers(I - Span.First))))
        Found.add(Address | PerCall, C.Trace);
    }
  return Found;
}

Taint Library::addressesByValue(const ContractSpec &Contract, const Invocation &Call) {
  Taint Found;
  const auto InSlots = [&](size_t Argument, const PointerLayout &Layout) {
    const SlotList &Slots = Call.Shape->Arguments[Argument + Call.hidden()];
    for (size_t I = 0; I < Slots.size(); I++)
      if (!Layout.covers(Slots[I].Offset))
        Found.add(operandTaint((&Call[Argument])[I]));
  };
  for (const AccessSpec &Acc : Contract.ByValue) {
    const Value &First = Call[Acc.Parameter];
    if (!Call.Shape->IsPointer[Acc.Parameter + Call.hidden()])
      InSlots(Acc.Parameter, Acc.Layout);
    else if (const auto Copy = Accessor.locate(First, 0, Extent::of(Acc.Layout.Stride), Call.Site))
      Found.add(addressesAsData(*Copy, Acc.Layout));
  }
  for (size_t I = Call.Shape->Named; I && I < Call.Shape->Arguments.size(); I++)
    if (!Call.Shape->IsPointer[I])
      InSlots(I - Call.hidden(), {});
  return Found;
}

/// The labels of a range, and of all that its pointers lead to.
std::optional<Taint> Library::readTyped(const Value &Ptr, const Extent &Length,
                                        const PointerLayout &Layout, SiteId Site) {
  const std::optional<Reaches> Spans = Accessor.locate(Ptr, 0, Length, Site);
  if (!Spans)
    return std::nullopt;
  // The summary joins pointers with their neighbours, which makes addresses of them.
  const Cell Any = Accessor.summarise(Ptr, *Spans, Length, Site);
  Taint All{without(Any.Label, AnyAddress), Any.Trace};
  All.add(addressesAsData(*Spans, Layout));
  All.add(checkLinks(Ptr, *Spans, Length, Layout.Stride, Layout.Links, Site));
  std::set<RegionId> Visited;
  for (const Reach &Span : Spans->All)
    for (int64_t I = Span.First; I < Span.End; I++) {
      const Cell &C = Mem.read(*Span.Obj, I);
      All.add(follow(C, Visited, Site));
      // One byte that is secret on every path makes the result so.
      if (Spans->exact() && (I - Span.First < Length.Least || Length.Count.Lost))
        All.Label |= Dom.resolve(C).Label & Hiding;
    }
  return All;
}

/// The labels of all that a byte leads to, if it is part of a pointer.
Taint Library::follow(const Cell &C, std::set<RegionId> &Visited, SiteId Site) {
  if (!C.region())
    return {};
  // The checks of its length depend on the object's type, which a memo does not record.
  Path.Actions.Effects |= Effect::NotMemoisable;
  Taint All = C.Label & SecretView ? Taint{Secret, C.Trace} : Taint{};
  Value Ptr = Dom.pointerTo(C.pointer(), C.taint());
  Ptr.Num = C.hasNumber() ? C.number() : 0;
  if (C.Byte == 0 || C.Byte == Cell::AnyPosition || !Visited.contains(C.region()))
    All.add(behind(Ptr, Visited, Site));
  return All;
}

/// The labels of all that a pointer leads to, which is the whole of its array.
Taint Library::behind(const Value &Ptr, std::set<RegionId> &Visited, SiteId Site) {
  Taint All;
  if (!Ptr.Rgn)
    return All;
  Accessor.checkHandedOver(Ptr, Site);
  if (!Visited.insert(Ptr.Rgn).second)
    return All;
  for (const Target &Tgt : Dom.Regions[Ptr.Rgn].Targets) {
    Object &Obj = Mem[Tgt.Obj];
    if (Obj.Fn && Obj.Fn->Defined)
      Checker.refuse(Site, "an external gets a pointer to `" + Obj.Fn->Name + "`, and may call it",
                     "call that function in the source, and pass its results");
    const int64_t End = std::min(Tgt.High, Obj.size());
    // The spare bytes of a buffer that is partly filled are zeroed.
    bool Slack = false;
    const int64_t Begin =
        Obj.Unsized && !Obj.External ? std::min(Tgt.Low, Memory::modelled(Obj)) : Tgt.Low;
    for (int64_t I = Begin; I < End; I++)
      Slack |= Mem.read(Obj, I).history() != Cell::Unwritten;
    for (int64_t I = Begin; I < End; I++) {
      const Cell C = Accessor.loadByte(Obj, I, Slack);
      All.add(without(C.Label, Opaque), C.Trace);
      All.add(follow(C, Visited, Site));
    }
  }
  Path.Actions.Seen.add(All);
  return All;
}

} // namespace engine
