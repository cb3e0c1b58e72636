// The fixed point over entries.
#pragma once

#include "service/Entry.h"

namespace engine {

/// Runs every entry until what is known of handles and globals holds for calls in any order.
std::vector<EntryFacts> findFixedPoint(World &W, bool ByLength);

} // namespace engine
