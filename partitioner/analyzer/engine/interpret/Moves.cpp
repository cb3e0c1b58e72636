#include "interpret/Moves.h"

namespace engine {

namespace {

const Cell *cellAt(const Delta &Diff, BytePlace Place) {
  const auto Found = std::ranges::lower_bound(Diff, Place, {}, &ByteChange::Place);
  return Found != Diff.end() && Found->Place == Place ? &Found->After : nullptr;
}

} // namespace

bool spreadIdentities(IdentityTable &Ids, const Delta &Head, const Delta &End, Delta &Wider) {
  std::unordered_multimap<Identity, BytePlace> Holders;
  for (const ByteChange &Change : Head)
    if (const Identity Id = Change.After.Held.identity())
      Holders.emplace(Id, Change.Place);

  std::map<BytePlace, BytePlace> Sources;
  for (const ByteChange &Change : End) {
    const Cell *Before = cellAt(Head, Change.Place);
    const Identity Own = Before ? Before->Held.identity() : 0;
    // A move under a branch leaves a union of the byte that was there and the one that came.
    for (const Identity Id : Ids.parts(Change.After.Held.identity()))
      if (const auto From = Holders.find(Id); Id != Own && From != Holders.end()) {
        Sources.emplace(Change.Place, From->second);
        break;
      }
  }

  std::set<BytePlace> Chained;
  for (const auto &[To, From] : Sources)
    if (const auto Earlier = Sources.find(From); Earlier != Sources.end())
      Chained.insert({To, From, Earlier->second});
  Identity All = 0;
  for (const ByteChange &Change : Wider)
    if (Chained.contains(Change.Place))
      All = Ids.either(All, Change.After.Held.identity());
  for (ByteChange &Change : Wider)
    if (Chained.contains(Change.Place) && Sources.contains(Change.Place) && !Change.After.region())
      Change.After.Held = Payload::ofIdentity(Ids.apart(All));
  return !Chained.empty();
}

} // namespace engine
