// What is known of an integer whose bytes are not known. It holds modulo the integer's width.
#pragma once

#include "domain/Linear.h"

#include <map>
#include <vector>

namespace engine {

/// Zero for none. It is one of three things:
///
/// - An expression in the Solver, which is one value for the rest of the call.
/// - A range, which says nothing of which value it is. It is for one width, and counts only if all
///   the bytes of that width are in order. So a copy that may stop half-way must drop it.
/// - In a cell, a guard in the Domain: the cell's label depends on a condition.
using NumberId = uint32_t;

constexpr NumberId RangeBit = 1U << 28, GuardBit = 1U << 27;

constexpr bool isRange(NumberId Id) { return Id & RangeBit; }
constexpr bool isGuard(NumberId Id) { return (Id & (RangeBit | GuardBit)) == GuardBit; }
constexpr bool isExpression(NumberId Id) { return Id && Id < GuardBit; }
/// It means nothing in another call of an entry, or in a remembered call.
constexpr bool isSymbolic(NumberId Id) { return Id && !isRange(Id); }
constexpr unsigned sizeOfRange(NumberId Id) { return (Id & 7U) + 1; }

/// The values from `Bounds.Low` on that are a multiple of `Step` apart.
struct Progression {
  Interval Bounds;
  int64_t Step = 1; // zero for one value

  Progression hull(const Progression &Other) const {
    const Int Apart = magnitude(Bounds.Low - Other.Bounds.Low);
    return {Bounds.hull(Other.Bounds),
            Apart > LargestFactor ? 1 : std::gcd(std::gcd(Step, Other.Step), int64_t(Apart))};
  }
  auto operator<=>(const Progression &) const = default;
};

class RangeTable {
public:
  const Progression &operator[](NumberId Id) const { return Ranges[(Id ^ RangeBit) >> 3U]; }

  /// Zero if it says nothing of an integer of `Size` bytes.
  NumberId intern(const Progression &Range, unsigned Size) {
    if (Range.Bounds.empty() || Range.Bounds.High - Range.Bounds.Low >= power(8 * Size) - 1)
      return 0;
    if (Ranges.empty() || Ranges[Last] != Range) {
      const auto [Entry, Added] = Ids.try_emplace(Range, NumberId(Ranges.size()));
      if (Added)
        Ranges.push_back(Range);
      Last = Entry->second;
    }
    return Last < GuardBit / 8 ? RangeBit | Last << 3U | (Size - 1) : 0;
  }

private:
  std::vector<Progression> Ranges;
  std::map<Progression, NumberId> Ids;
  NumberId Last = 0;
};

} // namespace engine
