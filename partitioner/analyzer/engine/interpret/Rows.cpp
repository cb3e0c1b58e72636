// Which raw byte a load gives, and which others are set together with it.
//
// domain/Groups.h says what a group is. A row is an innermost array, so each key of a table is one,
// and so is the key that an index picks from it.
#include "interpret/Accessor.h"

namespace engine {

namespace {

/// Whatever the type says, a step beyond the widest integer is from one row to another.
constexpr int64_t WidestElement = 8;

GroupTable::Group traitsOf(const Object &Obj) {
  const Variable::Storage Kind = Obj.Var->Kind;
  return Kind == Variable::Storage::Local || Kind == Variable::Storage::Temporary
             ? 0
             : GroupTable::Lasting;
}

/// A mixture has the groups of what it was made of.
bool needsGroup(const Cell &C) { return mayBeUnset(C.Label) && !(C.Label & Unmasked); }

/// Whether two loads through such a pointer are known to be at the same one of its targets.
bool tellsItsPlace(const Region &Rgn, const Reaches &Places) {
  return Places.All.size() == 1 || Rgn.Which || Rgn.Element;
}

} // namespace

Interval MemoryAccessor::rowAt(const Value &Ptr, const Object &Obj, int64_t Offset) const {
  Interval Row{0, Obj.size() - 1};
  if (const std::optional<Interval> Typed = Obj.Var->RowAt ? Obj.Var->RowAt(Offset) : std::nullopt)
    Row = Row.meet(*Typed);
  for (const Target &Tgt : Dom.Regions[Ptr.Rgn].Targets)
    if (Tgt.Obj == Obj.Id && Tgt.Low <= Offset && Offset < Tgt.High)
      return Row.meet({Tgt.Low, Tgt.High - 1});
  return Row;
}

/// Puts the bytes of these rows that are in no group yet into loose ones.
void MemoryAccessor::group(const Value &Ptr, Object &Obj, int64_t Begin, int64_t End) {
  const auto Lacks = [&](const Cell &C) {
    return needsGroup(C) && C.Held.identity() >= IdentityTable::First &&
           !Dom.Groups.has(C.Held.identity());
  };
  for (int64_t At = Begin; At < End; At++) {
    if (!Lacks(Obj.Cells[At]))
      continue;
    const Interval Row = rowAt(Ptr, Obj, At);
    const GroupTable::Group Own = Dom.Groups.fresh(traitsOf(Obj) | GroupTable::Loose);
    Budget.spend(uint64_t(Row.High - Row.Low) / 8);
    for (auto I = int64_t(Row.Low); I <= Row.High; I++)
      if (Lacks(Obj.Cells[I]))
        Dom.Groups.assign(Obj.Cells[I].Held.identity(), Dom.Groups.within(Own));
  }
}

/// The group of byte `Index` of a load from places that vary, unless they are all in one row.
std::optional<GroupTable::Group> MemoryAccessor::pickedGroup(const Value &Ptr,
                                                             const Reaches &Places, int64_t Index) {
  const Reach &Place = Places.All.back();
  const Object &Obj = *Place.Obj;
  const Region &Rgn = Dom.Regions[Ptr.Rgn];
  const Interval Row = rowAt(Ptr, Obj, Place.First + Index);
  Int Size = 0;
  if (Place.Last + Index > Row.High)
    Size = Row.High - Row.Low + 1;
  else
    for (const Term &T : Places.Offset.terms())
      Size = std::max<Int>(Size, T.Factor > WidestElement ? T.Factor : 0);
  const Linear Which =
      Size ? Dom.Numbers.quotient(Places.Offset + Index - Row.Low % Size, Size) : Linear();
  if (Places.All.size() == 1 && Which.constant())
    return std::nullopt;
  if (Which.Lost || !tellsItsPlace(Rgn, Places))
    return Dom.Groups.fresh(0);
  std::vector<Int> Name{Obj.Id,        Obj.Birth,   Size ? Row.Low % Size : Row.Low,
                        Rgn.Which,     Rgn.Element, Dom.Numbers.formOf(Which),
                        Which.Constant};
  // Two such bytes are set together if they are in every row that the index may pick.
  const size_t Length = Name.size();
  for (const Reach &Each : Places.All)
    for (Int At = Each.First + Index, Last = -1; At <= Each.Last + Index; At += Each.Step) {
      const GroupTable::Group Own = Dom.Groups.standing(Each.Obj->Cells[size_t(At)].source());
      const Int Picked = Size ? (At + Size - Row.Low % Size) / Size : 0;
      if (std::exchange(Last, Picked) != Picked)
        Name.push_back(Own);
      if (Own == GroupTable::Loose || Own != Name.back()) {
        Name.resize(Length);
        for (const Reach &Any : Places.All)
          Name.push_back(Any.Obj->Version);
        return Dom.Groups.within(
            Dom.Groups.named(std::move(Name), traitsOf(Obj) | GroupTable::Loose));
      }
    }
  return Dom.Groups.named(std::move(Name), traitsOf(Obj));
}

/// For a load from places in one row. Nothing if the bytes there have one group, or no row.
std::optional<GroupTable::Group> MemoryAccessor::groupInRow(const Value &Ptr, const Reach &Place,
                                                            int64_t Index, const Cell &Loaded) {
  group(Ptr, *Place.Obj, Place.First + Index, Place.Last + Index + 1);
  if (Dom.Groups.has(Loaded.Held.identity()))
    return std::nullopt;
  for (int64_t At = Place.First + Index; At <= Place.Last + Index; At += Place.Step)
    if (const GroupTable::Group Row = Dom.Groups.rowOf(Place.Obj->Cells[At].Held.identity()))
      return Dom.Groups.within(Row);
  return std::nullopt;
}

/// Names the runs on which a store of `Size` bytes goes to one of its places. If those lie close
/// together, it has no name: each byte is then set on runs of its own.
std::vector<Int> MemoryAccessor::causeOf(const Value &Ptr, const Reaches &Places,
                                         const Reach &Place, int64_t At, int64_t Size) {
  const Linear &Offset = Places.Offset;
  if (Place.Indexed && Place.Step <= WidestElement)
    return {};
  if (Offset.Lost || !tellsItsPlace(Dom.Regions[Ptr.Rgn], Places))
    return Size > WidestElement ? std::vector<Int>{Dom.Groups.fresh(0)} : std::vector<Int>();
  return {Ptr.Rgn, Place.Obj->Id, Dom.Numbers.formOf(Offset), At - Offset.Constant};
}

/// Groups a byte that a store may or may not have replaced.
void MemoryAccessor::regroup(Cell &Joined, const Cell &New, const Cell &Old,
                             std::vector<Int> Cause) {
  GroupTable::Group Given = Dom.Groups.standing(New.source());
  if ((Old.State & Cell::Sticky) && !(New.Label & Secret))
    Given = !New.known() ? GroupTable::Set : New.Byte ? GroupTable::Loose : GroupTable::Unset;
  Dom.regroup(Joined, std::move(Cause), Given, Dom.Groups.standing(Old.source()));
}

/// For a load from places that vary. The same index gives the same byte.
void MemoryAccessor::identify(const Value &Ptr, const Reaches &Places, std::span<Cell> Into) {
  const Reach &Place = Places.All.back();
  Object &Obj = *Place.Obj;
  const Linear &Offset = Places.Offset;
  const bool Repeats = tellsItsPlace(Dom.Regions[Ptr.Rgn], Places) && !Offset.Lost && !Obj.Summary;
  uint64_t Version = 0;
  for (const Reach &Each : Places.All)
    Version += Each.Obj->Version;
  for (int64_t I = 0; I < std::ssize(Into); I++) {
    Cell &C = Into[I];
    const Identity Own = C.Held.identity();
    if (!(C.Label & Followed) || Own < IdentityTable::First)
      continue;
    Identity Single = 0;
    Identity &Id = Repeats ? Picked[{Obj.Id, Obj.Birth, Version, Ptr.Rgn, Place.First, Place.Last,
                                     Dom.Numbers.formOf(Offset), Offset.Constant + I, C.Label}]
                           : Single;
    if (!Id && needsGroup(C)) {
      std::optional<GroupTable::Group> Group = pickedGroup(Ptr, Places, I);
      if (!Group)
        Group = groupInRow(Ptr, Place, I, C);
      if (Group)
        Dom.Groups.assign(Id = Dom.Identities.apart(Own), *Group);
    }
    Id = Id ? Id : Own;
    C.Held = Payload::ofIdentity(Id);
  }
}

} // namespace engine
