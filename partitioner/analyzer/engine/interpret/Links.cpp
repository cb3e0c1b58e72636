// Checks the pointers in the structs that an external gets, with the lengths beside them.
#include "interpret/Library.h"

#include "llvm/ADT/ScopeExit.h"

namespace engine {

static bool hasLinks(const Object &Obj) {
  return Obj.Var && std::ranges::any_of(Obj.Var->Typed, [](const TypedRange &Range) {
           return !Range.Layout->Links.empty();
         });
}

bool Library::leadsToLinks(const Value &Ptr) const {
  return Ptr.Rgn && std::ranges::any_of(Dom.Regions[Ptr.Rgn].Targets, [&](const Target &Tgt) {
           return !Tgt.ended() && hasLinks(Mem[Tgt.Obj]);
         });
}

Value Library::startOf(const Object &Obj) {
  return Dom.pointerTo(Dom.Regions.to(Obj.Id, Obj.size()), {});
}

Library::Member Library::membersAt(const Value &Base, int64_t At, SiteId Site) {
  return [=, this](int64_t Offset, int64_t Size) {
    std::array<Cell, 8> Cells;
    return Accessor.load(Base, At + Offset, Size, Cells.data(), Site, false, Dom.Symbolic)
               ? Value::from(Cells.data(), Size)
               : Value();
  };
}

void Library::checkOrigin(const Value &Ptr, SiteId Site) {
  if (Dom.Symbolic && !Ptr.Rgn && !Ptr.ForeignBytes && !(Ptr.Label & Opaque) &&
      (Ptr.Label & (Chosen | Forged | Secret)))
    Checker.refuse(Site,
                   "an external gets a pointer that comes from an integer, from the host or from "
                   "unwritten memory",
                   "set it to null, or to an object");
}

/// Gives the influence of the lengths. A null pointer stands for no buffer.
Taint Library::checkLink(const Link &Each, const Member &Load, SiteId Site) {
  Value Ptr = Load(int64_t(Each.Pointer), bytesIn(Dom.PointerWidth));
  if (!Each.InUnion)
    checkOrigin(Ptr, Site);
  const Solver::Aside Back(Dom.Numbers);
  Region Places = Dom.Regions.resolve(Ptr.pointer());
  if (!Ptr.Rgn || (!Each.Length && Each.Links.empty() && !leadsToLinks(Ptr)) ||
      (Places.Which && !Dom.Numbers.assume(Dom.Numbers[Places.Which], {1, Infinite})))
    return {};
  Places.Nullable &= Places.NullMoved;
  Dom.setRegion(Ptr, std::move(Places));
  Extent Bytes = Each.Stride > 1 && !Each.InUnion ? Extent::of(Each.Stride) : Extent{};
  if (Each.Length) {
    const unsigned Size = Each.Length->End - Each.Length->Begin;
    Bytes = Accessor.extentOf(Load(Each.Length->Begin, Size), 8 * Size, Each.Scale, Site);
  } else if (Each.InUnion && !Each.Links.empty()) {
    return {};
  }
  Taint All = Bytes.Influence;
  if (const std::optional<Reaches> Behind = Accessor.locate(Ptr, 0, Bytes, Site))
    All.add(checkLinks(Ptr, *Behind, Bytes, Each.Stride, Each.Links, Site));
  return All;
}

/// Each struct that may be in the range is checked by itself, on the runs that reach it.
Taint Library::checkLinks(const Value &Ptr, const Reaches &Places, const Extent &Length,
                          int64_t Stride, const std::vector<Link> &Links, SiteId Site) {
  Taint All;
  for (const Reach &Place : Places.All) {
    const bool IsOwn = Places.exact() || Place.Obj->Summary || Place.Smeared;
    if (Links.empty()) {
      All.add(checkDeclaredLinks(Ptr, Place, IsOwn, Length, Site));
      continue;
    }
    const Value Base = IsOwn ? Ptr : startOf(*Place.Obj);
    const int64_t First = IsOwn ? 0 : Place.First, End = Place.End - (IsOwn ? Place.Last : 0);
    const int64_t Step = IsOwn || !Place.Indexed || Length.Most > Stride ? Stride : Place.Step;
    for (int64_t At = First; At + Stride <= End; At += Step) {
      const Solver::Aside Back(Dom.Numbers);
      if (!Dom.supposeTag(Dom.Regions[Ptr.Rgn], Place.Tag) ||
          (IsOwn && !Dom.Numbers.assume(Length.Count, {At + Stride, Infinite})))
        break;
      for (const Link &Each : Links)
        All.add(checkLink(Each, membersAt(Base, At, Site), Site));
    }
  }
  return All;
}

/// Where a prototype shows no pointers, as behind `void *`, the types that the source gave the
/// object do. With `IsOwn` its bytes are reached through `Ptr`, and else from the object's start.
Taint Library::checkDeclaredLinks(const Value &Ptr, const Reach &Place, bool IsOwn,
                                  const Extent &Length, SiteId Site) {
  const std::tuple Here{Place.Obj->Id, Place.First, Place.End};
  if (!hasLinks(*Place.Obj) || !Following.insert(Here).second)
    return {};
  const auto Leave = llvm::make_scope_exit([&] { Following.erase(Here); });
  const Value Base = IsOwn ? Ptr : startOf(*Place.Obj);
  const int64_t Origin = IsOwn ? Place.First : 0;
  const int64_t End = Place.End - (IsOwn ? Place.Last - Place.First : 0);
  Taint All;
  for (const TypedRange &Range : Place.Obj->Var->Typed) {
    const int64_t Stride = Range.Layout->Stride;
    const int64_t From = std::max(Range.Begin, Place.First - (Place.First - Range.Begin) % Stride);
    for (int64_t At = From; At < std::min(Range.End, End); At += Stride)
      for (const Link &Each : Range.Layout->Links) {
        const ByteRange Used = Each.bytes(bytesIn(Dom.PointerWidth));
        const Solver::Aside Back(Dom.Numbers);
        if (At + Used.Begin >= Place.First && At + Used.End <= End &&
            Dom.supposeTag(Dom.Regions[Ptr.Rgn], Place.Tag) &&
            (!IsOwn || Dom.Numbers.assume(Length.Count, {At + Used.End - Origin, Infinite})))
          All.add(checkLink(Each, membersAt(Base, At - Origin, Site), Site));
      }
  }
  return All;
}

/// A pointer that no contract names may be followed to the end of its array.
Taint Library::checkLinksBehind(const Value &Ptr, SiteId Site) {
  if (!leadsToLinks(Ptr))
    return {};
  return checkLink(Link{}, [&](int64_t, int64_t) { return Ptr; }, Site);
}

Taint Library::checkLinksByValue(const ContractSpec &Contract, const Invocation &Call) {
  Taint All;
  for (const AccessSpec &Acc : Contract.ByValue) {
    if (Acc.Layout.Links.empty())
      continue;
    const Value &First = Call[Acc.Parameter];
    if (Call.Shape->IsPointer[Acc.Parameter + Call.hidden()]) {
      const Extent Whole = Extent::of(Acc.Layout.Stride);
      if (const auto Copy = Accessor.locate(First, 0, Whole, Call.Site))
        All.add(checkLinks(First, *Copy, Whole, Acc.Layout.Stride, Acc.Layout.Links, Call.Site));
      continue;
    }
    std::vector<Cell> Cells;
    const SlotList &Slots = Call.Shape->Arguments[Acc.Parameter + Call.hidden()];
    for (size_t I = 0; I < Slots.size(); I++)
      for (unsigned Byte = 0; Byte < bytesIn(Slots[I].Width); Byte++)
        Cells.push_back((&First)[I].cell(Byte));
    Cells.resize(Acc.Layout.Stride);
    const auto Load = [&](int64_t At, int64_t Size) { return Value::from(&Cells[At], Size); };
    for (const Link &Each : Acc.Layout.Links)
      All.add(checkLink(Each, Load, Call.Site));
  }
  return All;
}

} // namespace engine
