#include "domain/Counterexample.h"

#include <bit>
#include <set>

namespace engine {

namespace {

// Passing any of these makes the search give up, or leaves out facts. Both lead to a finding.
constexpr size_t MostSymbolsSearched = 160, MostFactsOfASide = 8;
constexpr unsigned NarrowingRounds = 3;

Interval corners(Interval X, Interval Y, const std::function<Int(Int, Int)> &Apply) {
  const auto [Low, High] = std::minmax(
      {Apply(X.Low, Y.Low), Apply(X.Low, Y.High), Apply(X.High, Y.Low), Apply(X.High, Y.High)});
  return {Low, High};
}

/// Exact if both operands are.
Interval bitwiseRange(Opcode Code, Interval X, Interval Y) {
  // The bits above those that vary are the same throughout an interval.
  const auto Varying = [](Interval Each) {
    return power(std::bit_width(uint64_t(Each.Low ^ Each.High))) - 1;
  };
  const Int Low = Varying(X) | Varying(Y);
  const Int Fixed = (Code == Opcode::And  ? X.Low & Y.Low
                     : Code == Opcode::Or ? X.Low | Y.Low
                                          : X.Low ^ Y.Low) &
                    ~Low;
  return {Fixed, Fixed | Low};
}

/// Covers the results of the operation, and is exact if both operands are. Where the operation is
/// undefined it says nothing.
Interval resultOf(Opcode Code, Interval X, Interval Y) {
  using enum Opcode;
  const Int Left = std::max(-X.Low, X.High), Right = std::max(-Y.Low, Y.High);
  const Interval Word = Interval::ofType(64, false);
  switch (Code) {
  case Mul:
    return Left > Infinite / std::max<Int>(Right, 1) ? Interval{}
                                                     : corners(X, Y, std::multiplies());
  case Shl:
    return Interval{0, 63}.covers(Y) ? resultOf(Mul, X, {power(Y.Low), power(Y.High)}) : Interval{};
  case LShr:
  case AShr:
    return Interval{0, 63}.covers(Y) ? corners(X, Y, [](Int A, Int B) { return A >> int(B); })
                                     : Interval{};
  case UDiv:
  case SDiv:
    return Y.Low < 1 ? Interval{} : corners(X, Y, std::divides());
  case URem:
  case SRem:
    if (Y.Low >= 1 && Y.single() && X.Low >= 0 && X.Low / Y.Low == X.High / Y.Low)
      return {X.Low % Y.Low, X.High % Y.Low};
    return Y.Low < 1 ? Interval{} : Interval{X.Low < 0 ? 1 - Y.High : 0, Y.High - 1};
  default:
    return Word.covers(X) && Word.covers(Y) ? bitwiseRange(Code, X, Y) : Interval{};
  }
}

} // namespace

/// Branch and bound over the ranges of the symbols on which a bound depends.
class CounterexampleSearch {
public:
  CounterexampleSearch(Solver &Numbers, const Linear &NotNegative, const Linear &Choice,
                       int64_t &Fuel)
      : Numbers(Numbers), Goal(NotNegative), Fuel(Fuel) {
    Symbols Seeds;
    addTerms(Seeds, Goal);
    Values = sources(Seeds, false);
    addTerms(Seeds, Choice);
    const Symbols All = related(Seeds, true);
    Ids.assign(All.begin(), All.end());
    for (const SymbolId Id : Ids)
      Nodes.push_back(nodeOf(Id));
    for (const Fact &F : *Numbers.Now)
      addBound(Facts, F);
    Facts.push_back({local(Goal), {-Infinite, -1}});
    markOperands();
  }

  bool findsNothing() {
    Box Ranges = whole();
    if (!narrow(Ranges))
      return true;
    if (!restsOnOpaque())
      return isEmpty(Ranges);
    // It must hold at least for the smallest values that those can have. Zero may be no divisor.
    Facts.back().Range = {};
    Ranges = whole();
    narrow(Ranges);
    Facts.back().Range = {-Infinite, -1};
    return std::ranges::any_of(std::array{0, 1}, [&](int Above) {
      Box Small = Ranges;
      for (size_t I = 0; I < Ids.size(); I++)
        if (Numbers.Symbols[Ids[I]].From == Origin::Opaque)
          Small[I] = {Small[I].Low + Above, Small[I].Low + Above};
      return isEmpty(Small);
    });
  }

private:
  using Symbols = std::set<SymbolId>;
  using Box = std::vector<Interval>; // in the order of `Ids`
  /// Its form counts symbols by their place in `Ids`, from one.
  struct Bound {
    Linear Form;
    Interval Range;
    std::optional<Int> Hole = {};
  };
  struct Node {
    Interval Range;
    std::optional<Opcode> Code = {};
    std::optional<size_t> Selector = {};
    std::array<Linear, 2> Inputs = {}; // the operands, or the values on the two sides
    std::vector<Bound> Rules = {};
    std::array<std::vector<Bound>, 2> Sides = {}; // of a selector
    bool IsOperand = false;
  };

  static void addTerms(Symbols &Into, const Linear &E) {
    for (const Term &T : E.terms())
      Into.insert(T.Symbol);
  }
  bool isSelector(SymbolId Id) const {
    const JoinId Join = Numbers.Symbols[Id].Join;
    return Join && Numbers.Joins[Join].Selector == Id;
  }

  /// The seeds and all that they are computed from, which is older. With `Conditions`, also what
  /// decides between the sides of a join.
  Symbols sources(Symbols Found, bool Conditions) const {
    for (auto At = Found.rbegin(); At != Found.rend() && Found.size() < MostSymbolsSearched; ++At) {
      const SymbolId Id = *At;
      const Solver::Symbol &S = Numbers.Symbols[Id];
      for (const NumberId Each : S.Code ? S.Operands : S.Sides)
        addTerms(Found, Numbers[Each]);
      for (uint32_t I = 0; I < S.Rules; I++)
        addTerms(Found, Numbers.form(Numbers.Definitions[S.FirstRule + I].Form));
      if (S.Join)
        Found.insert(Numbers.Joins[S.Join].Selector);
      for (const std::vector<Fact> &Side : Numbers.Joins[S.Join].Sides)
        if (Conditions && isSelector(Id) && Side.size() <= MostFactsOfASide)
          for (const Fact &F : Side)
            addTerms(Found, Numbers.form(F.Form));
      At = std::make_reverse_iterator(std::next(Found.find(Id)));
    }
    return Found;
  }

  /// The same, with all that the facts of the path tie to those.
  Symbols related(const Symbols &Seeds, bool Conditions) const {
    Symbols Found = sources(Seeds, Conditions);
    std::vector<Symbols> Ties;
    for (const Fact &F : *Numbers.Now) {
      Symbols Own;
      addTerms(Own, Numbers.form(F.Form));
      if (!std::ranges::all_of(Own, [&](SymbolId Id) { return isSelector(Id); }))
        Ties.push_back(sources(Own, false));
    }
    const auto Absorb = [&](const Symbols &Tie) {
      if (Found.size() >= MostSymbolsSearched ||
          std::ranges::none_of(Tie, [&](SymbolId Id) { return Found.contains(Id); }))
        return false;
      Found.merge(sources(Tie, Conditions));
      return true;
    };
    while (std::erase_if(Ties, Absorb))
      continue;
    return Found;
  }

  size_t placeOf(SymbolId Id) const { return std::ranges::lower_bound(Ids, Id) - Ids.begin(); }
  /// Lost if it has a symbol that is not searched.
  Linear local(const Linear &E) const {
    return E.substituted([&](SymbolId Id) {
      return std::ranges::binary_search(Ids, Id) ? Linear::of(placeOf(Id) + 1) : Linear::lost();
    });
  }
  void addBound(std::vector<Bound> &Into, const Fact &F) const {
    if (const Linear Form = local(Numbers.form(F.Form)); !Form.Lost)
      Into.push_back({Form, F.Range, F.Hole});
  }

  Node nodeOf(SymbolId Id) const {
    const Solver::Symbol &S = Numbers.Symbols[Id];
    const Solver::Join &Join = Numbers.Joins[S.Join];
    Node N{S.Range};
    for (uint32_t I = 0; I < S.Rules; I++)
      addBound(N.Rules, Numbers.Definitions[S.FirstRule + I]);
    for (const unsigned Side : {0, 1}) {
      N.Inputs[Side] = local(Numbers[(S.Code ? S.Operands : S.Sides)[Side]]);
      for (const Fact &F : Join.Sides[Side])
        if (isSelector(Id))
          addBound(N.Sides[Side], F);
    }
    if (N.Inputs[0].Lost || N.Inputs[1].Lost)
      return N;
    N.Code = S.Code;
    if (S.Join && std::ranges::binary_search(Ids, Join.Selector))
      N.Selector = placeOf(Join.Selector);
    return N;
  }

  /// Once the operands of what is not linear are known, intervals lose little.
  void markOperands() {
    for (auto N = Nodes.rbegin(); N != Nodes.rend(); ++N) {
      std::vector<Linear> Inputs(N->Inputs.begin(), N->Inputs.end());
      for (const Bound &Rule : N->Rules)
        Inputs.push_back(Rule.Form);
      for (const Linear &Each : Inputs)
        for (const Term &T : Each.terms())
          Nodes[T.Symbol - 1].IsOperand |= N->Code || N->IsOperand;
    }
  }

  Box whole() const {
    Box Ranges;
    for (const Node &N : Nodes)
      Ranges.push_back(N.Range);
    return Ranges;
  }

  /// Whether all that leaves the bound open is opaque numbers, on which the source has put no
  /// limit. A limit that is too high is a fault.
  bool restsOnOpaque() const {
    const auto Is = [&](Origin From) {
      return [=, this](SymbolId Id) { return Numbers.Symbols[Id].From == From; };
    };
    const Symbols All =
        std::ranges::any_of(Values, Is(Origin::Count)) ? related(Values, false) : Values;
    const Interval Reach = Numbers.bounds(Goal);
    return All.size() < MostSymbolsSearched && std::ranges::any_of(All, Is(Origin::Opaque)) &&
           std::ranges::all_of(
               All,
               [&](SymbolId Id) {
                 const Solver::Symbol &S = Numbers.Symbols[Id];
                 if (S.From != Origin::Opaque)
                   return S.From == Origin::Count || S.Join || S.Code || S.Rules;
                 return 2 * Numbers.rangeOf(Id).High >= S.Range.High - 1 &&
                        4 * (Reach.High - Reach.Low) >= S.Range.High;
               });
  }

  static Interval rangeIn(const Box &Ranges, const Linear &E, SymbolId Without = 0) {
    Interval Sum{E.Constant, E.Constant};
    for (const Term &T : E.terms())
      if (const Interval Each = Ranges[T.Symbol - 1]; T.Symbol != Without) {
        Sum.Low += T.Factor * (T.Factor > 0 ? Each.Low : Each.High);
        Sum.High += T.Factor * (T.Factor > 0 ? Each.High : Each.Low);
      }
    return Sum;
  }

  /// The values that a bound leaves to one of its symbols.
  static Interval allowed(const Box &Ranges, const Bound &B, Term T) {
    const Interval Rest = rangeIn(Ranges, B.Form, T.Symbol);
    const Int Low = B.Range.Low - Rest.High, High = B.Range.High - Rest.Low;
    return T.Factor > 0 ? Interval{ceilDiv(Low, T.Factor), floorDiv(High, T.Factor)}
                        : Interval{ceilDiv(-High, -T.Factor), floorDiv(-Low, -T.Factor)};
  }

  static bool mayHold(const Box &Ranges, const Bound &B) {
    const Interval Possible = rangeIn(Ranges, B.Form).meet(B.Range);
    return !Possible.empty() && !(Possible.single() && B.Hole == Possible.Low);
  }

  static bool apply(Box &Ranges, const Bound &B) {
    return mayHold(Ranges, B) && std::ranges::none_of(B.Form.terms(), [&](Term T) {
             return (Ranges[T.Symbol - 1] = Ranges[T.Symbol - 1].meet(allowed(Ranges, B, T)))
                 .empty();
           });
  }

  /// Only for a symbol that this path is sure to have computed.
  bool limitFactors(Box &Ranges, size_t Place) const {
    const Node &N = Nodes[Place];
    return N.Code != Opcode::Mul || std::ranges::all_of(std::array{0, 1}, [&](int Own) {
             const Interval Other = rangeIn(Ranges, N.Inputs[!Own]), Product = Ranges[Place];
             return Other.Low < 1 || Product.Low < 0 ||
                    apply(Ranges, {N.Inputs[Own],
                                   {ceilDiv(Product.Low, Other.High), Product.High / Other.Low}});
           });
  }

  /// What a symbol's definition makes of it.
  Interval defined(const Box &Ranges, size_t Place) const {
    const Node &N = Nodes[Place];
    Interval Range = N.Range;
    for (const Bound &Rule : N.Rules)
      if (const int64_t Factor = Rule.Form.factorOf(Place + 1))
        Range = Range.meet(allowed(Ranges, Rule, {SymbolId(Place + 1), Factor}));
    if (N.Code)
      Range =
          Range.meet(resultOf(*N.Code, rangeIn(Ranges, N.Inputs[0]), rangeIn(Ranges, N.Inputs[1])));
    Interval Either{1, 0};
    for (const int Side : {0, 1})
      if (N.Selector && Ranges[*N.Selector].has(Side))
        Either = Either.hull(rangeIn(Ranges, N.Inputs[Side]));
      else if (!std::ranges::all_of(N.Sides[Side], [&](auto &B) { return mayHold(Ranges, B); }))
        Range = Range.meet({!Side, !Side});
    return N.Selector ? Range.meet(Either) : Range;
  }

  /// False if no values in the box break the bound.
  bool narrow(Box &Ranges) {
    for (unsigned Round = 0; Round < NarrowingRounds; Round++) {
      const Box Before = Ranges;
      Fuel -= int64_t(Nodes.size() + Facts.size());
      // A symbol that has no value here belongs to a path that is not taken, and excludes nothing.
      for (size_t I = 0; I < Nodes.size(); I++) {
        if (const Interval Range = defined(Ranges, I); !Range.empty())
          Ranges[I] = Ranges[I].meet(Range);
        if (Ranges[I].empty())
          return false;
      }
      for (const Bound &B : Facts)
        if (!apply(Ranges, B) || !std::ranges::all_of(B.Form.terms(), [&](Term T) {
              return limitFactors(Ranges, T.Symbol - 1);
            }))
          return false;
      if (Ranges == Before)
        break;
    }
    return true;
  }

  bool isEmpty(Box Ranges) {
    if (Fuel < 0 || !narrow(Ranges))
      return Fuel >= 0;
    // What is not computed from others goes first, and of that the operands, and then the widest.
    const auto Urgency = [&](size_t I) {
      const Node &N = Nodes[I];
      const bool Free = N.Rules.empty() && !Numbers.Symbols[Ids[I]].Join;
      return std::tuple{!Ranges[I].single() && !N.Code && !N.Selector, Free, N.IsOperand,
                        Ranges[I].High - Ranges[I].Low};
    };
    size_t Next = 0;
    for (size_t I = 1; I < Nodes.size(); I++)
      Next = Urgency(I) > Urgency(Next) ? I : Next;
    if (Nodes.empty() || !std::get<0>(Urgency(Next)))
      return !narrow(Ranges);
    const Interval Range = Ranges[Next];
    const Int Middle = floorDiv(Range.Low + Range.High, 2);
    return std::ranges::all_of(
        std::array{Interval{Middle + 1, Range.High}, Interval{Range.Low, Middle}},
        [&](Interval Half) {
          Ranges[Next] = Half;
          return isEmpty(Ranges);
        });
  }

  Solver &Numbers;
  const Linear &Goal;
  int64_t &Fuel;
  Symbols Values; // that the bound is computed from
  std::vector<SymbolId> Ids;
  std::vector<Node> Nodes;
  std::vector<Bound> Facts; // the last says that the bound is broken
};

bool isImprecision(Solver &Numbers, const Linear &NotNegative, const Linear &Choice,
                   int64_t &Fuel) {
  return !NotNegative.Lost && Fuel > 0 &&
         CounterexampleSearch(Numbers, NotNegative, Choice, Fuel).findsNothing();
}

} // namespace engine
