// Tells copies of one secret byte from different secret bytes, for the plain-copy rule.
#pragma once

#include "domain/Label.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace engine {

/// Zero for none. It survives moves, and what Marks.cpp counts as moves.
using Identity = uint32_t;

/// A secret byte that goes into a computation.
struct Source {
  LabelSet Label;
  Identity Id;
};

class IdentityTable {
public:
  /// That of a byte which nothing has written. It may well be zero, so it hides no other.
  static constexpr Identity Unset = 1;
  static constexpr Identity First = 2;
  static constexpr Identity UnionBit = 1U << 31, PairBit = 1U << 30;

  /// A byte that is the sum or the difference of two others, either of which gives back the other.
  struct Pair {
    std::array<Identity, 2> Ids;
    std::array<LabelSet, 2> Labels;
    enum class Kind : uint8_t { Xor, Sum, Difference } Of;
  };

  static bool isUnion(Identity Id) { return Id & UnionBit; }

  Identity next() const { return Counter; }
  Identity fresh(uint32_t Count = 1) { return (Counter += Count) - Count; }

  /// The identity of a byte that is one or the other.
  Identity either(Identity A, Identity B) {
    if (A == B || !A || !B)
      return std::max(A, B);
    if (isUnion(A) && Unions[A ^ UnionBit].second == B)
      return A;
    // Neighbouring bytes often meet the same two.
    if (!Unions.empty() && Unions.back() == std::pair{A, B})
      return Identity(Unions.size() - 1) | UnionBit;
    return unite(A, B);
  }
  /// The identity itself, and the two that it unites.
  std::array<Identity, 3> parts(Identity Id) const {
    const auto [One, Other] = isUnion(Id) ? Unions[Id ^ UnionBit] : std::pair{Id, Id};
    return {Id, One, Other};
  }
  /// Whether two may be one byte. Past a limit on the search, they may.
  bool mayBeSame(Identity A, Identity B) const {
    constexpr size_t MostVisited = 2048;
    if (A < First || B < First || A == B || !isUnion(A | B))
      return A == B && A >= First;
    std::array<std::unordered_set<Identity>, 2> Sets;
    return !collect(A, Sets[0], MostVisited, false) || !collect(B, Sets[1], MostVisited, false) ||
           std::ranges::any_of(Sets[0], [&](Identity Id) { return Sets[1].contains(Id); });
  }
  /// Whether a single byte is among the first few that a union may be.
  bool isAmong(Identity Single, Identity Union) const {
    constexpr size_t MostVisited = 64;
    std::vector<Identity> Work{Union};
    for (size_t I = 0; I < std::min(Work.size(), MostVisited) && !isUnion(Single); I++) {
      if (Work[I] == Single)
        return true;
      if (isUnion(Work[I]))
        Work.insert(Work.end(),
                    {Unions[Work[I] ^ UnionBit].first, Unions[Work[I] ^ UnionBit].second});
    }
    return false;
  }

  /// The identity of a byte that is this one or, by a public mask, zero.
  Identity masked(Identity Id) { return unite(unmasked(Id), Mask); }
  bool isMasked(Identity Id) const {
    return Id == Unset || (isUnion(Id) && Unions[Id ^ UnionBit].second == Mask);
  }
  Identity unmasked(Identity Id) const {
    return Id == Unset ? 0 : isMasked(Id) || isSparse(Id, 0) ? Unions[Id ^ UnionBit].first : Id;
  }
  /// The identity of a byte of an array in which some may be this one, and others public.
  Identity sparse(Identity Id) { return isUnion(Id) && isSparse(Id, 0) ? Id : unite(Id, Id); }
  bool isSparse(Identity Id, unsigned Depth = 3) const {
    if (!isUnion(Id))
      return false;
    const auto [One, Other] = Unions[Id ^ UnionBit];
    return (One == Other && One > Mask) ||
           (Depth && (isSparse(One, Depth - 1) || isSparse(Other, Depth - 1)));
  }
  /// The identity of one of several bytes that each may be this one, but need not be equal.
  Identity apart(Identity Id) { return unite(Id, 0); }

  /// The identity of a new byte in which this one may still show.
  Identity mixture(Identity Id) { return unite(0, Id); }

  /// The identity of a new byte that tells something of this one, and is no copy of it.
  Identity verdictOn(Source Byte) { return Subjects.emplace(fresh(), Byte).first->first; }
  /// The byte on which this is a verdict, with its marks, or else itself without any.
  Source subjectOf(Identity Id) const {
    const auto Found = Subjects.find(unmasked(Id));
    return Found == Subjects.end() ? Source{0, Id} : Found->second;
  }

  Identity pair(const Pair &Parts) {
    Pairs.push_back(Parts);
    return nextPair() - 1;
  }
  Identity nextPair() const { return Identity(Pairs.size()) | PairBit; }
  const Pair *pairOf(Identity Id) const {
    return !isUnion(Id) && (Id & PairBit) ? &Pairs[Id ^ PairBit] : nullptr;
  }

  /// Adds `Id` and all that it may be to `Into`. False if it stopped because that had grown too
  /// large.
  bool collect(Identity Id, std::unordered_set<Identity> &Into, size_t Most = SIZE_MAX,
               bool InMixtures = true) const {
    for (std::vector<Identity> Work{Id}; !Work.empty() && Into.size() < Most;) {
      Identity At = Work.back();
      Work.pop_back();
      if (At > Mask && Into.insert(At).second && isUnion(At) &&
          (InMixtures || Unions[At ^ UnionBit].first))
        Work.insert(Work.end(), {Unions[At ^ UnionBit].first, Unions[At ^ UnionBit].second});
    }
    return Into.size() < Most;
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

  /// The limits leave room for what is made until the budget is next checked.
  bool exhausted() const {
    return Counter >= PairBit / 2 || Unions.size() + Pairs.size() > (1U << 27);
  }

  /// Identities mean nothing from one call of an entry to the next.
  void forgetSecrets() {
    Counter = First;
    Unions.clear();
    Pairs.clear();
    Subjects.clear();
  }

private:
  static constexpr Identity Mask = Unset;

  Identity unite(Identity A, Identity B) {
    Unions.emplace_back(A, B);
    return Identity(Unions.size() - 1) | UnionBit;
  }

  std::deque<Pair> Pairs;
  std::unordered_map<Identity, Source> Subjects;
  Identity Counter = First;

  std::deque<std::pair<Identity, Identity>> Unions; // millions, so never copied in order to grow
};

} // namespace engine
