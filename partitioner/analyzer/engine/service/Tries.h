// How often, and how precisely, a service is analysed.
#pragma once

#include "service/Service.h"

namespace engine {

struct Verdict {
  std::unique_ptr<World> Analysis;
  std::vector<EntryFacts> Facts;
};

/// A service with findings is tried again with more precision, for a bounded time. Each try is
/// sound by itself, so the one with the fewest findings counts.
Verdict analyseService(const Request &Req);

} // namespace engine
