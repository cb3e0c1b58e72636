// The fixed point over entries.
#pragma once

#include "service/Entry.h"

namespace engine {

struct Verdict {
  std::unique_ptr<World> Analysis;
  std::vector<EntryFacts> Facts;
};

/// Runs every entry until what is known of handles and globals holds for calls in any order. If
/// that has findings, it tries again with more precision, for a bounded time. Each try is sound by
/// itself, so the one with the fewest findings counts.
Verdict analyseService(const Request &Req);

} // namespace engine
