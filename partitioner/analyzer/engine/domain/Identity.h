// Tells copies of one secret byte from different secret bytes, for the plain-copy rule.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <unordered_set>
#include <vector>

namespace engine {

// Zero for none. It survives moves and is lost in arithmetic.
using Identity = uint32_t;

class Identities {
public:
  static constexpr Identity First = 1;
  static constexpr Identity UnionBit = 1U << 31;

  static bool isUnion(Identity id) { return id & UnionBit; }

  Identity next() const { return counter; }
  Identity fresh(uint32_t count = 1) { return (counter += count) - count; }

  // The identity of a byte that is one or the other.
  Identity either(Identity a, Identity b) {
    if (a == b || !a || !b)
      return std::max(a, b);
    if (isUnion(a) && unions[a ^ UnionBit].second == b)
      return a;
    unions.emplace_back(a, b);
    return Identity(unions.size() - 1) | UnionBit;
  }

  // Adds `id` and all that it may be to `into`.
  void collect(Identity id, std::unordered_set<Identity> &into) const {
    for (std::vector<Identity> work{id}; !work.empty();) {
      Identity at = work.back();
      work.pop_back();
      if (at && into.insert(at).second && isUnion(at))
        work.insert(work.end(), {unions[at ^ UnionBit].first, unions[at ^ UnionBit].second});
    }
  }

  // Whether `id` may be one of `set`. `cleared` remembers the unions that are not.
  bool mayBeIn(Identity id, const std::unordered_set<Identity> &set,
               std::vector<bool> &cleared) const {
    if (set.empty())
      return false;
    cleared.resize(unions.size());
    std::vector<Identity> visited;
    for (std::vector<Identity> work{id}; !work.empty();) {
      Identity at = work.back();
      work.pop_back();
      if (set.contains(at)) {
        for (Identity undecided : visited)
          cleared[undecided ^ UnionBit] = false;
        return true;
      }
      if (isUnion(at) && !cleared[at ^ UnionBit]) {
        cleared[at ^ UnionBit] = true;
        visited.push_back(at);
        work.insert(work.end(), {unions[at ^ UnionBit].first, unions[at ^ UnionBit].second});
      }
    }
    return false;
  }

  // Both limits leave room for what is made until the budget is next checked, so that an identity
  // never reaches the bits with which a Payload marks a number.
  bool exhausted() const { return counter >= UnionBit / 2 || unions.size() > (1U << 27); }

  // Identities mean nothing from one call of an entry to the next.
  void forgetSecrets() {
    counter = First;
    unions.clear();
  }

private:
  Identity counter = First;

  std::deque<std::pair<Identity, Identity>> unions; // millions, so never copied in order to grow
};

} // namespace engine
