// Which random bytes the host is given, as it is a nonce. Those hide no key.
//
// That is known only after their use, so an entry runs again when it has handed out more.
#pragma once

#include "domain/Identity.h"
#include "rules/Trace.h"

#include <map>
#include <set>

namespace engine {

class DrawTable {
public:
  using Place = std::pair<ContextId, SiteId>;

  void beginEntry() {
    Draws.clear();
    Counts.clear();
  }
  /// Notes the identities that a draw has made. True if any byte from there is published.
  bool note(Place Where, Identity First, Identity End);
  /// For a byte that the host sees.
  void publish(const IdentityTable &Ids, const Source &Byte);
  /// Whether it may be a published byte whose identity is at least `Since`.
  bool isPublished(const IdentityTable &Ids, const Source &Byte, Identity Since) const;
  size_t published() const { return Published.size(); }

private:
  /// A place, and the index of a byte among all that one call of an entry draws there.
  using Drawn = std::pair<Place, Identity>;

  std::vector<Drawn> origins(const IdentityTable &Ids, const Source &Byte, Identity Since) const;

  std::map<Identity, std::pair<Identity, Drawn>> Draws; // the first, by the one after the last
  std::map<Place, Identity> Counts;
  std::set<Drawn> Published;
};

} // namespace engine
