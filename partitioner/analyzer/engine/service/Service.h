// The fixed point over entries.
#pragma once

#include "service/Entry.h"

namespace engine {

/// Each includes those before it.
enum class Precision : uint8_t {
  Usual,
  Exacting, // Z3 helps with loops, and kept state has relations
  Thorough, // short loops are unrolled, small integers have tables, and labels may have guards
  ByLength, // each value of a small length is analysed apart
};

/// How one try treats each entry.
struct Approach {
  Precision Level = Precision::Usual;
  bool Guarding = false;
  /// The entries that get no guards even so.
  std::set<std::string> Unguarded = {};
  /// The entries that get the level, or none for all. The others are analysed as usual.
  std::set<std::string> Focus = {};
};

/// Runs every entry until what is known of handles and globals holds for calls in any order.
std::vector<EntryFacts> findFixedPoint(World &W, const Approach &How);

} // namespace engine
