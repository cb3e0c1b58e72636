// Expressions and the solver, against one concrete run of a random chain of operations.
#include "Laws.h"

namespace engine::laws {

namespace {

struct Tracked {
  Linear Number;
  uint64_t Bits;
};

/// Whether the solver still allows the value, both as a range and as an assumption.
bool allows(Solver &S, const Tracked &V, unsigned Width, bool Signed) {
  const Linear Fitted = S.interpret(V.Number, Width, Signed);
  const Int Real = Signed ? Int(signExtend(V.Bits, Width)) : Int(V.Bits);
  const Solver::Aside Back(S);
  return S.bounds(Fitted, {Real + 1, Real - 1}).has(Real) && S.assume(Fitted, {Real, Real}) &&
         !S.impossible();
}

Counterexample coversValue(Trial &T) {
  for (unsigned Run = 0; Run < 3000; Run++) {
    Solver S;
    const unsigned Width = 8U << T.below(4);
    std::vector<Tracked> Values;
    for (int I = 0; I < 3; I++) {
      const uint64_t Bits = randomBits(T, Width), Most = std::max(Bits, randomBits(T, Width));
      Values.push_back({I ? S.fresh({0, Most}) : Linear(Bits), Bits});
    }
    for (int Step = 0; Step < 8; Step++) {
      const Operation Op{Opcode(T.below(int(Opcode::Resize))), uint8_t(Width)};
      const uint64_t Constant = randomBits(T, Width);
      const Tracked A = Values[T.below(Values.size())];
      const Tracked B = T.oneIn(3) ? Tracked{Constant, Constant} : Values[T.below(Values.size())];
      const std::optional<uint64_t> Bits = execute(Op, A.Bits, B.Bits);
      Tracked Result{Bits ? T.Ops.Number(S, Op, A.Number, B.Number) : Linear::lost(),
                     Bits.value_or(0)};
      if (Result.Number.Lost)
        continue;
      bool Holds = true;
      // A comparison is a branch that the run takes, or the condition of a select.
      if (Op.Code >= Opcode::Equal && T.oneIn(2))
        Holds = S.assume(Result.Number, {*Bits, *Bits});
      else if (Op.Code >= Opcode::Equal)
        Result = {
            S.select(Result.Number, S.represent(A.Number, Width), S.represent(B.Number, Width)),
            *Bits ? A.Bits : B.Bits};
      if (!Result.Number.Lost)
        Values.push_back(Result);
      if (!Holds || !allows(S, Values.back(), Width, T.oneIn(2)) || !allows(S, A, Width, false))
        return "run " + std::to_string(Run) + ", step " + std::to_string(Step) + ": opcode " +
               std::to_string(int(Op.Code));
    }
  }
  return std::nullopt;
}

template <Opcode Real, Opcode Wrong> void confuseNumbers(Subject &Ops) {
  Ops.Number = [](Solver &S, Operation Op, const Linear &A, const Linear &B) {
    Op.Code = Op.Code == Real ? Wrong : Op.Code;
    return calculateNumber(S, Op, A, B);
  };
}

} // namespace

std::vector<Law> numberLaws() {
  return {{"a number covers its value",
           coversValue,
           {{"a comparison has no sign", confuseNumbers<Opcode::SignedLess, Opcode::Less>},
            {"a bound is off by one", confuseNumbers<Opcode::LessOrEqual, Opcode::Less>},
            {"a union is a sum", confuseNumbers<Opcode::Or, Opcode::Add>}}}};
}

} // namespace engine::laws
