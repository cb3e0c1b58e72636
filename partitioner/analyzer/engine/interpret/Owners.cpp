#include "interpret/Owners.h"

namespace engine {

/// A marker's `Low` is its kind, and its `High` says whether it is measured. It has a step so that
/// a join never takes two for the same address.
void OwnerTable::mark(Object &Holder, int64_t At, size_t Kind, bool Measured, Taint Pointer) {
  Cell C = Cell::unknown(Pointer);
  C.Held = Payload::ofPointer(Dom.Regions.intern(
      {{Target{.Obj = FoldedObject, .Low = int64_t(Kind), .High = Measured, .Step = 1}}}));
  for (int64_t I = 1; I < width(); I++) {
    C.Byte = uint8_t(I);
    C.State = Cell::Written | Holder.Cells[At + I].stickiness();
    Mem.write(Holder, At + I, C);
  }
}

std::optional<OwnerTable::Folded> OwnerTable::at(Object &Holder, int64_t At) {
  if (!Holder.HoldsOwners || At < 0 || At % width() || At + width() > Holder.size())
    return std::nullopt;
  Taint Pointer;
  bool Measured = true;
  std::optional<int64_t> Kind;
  for (int64_t I = 1; I < width(); I++) {
    const Cell &C = Mem.read(Holder, At + I, false);
    if (!C.region() || C.Byte != I)
      return std::nullopt;
    const Region &Rgn = Dom.Regions[C.region()];
    for (const Target &Tgt : Rgn.Targets) {
      if (Tgt.Obj != FoldedObject || Tgt.Low != Kind.value_or(Tgt.Low))
        return std::nullopt;
      Kind = Tgt.Low;
      Measured &= Tgt.High && !Rgn.Nullable;
    }
    Pointer.add(C.taint());
  }
  return Kind ? std::optional(Folded{members(*Kind), Pointer, Measured}) : std::nullopt;
}

std::optional<OwnerTable::Folded> OwnerTable::refresh(Object &Proxy) {
  const auto [Id, At] = Proxy.Owner;
  std::optional<Folded> Array =
      (Id ^ Memory::StackBit) < Mem.depth() ? at(Mem[Id], At) : std::nullopt;
  if (!Array)
    return std::nullopt;
  Cell &C = Proxy.Cells[0] = Mem.read(Mem[Id], At);
  C.State = Cell::Written;
  C.Part = 0;
  // The read of the struct stands for this one in the footprint.
  C.Stamp = Mem.now();
  Proxy.Version++;
  return Array;
}

bool OwnerTable::covers(Object &Holder, int64_t Offset) {
  const int64_t Marker = Offset + (Offset % width() == 0);
  if (Marker >= Holder.size())
    return false;
  // A marker that was joined with data is an address.
  const Cell &C = Mem.read(Holder, Marker, false);
  return isMarker(C.region()) || (Marker != Offset && (C.Label & Address));
}

bool OwnerTable::isEmpty(Object &Holder, int64_t Offset) {
  const int64_t At = Offset - Offset % width();
  const std::optional<Folded> Array = at(Holder, At);
  for (int64_t I = 0; Array && I < Array->lengthSize(); I++)
    if (const Cell &C = Mem.read(Holder, Array->lengthFrom(At) + I); !C.known() || C.Byte)
      return false;
  return Array && Array->Measured;
}

const Link *OwnerTable::recordAt(const Object &Holder, int64_t Offset) const {
  for (size_t Kind = 0; Kind < Req.Owners.size() && Offset >= 0; Kind++)
    if (const int64_t At = Offset + int64_t(members(Kind).Pointer);
        Offset + members(Kind).Stride <= Holder.size() && isContent(Holder, At) &&
        Dom.Regions[Holder.Cells[At + 1].region()].Targets.back().Low == int64_t(Kind))
      return &members(Kind);
  return nullptr;
}

const Link *OwnerTable::recordAt(const Value &Ptr) const {
  const Region &Rgn = Dom.Regions[Ptr.Rgn];
  return Rgn.exact() && !Ptr.Num ? recordAt(Mem[Rgn.Targets[0].Obj], int64_t(Ptr.Bits)) : nullptr;
}

ObjectId OwnerTable::proxyOf(BytePlace Place) {
  static const Variable Array{Variable::Storage::Heap, "the owned array"};
  ObjectId &Id = Proxies[Place];
  if (!Id) {
    Object &Proxy = Mem.addGlobal(&Array);
    Proxy.Owner = Place;
    Proxy.Unsized = true;
    Proxy.Cells.resize(1);
    Id = Proxy.Id;
  }
  return Id;
}

std::vector<ObjectId> OwnerTable::replacedSince(Object &Holder, Time Since) {
  std::vector<ObjectId> All;
  for (auto Each = Proxies.lower_bound({Holder.Id, 0});
       Each != Proxies.end() && Each->first.Obj == Holder.Id; ++Each)
    if (const int64_t Marker = Each->first.Offset + 1;
        Marker < Holder.size() && Holder.Cells[Marker].Stamp >= Since)
      All.push_back(Each->second);
  return All;
}

void OwnerTable::fold(Object &Holder, int64_t At, size_t Kind, const Cell &Content, Taint Pointer) {
  Holder.HoldsOwners = true;
  setContent({Holder.Id, uint32_t(At)}, Content);
  mark(Holder, At, Kind, true, {LabelSet(Pointer.Label | PerCall), Pointer.Trace});
}

void OwnerTable::setContent(BytePlace Place, Cell Content) {
  Content = Content.torn();
  Cell C = Cell::unknown({LabelSet(Content.Label | PerCall), Content.Trace});
  // Only a plain copy keeps its identity, with which no call could be remembered.
  if (C.Label & Copied)
    C.Held = Content.Held;
  Object &Holder = Mem[Place.Obj];
  C.State |= Holder.Cells[Place.Offset].stickiness();
  Mem.write(Holder, Place.Offset, C);
}

void OwnerTable::release(BytePlace Place) {
  Object &Holder = Mem[Place.Obj];
  const Value Ptr = Dom.pointerTo(Dom.Regions.intern({{Target{.Obj = Memory::Freed}}, true}),
                                  Mem.read(Holder, Place.Offset + 1).taint());
  for (unsigned I = 0; I < width(); I++) {
    Cell C = Ptr.cell(I);
    C.State |= Holder.Cells[Place.Offset + I].stickiness();
    Mem.write(Holder, Place.Offset + I, C);
  }
}

void OwnerTable::overwrite(Object &Holder, int64_t Offset) {
  // The first two cells tell each other's meaning, so neither may outlast the other.
  if (const int64_t First = Offset - Offset % width();
      Offset < First + 2 && covers(Holder, First) && isContent(Holder, First))
    for (const int64_t At : {First, First + 1}) {
      const Cell &Old = Holder.Cells[At];
      Cell C = Cell::unknown({LabelSet(Old.Label | Address | PerCall), Old.Trace});
      C.State |= Old.stickiness();
      Mem.write(Holder, At, C);
    }
  for (size_t Kind = 0; Kind < Req.Owners.size(); Kind++) {
    const Folded Shape{members(Kind), {}, false};
    const int64_t Last = Offset - Shape.lengthFrom(0);
    for (int64_t At = Last; At > Last - Shape.lengthSize(); At--) {
      // A byte of a pointer is no length, and so the struct before it need not be read.
      if (At % width() || Mem.read(Holder, Offset, false).region())
        continue;
      if (const std::optional<Folded> Array = at(Holder, At);
          Array && Array->Measured && &Array->Members == &Shape.Members)
        mark(Holder, At, Kind, false, Array->Pointer);
    }
  }
}

} // namespace engine
