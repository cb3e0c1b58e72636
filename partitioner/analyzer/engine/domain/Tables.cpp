#include "domain/Tables.h"

#include "domain/Transfer.h"

namespace engine {

namespace {

/// A window of a scalar, or the low bits of a byte, has no more values than this.
constexpr Int MostValues = 130;

int64_t scaleOf(const Linear &E) { return E.Terms[0].Factor < 0 ? -E.divisor() : E.divisor(); }

/// What `E` is a multiple of, but for a constant.
Linear pivotOf(const Linear &E) { return E.Count ? E.termsOver(scaleOf(E)) : Linear::lost(); }

/// One operand, as a function of a pivot.
class Column {
public:
  Column(const Linear &Pivot, const Linear &Number, const Table *Known)
      : Number(Number), IsLinear(Number.constant() || pivotOf(Number) == Pivot),
        Known(!IsLinear && Known && Known->Pivot == Pivot ? Known : nullptr) {}

  bool follows() const { return IsLinear || Known; }
  Interval cases() const { return Known ? Known->Cases : Interval{}; }
  uint64_t at(Int Case) const {
    if (Known)
      return Known->Values[size_t(Case - Known->Cases.Low)];
    return uint64_t(Number.Constant) +
           (Number.Count ? uint64_t(scaleOf(Number)) * uint64_t(Case) : 0);
  }

private:
  const Linear &Number;
  bool IsLinear;
  const Table *Known;
};

} // namespace

Linear Table::narrow(Solver &S, const Linear &Number) const {
  std::array<Interval, 2> Hulls{Interval{1, 0}, Interval{1, 0}};
  for (const uint64_t Bits : Values) {
    Hulls[0] = Hulls[0].hull({Bits, Bits});
    Hulls[1] = Hulls[1].hull({signExtend(Bits, Width), signExtend(Bits, Width)});
  }
  const bool Signed = Width > 1 && Hulls[1].High - Hulls[1].Low < Hulls[0].High - Hulls[0].Low;
  const Interval Hull = Hulls[Signed];
  if (Hull.single())
    return Hull.Low;
  // A multiple of the pivot is exact already.
  if (pivotOf(Number) == Pivot)
    return Number;
  const Linear Result = S.interpret(Number, Width, Signed);
  if (!Hull.covers(S.plain(Result)))
    S.assume(Result, Hull);
  return Result;
}

const Table *Tabulator::find(NumberId Id, unsigned Width) const {
  const auto Found = isExpression(Id) ? Kept.find(Id) : Kept.end();
  return Found != Kept.end() && Found->second.Width >= Width ? &Found->second : nullptr;
}

std::optional<Table> Tabulator::calculate(Solver &S, const Operation &Op, Operand A,
                                          Operand B) const {
  const unsigned Width = Op.Code >= Opcode::Resize ? unsigned(Op.Constant) : Op.Width;
  const Table *OfA = find(A.Id, Width), *OfB = find(B.Id, Width);
  for (const Linear &Pivot : {OfA ? OfA->Pivot : Linear::lost(), OfB ? OfB->Pivot : Linear::lost(),
                              pivotOf(A.Number), pivotOf(B.Number)}) {
    const Column Left(Pivot, A.Number, OfA), Right(Pivot, B.Number, OfB);
    if (Pivot.Lost || !Left.follows() || !Right.follows())
      continue;
    Interval Cases = Left.cases().meet(Right.cases());
    // A search is worth its cost only where two operands vary together.
    if (!finite(Cases.Low))
      Cases = A.Number.Count && B.Number.Count ? S.bounds(Pivot) : S.plain(Pivot);
    if (Cases.empty() || Cases.High - Cases.Low >= MostValues)
      continue;
    Table Result{Pivot, Cases, isComparison(Op.Code) ? 1U : Op.Width, {}};
    for (Int Case = Cases.Low; Case <= Cases.High; Case++) {
      const std::optional<uint64_t> Bits =
          fold(Op, Left.at(Case) & maskOf(Width), Right.at(Case) & maskOf(Width));
      if (!Bits)
        return std::nullopt;
      Result.Values.push_back(*Bits & maskOf(Result.Width));
    }
    return Result;
  }
  return std::nullopt;
}

} // namespace engine
