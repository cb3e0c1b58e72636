// Prints the engine's answers as JSON.
#pragma once

#include "service/Entry.h"

namespace engine {

/// As partitioner/model/analysis.py describes it.
void writeAnalysis(World &W, const std::vector<EntryFacts> &Facts);

/// Each site that accesses memory, with the status of its obligation and the cause.
void writeObligations(World &W);

} // namespace engine
