// Symbols, what the running path knows of them, and proofs of linear bounds.
//
// A symbol is one integer that never changes, so a fact stays true whatever is stored later. Where
// paths meet, the facts that they share go on, and a value that differs becomes a new symbol that
// remembers both sides. A proof may split on those sides, and a later test may rule one out.
//
// Every answer is sound, and any may be "not known": each search has a fixed allowance.
#pragma once

#include "domain/Number.h"
#include "domain/Operation.h"

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>

namespace engine {

using FormId = uint32_t; // the terms of an expression; a symbol's own id if that is all they are
using JoinId = uint32_t; // zero for none

/// A form lies in a range, and perhaps is not one value.
struct Fact {
  FormId Form = 0;
  Interval Range;
  std::optional<Int> Hole = {};
  bool operator==(const Fact &) const = default;
};
/// Sorted by form. A list is copied before it changes if anything else holds it.
using PathFacts = std::shared_ptr<std::vector<Fact>>;

/// Two paths that are being joined.
struct Meeting {
  std::array<PathFacts, 2> Sides;
  PathFacts Shared;
  JoinId Id = 0;      // made when it is first needed
  uint32_t Cause = 0; // likewise, of the groups that it makes
};

/// `Utmost` asks Z3 if the search fails. `Careful` does so only where the solver `Suspects` a
/// fault.
enum class Effort : uint8_t { Quick, Usual, Careful, Utmost };

/// Of a symbol that is not computed from others. Only the choice between a guard and a finding
/// depends on it.
enum class Origin : uint8_t {
  Any,
  Count,  // of a loop's iterations
  Opaque, // the host has no say in it, and it may have fewer values than its range
};

class Solver {
  friend class CounterexampleSearch;

public:
  struct Symbol {
    Interval Range;
    JoinId Join = 0;
    std::array<NumberId, 2> Sides = {};
    uint32_t FirstRule = 0, Rules = 0; // the facts that define it
    uint8_t WrapsAt = 0;               // if set, it equals its first side modulo 2 to this
    bool Partial = false;              // its definition rests on the facts of a path
    SymbolId FetchedAt = 0;            // the next symbol, when `once` last gave this one again
    bool Constrained = false;          // some path has had a fact about it alone
    uint32_t Site = 0;                 // where it was read, if the host has a say in it
    Origin From = Origin::Any;
    std::optional<Opcode> Code = {}; // of the operation that gave it, if that is not linear
    std::array<NumberId, 2> Operands = {};

    /// It is the result of an operation that no linear expression gives.
    bool derived() const { return Rules && !Join; }
  };
  /// A test of whether `Difference` is zero, or else of whether it is negative.
  struct Comparison {
    Linear Difference;
    bool Equality;
  };

  /// Gives back the facts of the path when it goes out of scope.
  class Aside {
  public:
    explicit Aside(Solver &Owner) : Owner(Owner), Saved(Owner.Now) {}
    Aside(const Aside &) = delete;
    Aside &operator=(const Aside &) = delete;
    ~Aside() { Owner.Now = std::move(Saved); }

  private:
    Solver &Owner;
    PathFacts Saved;
  };

  // Symbols.cpp
  Linear fresh(Interval Range, uint32_t Site = 0);
  /// A new symbol `S` of which `Rules(S)` gives expressions that are not negative.
  template <typename Maker> Linear define(Interval Range, Maker Rules) {
    const Linear New = fresh(Range);
    for (const Linear &Rule : Rules(New))
      addRule(Rule, {0, Infinite});
    return New;
  }
  /// Notes that the youngest symbol is the result of an operation.
  void explainLast(Opcode Code, const Linear &A, const Linear &B) {
    Symbols.back().Code = Code;
    Symbols.back().Operands = {keep(A), keep(B)};
  }
  void markSince(SymbolId First, Origin From) {
    for (Symbol &Each : std::span(Symbols).subspan(First))
      Each.From = Each.Join || Each.Rules ? Each.From : From;
  }
  const Symbol &symbol(SymbolId Id) const { return Symbols[Id]; }
  SymbolId nextSymbol() const { return SymbolId(Symbols.size()); }
  NumberId keep(const Linear &E);
  Linear operator[](NumberId Id) const;
  NumberId nextNumber() const { return NumberId(Numbers.size()); }
  bool exhausted() const { return Numbers.size() > GuardBit / 2; }

  /// Each of these is 1 or 0.
  Linear notNegative(const Linear &E) { return condition(E, false); }
  Linear isZero(const Linear &E) { return condition(E, true); }
  Linear select(const Linear &Condition, const Linear &Yes, const Linear &No);
  /// Rounded down.
  Linear quotient(const Linear &E, Int By);
  Linear remainder(const Linear &E, Int By);
  /// The moduli by which it was reduced. They will bound it, even if it has not yet wrapped.
  std::set<Int> moduliOf(const Linear &E, unsigned Depth = 3);
  /// The integer of that type which is congruent to `E`.
  Linear interpret(const Linear &E, unsigned Width, bool Signed);
  /// `E` itself if it fits the signed or the unsigned type, and otherwise as unsigned.
  Linear represent(const Linear &E, unsigned Width);
  /// The result of `Make`, which is called only the first time that this key is met.
  /// It is `Total` if its definition holds on every path.
  template <typename Maker> Linear once(std::array<Int, 6> Key, Maker Make, bool Total = false) {
    if (const auto Found = Derived.find(Key); Found != Derived.end()) {
      const Linear Again = (*this)[Found->second];
      for (const Term &T : Again.terms())
        Symbols[T.Symbol].FetchedAt = nextSymbol();
      return Again;
    }
    const SymbolId First = nextSymbol();
    const Linear Made = Make();
    for (SymbolId Each = First; Each < nextSymbol(); Each++)
      Symbols[Each].Partial = !Total;
    Derived.emplace(Key, keep(Made));
    return Made;
  }
  FormId formOf(const Linear &E);

  Meeting meet(PathFacts A, PathFacts B) const;
  JoinId idOf(Meeting &Paths);
  Linear merge(Meeting &Paths, const Linear &A, const Linear &B);

  size_t comparisons() const { return Compared.size(); }
  /// Those made since `Mark`, as far as they can be put in terms of the symbols that are `Wanted`.
  std::vector<Comparison> comparedSince(size_t Mark, const std::function<bool(SymbolId)> &Wanted);
  /// Whether an old symbol meant something when these were the facts and `Next` was the next
  /// symbol. One that a later branch has fetched by its key may not have.
  bool wasMade(SymbolId Id, const PathFacts &Then, SymbolId Next, unsigned Depth = 4) const;
  /// The sites of the host's values on which an expression depends.
  std::vector<uint32_t> originsOf(const Linear &E) const;

  // Solver.cpp
  /// By the ranges of its symbols alone.
  Interval plain(const Linear &E) const;
  /// The same, or better if that is likely to be worth a search.
  Interval roughly(const Linear &E);
  /// Tries harder for each end that is not yet within `Wanted`.
  Interval bounds(const Linear &E, Interval Wanted = {}, Effort Most = Effort::Usual);
  /// The least upper bound from `Floor` on that can be proved, if that is small.
  Int highest(const Linear &E, Int Floor);
  bool proves(const Linear &NotNegative, Effort Most) { return lowest(NotNegative, 0, Most) >= 0; }
  /// False if no run of this path can satisfy it.
  bool assume(const Linear &E, Interval Range, std::optional<Int> Hole = {});
  bool assumeSide(JoinId Id, unsigned Side) {
    return assume(Linear::of(Joins[Id].Selector), {Side, Side});
  }
  /// Adds what was known before these facts were begun afresh.
  void restore(const PathFacts &Earlier);
  /// Whether the facts of the path contradict each other.
  bool impossible() { return decides(-1); }
  /// Suggests a bound to the loops around, as a test would.
  void suggest(const Linear &NotNegative) { Compared.emplace_back(keep(NotNegative), false); }

  // Collect.cpp
  /// Drops the facts about symbols from `First` on that do not bear on these numbers.
  void collect(SymbolId First, const std::vector<NumberId> &Roots);

  PathFacts Now = std::make_shared<std::vector<Fact>>();
  bool Exacting = false, Suspects = false;
  /// How many proofs Z3 has found. One may rest on facts that have nothing to do with its symbols.
  uint64_t Decided = 0;
  /// The steps of all searches, until someone charges them to a budget.
  uint64_t Spent = 0;
  /// How many values the last open comparison ranged over.
  Int LastSpread = Infinite;

private:
  class Question;

  static constexpr FormId SeveralTerms = 1U << 31;
  struct Join {
    SymbolId Selector;
    std::array<std::vector<Fact>, 2> Sides;
  };
  struct Hash {
    size_t operator()(const Linear &E) const;
    size_t operator()(const std::array<Int, 6> &Key) const;
  };

  static uint64_t bitOf(SymbolId Id) { return 1ULL << (Id * 0x9e3779b1U >> 26U); }
  Linear form(FormId Id) const {
    return Id & SeveralTerms ? Forms[Id ^ SeveralTerms] : Id ? Linear::of(Id) : Linear();
  }
  /// The same statement, of a form whose factors have no common divisor and begin positive.
  Fact normalised(const Linear &E, Interval Range, std::optional<Int> Hole = {});
  void addRule(const Linear &E, Interval Range);
  JoinId addJoin(std::vector<Fact> A, std::vector<Fact> B);
  Linear addChoice(JoinId Id, Interval Range, const Linear &A, const Linear &B);
  void relate(const Meeting &Paths, const Linear &New, const std::array<Linear, 2> &Values);
  bool isMadeOn(const PathFacts &Side, const Linear &Value, SymbolId Id) const;
  Linear condition(const Linear &E, bool Equality);
  Linear onSide(const Linear &E, JoinId Id, unsigned Side) const;

  // Prover.cpp
  bool decides(const Linear &NotNegative);

  Interval rangeOf(SymbolId Id) const;
  Fact known(FormId Id) const;
  bool excluded(JoinId Id, unsigned Side) const;
  Int lowest(const Linear &E, Int Wanted, Effort Most);
  Int search(const Linear &E, Int Wanted, unsigned Depth, unsigned Splits);
  Int split(const Linear &E, Int Wanted, unsigned Depth, unsigned Splits);
  bool record(Fact &F, bool &Changed);
  bool constrain(const Linear &E, Interval Range, std::optional<Int> Hole = {});
  bool constrain(Fact F);
  bool tighten(const Fact &F);
  bool enter(JoinId Id, unsigned Side);
  bool chooseSide(JoinId Id, const Fact &F);

  std::vector<Symbol> Symbols{1};
  std::deque<std::pair<Int, FormId>> Numbers{1};
  std::deque<Linear> Forms;
  std::vector<uint64_t> Mentions;                  // for each form, the `bitOf` each of its symbols
  std::unordered_multimap<size_t, FormId> FormIds; // by hash, since a form is large
  std::deque<Fact> Definitions;
  std::deque<Join> Joins{1};
  std::unordered_map<std::array<Int, 6>, NumberId, Hash> Derived;
  std::vector<std::pair<NumberId, bool>> Compared;
  std::map<std::pair<FormId, Int>, Int> Moduli;

  // Of the search that is running.
  std::vector<const std::vector<Fact> *> Supposed;
  std::vector<FormId> InUse;
  int Fuel = 0, Consequences = 0;
};

} // namespace engine
