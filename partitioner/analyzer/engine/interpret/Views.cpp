// Accesses to the arrays that are folded into their owners. Owners.h explains them.
#include "interpret/Accessor.h"

namespace engine {

Linear MemoryAccessor::lengthAt(Object &Holder, int64_t At, const OwnerTable::Folded &Array,
                                SiteId Site) {
  std::array<Cell, 8> Cells;
  const auto Size = unsigned(Array.lengthSize());
  loadAt(Holder, Array.lengthFrom(At), {Cells.data(), Size}, Site, true);
  return Dom.Numbers.interpret(Dom.numberOf(Value::from(Cells.data(), Size), 8 * Size), 8 * Size,
                               false);
}

bool MemoryAccessor::loadView(Object &Holder, int64_t At, std::span<Cell> Into, SiteId Site) {
  const std::optional<OwnerTable::Folded> Array = Owners.at(Holder, At);
  if (!Array || Into.size() != bytesIn(Dom.PointerWidth))
    return false;
  Mem.read(Holder, At + 1);
  Region Rgn{{Target{.Obj = Owners.proxyOf({Holder.Id, uint32_t(At)}), .Least = 0}}, true};
  Value Ptr;
  const Linear Count = Array->Measured ? lengthAt(Holder, At, *Array, Site) : Linear::lost();
  if (const Linear Exists = Count.Lost ? Count : Dom.Numbers.notNegative(Count - 1);
      Exists.Lost || !Exists.constant() || Exists.Constant) {
    Rgn.Nullable = Exists.Lost || !Exists.constant();
    if (Rgn.Nullable) {
      Rgn.Which = Dom.Numbers.keep(Exists.Lost ? Dom.Numbers.fresh({0, 1}) : Exists);
      Rgn.Targets[0].Tag = 1;
      Rgn.NullIfEmpty = Array->Measured ? Rgn.Targets[0].Obj : 0;
    }
    const Taint Own{without(Array->Pointer.Label, Copied), Array->Pointer.Trace};
    Ptr = Dom.pointerTo(std::move(Rgn), 0, Own);
    Path.Actions.Seen.add(Own);
  }
  for (unsigned I = 0; I < Into.size(); I++)
    Into[I] = Ptr.cell(I);
  return true;
}

/// An access that is within an array shows that it is not empty, so null needs no proof of its own.
RegionId MemoryAccessor::unlessEmpty(RegionId Id) {
  const Region &Old = Dom.Regions[Id];
  if (!Old.NullIfEmpty || Old.Targets.empty() ||
      std::ranges::count(Old.Targets, Old.NullIfEmpty, &Target::Obj) < std::ssize(Old.Targets))
    return Id;
  Region Rgn{Old.Targets};
  Rgn.forgetWhich();
  const Pointer Sure = Dom.Regions.intern(std::move(Rgn));
  return Sure.Displacement ? Id : Sure.Rgn;
}

/// A view that has not ended is of the present array, so it has the present length.
bool MemoryAccessor::measureView(Target &Tgt, SiteId Site) {
  Object &Proxy = Mem[Tgt.Obj];
  if (!Proxy.Owner.Obj)
    return true;
  const std::optional<OwnerTable::Folded> Array = Owners.refresh(Proxy);
  if (!Array)
    Checker.ended("this points into an array whose owner may have ended or changed", Site);
  else if (Array->Measured)
    Tgt.Length = Dom.Numbers.keep(lengthAt(Mem[Proxy.Owner.Obj], Proxy.Owner.Offset, *Array, Site) *
                                  Array->Members.Scale);
  return Array.has_value();
}

void MemoryAccessor::endViews(const std::vector<Value> &Arguments, Time Since) {
  for (const Value &Argument : Arguments)
    for (const Target &Tgt : Dom.Regions[Argument.Rgn].Targets)
      for (const ObjectId Proxy : Owners.replacedSince(Mem[Tgt.Obj], Since))
        invalidate(Proxy, Memory::Freed, Mem.depth());
}

std::optional<ObjectId> MemoryAccessor::adopt(const Value &Record, size_t Kind,
                                              const std::function<bool(ObjectId)> &IsFresh,
                                              SiteId Site) {
  const OwnerTable::Folded Shape{Owners.members(Kind), {}, true};
  const unsigned Width = bytesIn(Dom.PointerWidth);
  const ByteRange Used = Shape.Members.bytes(Width);
  const int64_t At = int64_t(Record.Bits + Shape.Members.Pointer);
  Object *Holder = direct(Record, int64_t(Record.Bits) + Used.Begin, Used.End - Used.Begin);
  if (!Holder || !(Holder->Id & Memory::StackBit) || At % Width)
    return std::nullopt;
  // Not to fold is always sound, so a mere look may decide that.
  if (const Cell &First = Holder->Cells[At]; !First.known() && !First.region())
    return std::nullopt;
  const int64_t LengthAt = Shape.lengthFrom(At);
  const auto IsPlain = [&](int64_t Begin, int64_t Size) {
    for (int64_t I = Begin; I < Begin + Size; I++)
      if (const Cell &C = Mem.read(*Holder, I, false);
          C.history() != Cell::Written || C.stickiness() || Owners.isMarker(C.region()))
        return false;
    return true;
  };
  if (!IsPlain(At, Width) || !IsPlain(LengthAt, Shape.lengthSize()))
    return std::nullopt;

  Value Ptr = Value::from(&Holder->Cells[At], Width);
  Dom.settle(Ptr);
  const Region Rgn = Dom.Regions.resolve(Ptr.pointer());
  const bool IsNull = Ptr.known() && !Ptr.Bits;
  if (!IsNull && (!Rgn.exact() || Rgn.Nullable || Ptr.Num || Rgn.Targets[0].Offset ||
                  Rgn.Targets[0].Low || Rgn.Targets[0].High != Target::Unbounded ||
                  !IsFresh(Rgn.Targets[0].Obj) || Mem[Rgn.Targets[0].Obj].Summary))
    return std::nullopt;
  const Target Block = IsNull ? Target{.Least = 0} : Rgn.Targets[0];
  const Linear Bytes = lengthAt(*Holder, At, Shape, Site) * Shape.Members.Scale;
  const Linear Room = Block.Length ? Dom.Numbers[Block.Length] : Linear(Block.Least);
  const auto Holds = [&](const Linear &E) { return Dom.Numbers.proves(E, Effort::Utmost); };
  if (!Holds(Room - Bytes) || !Holds(Bytes - Room) || (!IsNull && !Holds(Bytes - 1)))
    return std::nullopt;

  Cell Content = Cell::of(0);
  for (int64_t I = 0; !IsNull && I < Mem[Block.Obj].size(); I++) {
    const Cell C = viewed(loadByte(Mem[Block.Obj], I), Ptr);
    if (C.region() || Mem[Block.Obj].Cells[I].stickiness())
      return std::nullopt;
    Content = Dom.join(Content, smeared(C));
  }
  Path.Actions.Effects |= Effect::Heap;
  invalidate(Owners.proxyOf({Holder->Id, uint32_t(At)}), Memory::Freed, Mem.depth());
  Owners.fold(*Holder, At, Kind, Content, Ptr.taint());
  return IsNull ? std::nullopt : std::optional(Block.Obj);
}

} // namespace engine
