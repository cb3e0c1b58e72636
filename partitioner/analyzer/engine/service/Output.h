// Prints the engine's answers as JSON.
#pragma once

#include "service/Entry.h"

namespace engine {

/// As partitioner/model/analysis.py describes it.
void writeAnalysis(World &W, const std::vector<EntryFacts> &Facts);

} // namespace engine
