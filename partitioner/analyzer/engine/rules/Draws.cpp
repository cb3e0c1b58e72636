#include "rules/Draws.h"

namespace engine {

bool DrawTable::note(Place Where, Identity First, Identity End) {
  Draws.try_emplace(End, First, Drawn{Where, Counts[Where]});
  Counts[Where] += End - First;
  const auto Next = Published.lower_bound({Where, 0});
  return Next != Published.end() && Next->first == Where;
}

std::vector<DrawTable::Drawn> DrawTable::origins(const IdentityTable &Ids, const Source &Byte,
                                                 Identity Since) const {
  std::unordered_set<Identity> Sources;
  if ((Byte.Label & Raw) && !Draws.empty())
    Ids.collect(Byte.Id, Sources);
  std::vector<Drawn> All;
  for (const Identity Id : Sources)
    if (const auto Draw = Draws.upper_bound(Id);
        Id >= Since && Draw != Draws.end() && Draw->second.first <= Id) {
      const auto &[First, Start] = Draw->second;
      All.emplace_back(Start.first, Start.second + Id - First);
    }
  return All;
}

void DrawTable::publish(const IdentityTable &Ids, const Source &Byte) {
  // A byte under a mask that may be unset is a ciphertext wherever that is set.
  if (!(Byte.Label & Unmasked))
    std::ranges::copy(origins(Ids, Byte, 0), std::inserter(Published, Published.end()));
}

bool DrawTable::isPublished(const IdentityTable &Ids, const Source &Byte, Identity Since) const {
  return std::ranges::any_of(origins(Ids, Byte, Since),
                             [&](const Drawn &Each) { return Published.contains(Each); });
}

} // namespace engine
