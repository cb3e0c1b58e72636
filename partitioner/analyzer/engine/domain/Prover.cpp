// The last resort for a bound: Z3, on all that the path knows of the symbols concerned.
//
// A symbol's rules and sides hold only on the runs that made it. So each symbol is "made" under a
// condition, which is true of those that the question and the path's facts name.
#include "domain/Solver.h"

#include <z3++.h>

namespace engine {

namespace {

// Neither limit bears on soundness. Both count work and not time, so that verdicts repeat.
constexpr size_t MostSymbols = 400;
constexpr unsigned MostResources = 1'000'000;
/// What a question costs, in steps of the budget.
constexpr uint64_t StepsPerQuestion = 10'000, StepsPerSymbol = 600, StepsPerConflict = 500;

z3::context &sharedContext() {
  static z3::context Context;
  return Context;
}

} // namespace

class Solver::Question {
public:
  explicit Question(const Solver &Owner) : Owner(Owner) {
    Prover.set("rlimit", MostResources);
    Prover.set("smt.arith.solver", 2U);
    Prover.set("smt.relevancy", 0U);
  }

  bool refutes(const Linear &Negative) {
    Prover.add(given(Negative) && sum(Negative) < 0);
    // The question's own symbols come first, in case there are too many.
    explain(MostSymbols / 2);
    for (auto F = Owner.Now->rbegin(); F != Owner.Now->rend(); ++F)
      Prover.add(holds(*F));
    explain(MostSymbols);
    return Prover.check() == z3::unsat;
  }

  uint64_t cost() const {
    const z3::stats Counts = Prover.statistics();
    uint64_t Steps = StepsPerQuestion + StepsPerSymbol * Queue.size();
    for (unsigned I = 0; I < Counts.size(); I++)
      Steps += Counts.key(I) == "conflicts" ? StepsPerConflict * Counts.uint_value(I) : 0;
    return Steps;
  }

private:
  z3::expr number(Int X) {
    if (magnitude(X) <= INT64_MAX)
      return Context.int_val(int64_t(X));
    return number(X / power(62)) * number(power(62)) + number(X % power(62));
  }
  z3::expr variable(SymbolId Id, unsigned Which) {
    return Context.constant(Context.int_symbol(int(3 * Id + Which)),
                            Which == 1 ? Context.bool_sort() : Context.int_sort());
  }
  z3::expr within(const z3::expr &X, Interval Range) {
    return (finite(Range.Low) ? X >= number(Range.Low) : Context.bool_val(true)) &&
           (finite(Range.High) ? X <= number(Range.High) : Context.bool_val(true));
  }
  z3::expr value(SymbolId Id) {
    if (Seen.insert(Id).second) {
      Queue.push_back(Id);
      Prover.add(within(variable(Id, 0), Owner.Symbols[Id].Range));
    }
    return variable(Id, 0);
  }
  z3::expr made(SymbolId Id) { return variable(Id, 1); }

  z3::expr sum(const Linear &E) {
    z3::expr Sum = number(E.Constant);
    for (const Term &T : E.terms())
      Sum = Sum + number(T.Factor) * value(T.Symbol);
    return Sum;
  }
  z3::expr given(const Linear &E) {
    z3::expr_vector All(Context);
    for (const Term &T : E.terms())
      All.push_back(made(T.Symbol));
    return z3::mk_and(All);
  }
  z3::expr holds(const Fact &F) {
    const Linear E = Owner.form(F.Form);
    const z3::expr Bounded = given(E) && within(sum(E), F.Range);
    return F.Hole ? Bounded && sum(E) != number(*F.Hole) : Bounded;
  }

  z3::expr meaning(SymbolId Id) {
    const Symbol &S = Owner.Symbols[Id];
    z3::expr_vector All(Context);
    for (uint32_t I = 0; I < S.Rules; I++)
      All.push_back(holds(Owner.Definitions[S.FirstRule + I]));
    if (S.WrapsAt) {
      const Linear Unwrapped = Owner[S.Sides[0]];
      All.push_back(given(Unwrapped) &&
                    value(Id) == sum(Unwrapped) + variable(Id, 2) * number(power(S.WrapsAt)));
    }
    for (unsigned Side = 0; S.Join && Side < 2; Side++) {
      const Join &J = Owner.Joins[S.Join];
      const z3::expr Taken = Side ? value(J.Selector) >= 1 : value(J.Selector) <= 0;
      if (Id == J.Selector) {
        for (const Fact &F : J.Sides[Side])
          All.push_back(z3::implies(Taken, holds(F)));
      } else {
        const Linear There = Owner[S.Sides[Side]];
        All.push_back(made(J.Selector) &&
                      z3::implies(Taken, given(There) && value(Id) == sum(There)));
      }
    }
    return z3::mk_and(All);
  }
  void explain(size_t Most) {
    for (; Explained < std::min(Queue.size(), Most); Explained++)
      Prover.add(z3::implies(made(Queue[Explained]), meaning(Queue[Explained])));
  }

  const Solver &Owner;
  z3::context &Context = sharedContext();
  z3::solver Prover{Context, z3::solver::simple()};
  std::set<SymbolId> Seen;
  std::deque<SymbolId> Queue;
  size_t Explained = 0;
};

bool Solver::decides(const Linear &NotNegative) {
  Question Asked(*this);
  const bool Holds = Asked.refutes(NotNegative.Lost ? Linear(-1) : NotNegative);
  Spent += Asked.cost();
  Decided += Holds;
  return Holds;
}

} // namespace engine
