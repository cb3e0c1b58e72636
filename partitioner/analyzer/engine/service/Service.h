// The fixed point over entries.
#pragma once

#include "service/Entry.h"

namespace engine {

/// Runs every entry until the labels of handles and globals hold for calls in any order.
std::vector<EntryFacts> analyseService(World &W);

} // namespace engine
