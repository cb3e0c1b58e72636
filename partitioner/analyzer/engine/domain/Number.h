// What is known of an integer whose bytes are not known.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <vector>

namespace engine {

/// Zero for none.
using NumberId = uint32_t;

struct Number {
  /// Of the integer as unsigned. Only a length that SPLIT_LEN names starts with one.
  uint64_t Maximum = 0;

  auto operator<=>(const Number &) const = default;
};

/// Numbers are interned, so that each byte of an integer can hold the whole of one. A byte does not
/// record which integer or which position it came from, so bytes that are put together from two
/// integers with equal numbers pass for one of them.
class NumberTable {
public:
  const Number &operator[](NumberId Id) const { return Numbers[Id]; }

  NumberId intern(const Number &Num) {
    const auto [Entry, Added] = Ids.try_emplace(Num, NumberId(Numbers.size()));
    if (Added)
      Numbers.push_back(Num);
    return Entry->second;
  }

private:
  std::vector<Number> Numbers{1};
  std::map<Number, NumberId> Ids;
};

} // namespace engine
