// An assignment of a record may store only its members, and so leave a secret between them.
#include "interpret/Library.h"

namespace engine {

/// The second argument has a one for each byte with padding.
bool Library::savePadding(Invocation &Call) {
  const std::vector<Cell> &Padding = Mem[Dom.Regions[Call[1].Rgn].Targets[0].Obj].Cells;
  const auto Size = std::ssize(Padding) - 1;
  const std::optional<Reaches> Places = Accessor.locate(Call[0], 0, Extent::of(Size), Call.Site);
  InPadding.clear();
  // A store to a place that varies keeps what was there anyway.
  if (!Places || !Places->exact() || Places->smeared())
    return Places.has_value();
  const Reach &Place = Places->All[0];
  for (int64_t At = Place.First; At < std::min(Place.First + Size, Place.End); At++)
    if (Padding[At - Place.First].Byte == '1')
      if (const Cell &Old = Mem.read(*Place.Obj, At, false);
          (Old.Label & (AnySecret | AnyAddress)) || Old.region())
        InPadding.emplace_back(BytePlace{Place.Obj->Id, uint32_t(At)}, Old.torn());
  return true;
}

bool Library::restorePadding(Invocation &Call) {
  for (const auto &[Place, Old] : InPadding) {
    Object &Obj = Mem[Place.Obj];
    Accessor.storeByte(Obj, Place.Offset, Dom.join(Obj.Cells[Place.Offset], Old), Call.Site);
  }
  return true;
}

} // namespace engine
