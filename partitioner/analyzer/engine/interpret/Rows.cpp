// Which raw byte a load gives, and which others are set together with it.
//
// The bytes of one row that may be unset are one group of domain/Groups.h. A row is an innermost
// array, so each key of a table is one, and so is the key that an index picks from it.
#include "interpret/Accessor.h"

namespace engine {

namespace {

/// Whatever the type says, a step beyond the widest integer is from one row to another.
constexpr int64_t WidestElement = 8;

bool isLasting(const Object &Obj) {
  return Obj.Var->Kind != Variable::Storage::Local && Obj.Var->Kind != Variable::Storage::Temporary;
}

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

/// Puts the bytes of these rows that are in no group yet into one for each row.
void MemoryAccessor::group(const Value &Ptr, Object &Obj, int64_t Begin, int64_t End) {
  const auto Lacks = [&](const Cell &C) {
    return mayBeUnset(C.Label) && C.Held.identity() >= IdentityTable::First &&
           !Dom.Groups.has(C.Held.identity());
  };
  for (int64_t At = Begin; At < End; At++) {
    if (!Lacks(Obj.Cells[At]))
      continue;
    const Interval Row = rowAt(Ptr, Obj, At);
    const GroupTable::Group Own = Dom.Groups.fresh(isLasting(Obj));
    Budget.spend(uint64_t(Row.High - Row.Low) / 8);
    for (auto I = int64_t(Row.Low); I <= Row.High; I++)
      if (Lacks(Obj.Cells[I]))
        Dom.Groups.assign(Obj.Cells[I].Held.identity(), Own);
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
    return Dom.Groups.fresh(false);
  return Dom.Groups.named({Obj.Id, Obj.Birth, Size ? Row.Low % Size : Row.Low, Rgn.Which,
                           Rgn.Element, Dom.Numbers.formOf(Which), Which.Constant},
                          isLasting(Obj));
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
    if (!Id && mayBeUnset(C.Label)) {
      if (const std::optional<GroupTable::Group> Group = pickedGroup(Ptr, Places, I))
        Dom.Groups.assign(Id = Dom.Identities.apart(Own), *Group);
      else
        group(Ptr, Obj, Place.First + I, Place.Last + I + 1);
    }
    Id = Id ? Id : Own;
    C.Held = Payload::ofIdentity(Id);
  }
}

} // namespace engine
