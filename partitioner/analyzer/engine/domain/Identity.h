// Tells copies of one secret byte from different secret bytes, for the plain-copy rule.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <unordered_set>
#include <vector>

namespace engine {

/// Zero for none. It survives moves and is lost in arithmetic.
using Identity = uint32_t;

class IdentityTable {
public:
  static constexpr Identity First = 1;
  static constexpr Identity UnionBit = 1U << 31;

  static bool isUnion(Identity Id) { return Id & UnionBit; }

  Identity next() const { return Counter; }
  Identity fresh(uint32_t Count = 1) { return (Counter += Count) - Count; }

  /// The identity of a byte that is one or the other.
  Identity either(Identity A, Identity B) {
    if (A == B || !A || !B)
      return std::max(A, B);
    if (isUnion(A) && Unions[A ^ UnionBit].second == B)
      return A;
    Unions.emplace_back(A, B);
    return Identity(Unions.size() - 1) | UnionBit;
  }

  /// Adds `Id` and all that it may be to `Into`.
  void collect(Identity Id, std::unordered_set<Identity> &Into) const {
    for (std::vector<Identity> Work{Id}; !Work.empty();) {
      Identity At = Work.back();
      Work.pop_back();
      if (At && Into.insert(At).second && isUnion(At))
        Work.insert(Work.end(), {Unions[At ^ UnionBit].first, Unions[At ^ UnionBit].second});
    }
  }

  /// Whether `Id` may be one of `Set`. `Cleared` remembers the unions that are not.
  bool mayBeIn(Identity Id, const std::unordered_set<Identity> &Set,
               std::vector<bool> &Cleared) const {
    if (Set.empty())
      return false;
    Cleared.resize(Unions.size());
    std::vector<Identity> Visited;
    for (std::vector<Identity> Work{Id}; !Work.empty();) {
      Identity At = Work.back();
      Work.pop_back();
      if (Set.contains(At)) {
        for (Identity Undecided : Visited)
          Cleared[Undecided ^ UnionBit] = false;
        return true;
      }
      if (isUnion(At) && !Cleared[At ^ UnionBit]) {
        Cleared[At ^ UnionBit] = true;
        Visited.push_back(At);
        Work.insert(Work.end(), {Unions[At ^ UnionBit].first, Unions[At ^ UnionBit].second});
      }
    }
    return false;
  }

  /// Both limits leave room for what is made until the budget is next checked, so that an identity
  /// never reaches the bits with which a Payload marks a number.
  bool exhausted() const { return Counter >= UnionBit / 2 || Unions.size() > (1U << 27); }

  /// Identities mean nothing from one call of an entry to the next.
  void forgetSecrets() {
    Counter = First;
    Unions.clear();
  }

private:
  Identity Counter = First;

  std::deque<std::pair<Identity, Identity>> Unions; // millions, so never copied in order to grow
};

} // namespace engine
