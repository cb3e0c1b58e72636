// What is known of an integer whose bytes are not known.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <vector>

namespace engine {

// Zero for none.
using NumberId = uint32_t;

struct Number {
  // Of the integer as unsigned. Only a length that SPLIT_LEN names starts with one.
  uint64_t maximum = 0;

  auto operator<=>(const Number &) const = default;
};

// Numbers are interned, so that each byte of an integer can hold the whole of one.
class Numbers {
public:
  const Number &operator[](NumberId id) const { return numbers[id]; }

  NumberId intern(const Number &number) {
    const auto [entry, added] = ids.try_emplace(number, NumberId(numbers.size()));
    if (added)
      numbers.push_back(number);
    return entry->second;
  }

private:
  std::vector<Number> numbers{1};
  std::map<Number, NumberId> ids;
};

} // namespace engine
