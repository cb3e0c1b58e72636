// Intervals and linear expressions over the mathematical integers.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>

namespace engine {

using Int = __int128;
using SymbolId = uint32_t; // zero for none

/// Symbols, factors and constants stay within these, so that no sum of terms overflows.
constexpr Int Infinite = Int(1) << 124, LargestValue = Int(1) << 67, LargestFactor = Int(1) << 52;

constexpr Int magnitude(Int X) { return X < 0 ? -X : X; }
constexpr Int power(unsigned Bits) { return Int(1) << Bits; }
constexpr Int floorDiv(Int X, Int By) { return By == 1 ? X : X / By - (X % By < 0); }
constexpr Int ceilDiv(Int X, Int By) { return -floorDiv(-X, By); }
constexpr bool finite(Int X) { return magnitude(X) < Infinite / 2; }

struct Interval {
  Int Low = -Infinite, High = Infinite;

  static Interval ofType(unsigned Width, bool Signed) {
    const Int Least = Signed ? -power(Width - 1) : 0;
    return {Least, Least + power(Width) - 1};
  }
  bool empty() const { return Low > High; }
  bool single() const { return Low == High; }
  bool has(Int X) const { return Low <= X && X <= High; }
  bool covers(Interval Other) const { return Low <= Other.Low && Other.High <= High; }
  Interval meet(Interval Other) const {
    return {std::max(Low, Other.Low), std::min(High, Other.High)};
  }
  Interval hull(Interval Other) const {
    if (empty() || Other.empty())
      return empty() ? Other : *this;
    return {std::min(Low, Other.Low), std::max(High, Other.High)};
  }
  auto operator<=>(const Interval &) const = default;
};

struct Term {
  SymbolId Symbol;
  int64_t Factor;
  bool operator==(const Term &) const = default;
};

/// A constant plus multiples of symbols, the youngest first. One that would be too long or too
/// large is lost, and stands for any integer.
struct Linear {
  Int Constant = 0;
  uint8_t Count = 0;
  bool Lost = false;
  std::array<Term, 9> Terms;

  Linear(Int Constant = 0) : Constant(Constant) {} // NOLINT(*-member-init): only `Count` are read
  static Linear of(SymbolId Symbol) {
    Linear E;
    E.Terms[E.Count++] = {Symbol, 1};
    return E;
  }
  static Linear lost() {
    Linear E;
    E.Lost = true;
    return E;
  }

  bool constant() const { return !Count && !Lost; }
  std::span<const Term> terms() const { return {Terms.data(), Count}; }
  int64_t factorOf(SymbolId Symbol) const {
    const auto Found = std::ranges::find(terms(), Symbol, &Term::Symbol);
    return Found == terms().end() ? 0 : Found->Factor;
  }
  /// Of the factors; zero if there are none.
  int64_t divisor() const {
    int64_t Common = 0;
    for (unsigned I = 0; I < Count && Common != 1; I++)
      Common = std::gcd(Common, Terms[I].Factor);
    return Lost ? 1 : Common;
  }
  /// The terms alone, each divided exactly.
  Linear termsOver(int64_t By) const {
    Linear E = *this;
    E.Constant = 0;
    for (unsigned I = 0; I < Count && By != 1; I++)
      E.Terms[I].Factor /= By;
    return E;
  }

  /// This plus `Scale` times `Other`.
  Linear plus(const Linear &Other, Int Scale) const {
    if (Lost || Other.Lost || magnitude(Scale) > (Other.Count ? LargestFactor : LargestValue) ||
        magnitude(Other.Constant) > (magnitude(Scale) > LargestFactor ? LargestFactor
                                     : magnitude(Scale) > 1           ? LargestValue
                                                                      : Infinite / 16))
      return lost();
    Linear Sum(Constant + Scale * Other.Constant);
    for (unsigned I = 0, J = 0; I < Count || J < Other.Count;) {
      const SymbolId Next =
          std::max(I < Count ? Terms[I].Symbol : 0, J < Other.Count ? Other.Terms[J].Symbol : 0);
      Int Factor = I < Count && Terms[I].Symbol == Next ? Terms[I++].Factor : 0;
      if (J < Other.Count && Other.Terms[J].Symbol == Next)
        Factor += Scale * Other.Terms[J++].Factor;
      if (magnitude(Factor) > LargestFactor || (Factor && Sum.Count == Terms.size()))
        return lost();
      if (Factor)
        Sum.Terms[Sum.Count++] = {Next, int64_t(Factor)};
    }
    return Sum;
  }

  /// With each symbol replaced by what `Map` makes of it.
  template <typename Mapper> Linear substituted(Mapper Map) const {
    Linear Result = Lost ? lost() : Linear(Constant);
    for (const Term &T : terms())
      Result = Result.plus(Map(T.Symbol), T.Factor);
    return Result;
  }

  friend Linear operator+(const Linear &A, const Linear &B) { return A.plus(B, 1); }
  friend Linear operator-(const Linear &A, const Linear &B) { return A.plus(B, -1); }
  friend Linear operator*(const Linear &A, Int Scale) { return Linear().plus(A, Scale); }
  bool operator==(const Linear &Other) const {
    return !Lost && !Other.Lost && Constant == Other.Constant &&
           std::ranges::equal(terms(), Other.terms());
  }
};

} // namespace engine
