// Integer arithmetic on expressions. Sums and products hold modulo the width as they are, so an
// expression is fitted to its type only where its sign or its size matters.
#include "domain/Transfer.h"

#include <bit>

namespace engine {

namespace {

/// A longer one would leave no room for the terms that a proof adds.
constexpr unsigned LongestSum = 4;

Int allOnesTo(Int X) { return X <= 0 ? 0 : power(std::bit_width(uint64_t(X))) - 1; }

class IntegerTransfer {
public:
  IntegerTransfer(Solver &S, const Operation &Op) : S(S), Op(Op), Width(Op.Width) {}

  Linear run(Linear A, Linear B) {
    using enum Opcode;
    const bool Commutes = Op.Code == Mul || (Op.Code >= And && Op.Code <= Xor);
    if (Commutes && S.plain(A).single())
      std::swap(A, B);
    if (const Interval Range = S.plain(B); Range.single() && Op.Code >= Mul && Op.Code <= Xor)
      B = signExtend(uint64_t(Range.Low), Width);
    const uint64_t Bits = uint64_t(B.Constant) & maskOf(Width);
    switch (Op.Code) {
    case Add:
    case Sub: {
      const int Sign = Op.Code == Add ? 1 : -1;
      const Linear Sum = A.plus(B, Sign);
      return Sum.Lost || Sum.Count > LongestSum ? shortened(A).plus(shortened(B), Sign) : Sum;
    }
    case Mul:
      return B.constant() ? A * B.Constant : product(S.represent(A, Width), S.represent(B, Width));
    case Shl:
    case LShr:
    case AShr:
      return shift(A, natural(B));
    case UDiv:
    case URem:
    case SDiv:
    case SRem:
      if (Op.Code == URem && B.constant() && std::has_single_bit(Bits))
        return masked(A, Bits - 1);
      return divide(S.interpret(A, Width, Op.Code == SDiv || Op.Code == SRem),
                    S.interpret(B, Width, Op.Code == SDiv || Op.Code == SRem));
    case And:
      return B.constant() ? masked(A, Bits) : both(A, B);
    case Or:
    case Xor:
      if (Op.Code == Xor && B.constant() && B.Constant == -1)
        return Linear(Width == 1 ? 1 : -1) - A;
      return B.constant() && !Bits ? A : either(natural(A), natural(B));
    case Equal:
      return equal(A, B);
    case NotEqual:
      return Linear(1) - equal(A, B);
    case Resize:
      return Op.Constant >= Width ? A : S.interpret(A, unsigned(Op.Constant), false);
    case SignExtend:
      return S.interpret(A, unsigned(Op.Constant), true);
    default: {
      const bool Signed = Op.Code == SignedLess || Op.Code == SignedLessOrEqual;
      return S.notNegative(S.interpret(B, Width, Signed) - S.interpret(A, Width, Signed) -
                           (Op.Code == Less || Op.Code == SignedLess));
    }
    }
  }

  Linear equal(const Linear &A, const Linear &B) {
    const Linear Apart = A - B;
    const Int Turn = power(Width);
    Interval Range = S.plain(Apart);
    if (Range.High - Range.Low >= Turn)
      Range = S.bounds(Apart, {1 - Turn, Turn - 1});
    const Int First = ceilDiv(Range.Low, Turn), Last = floorDiv(Range.High, Turn);
    if (Apart.Lost || First < Last)
      return S.isZero(natural(A) - natural(B));
    // Even a test that is decided is recorded, since it may be what bounds a loop.
    return First == Last || magnitude(First) <= 1
               ? S.isZero(Apart - (First == Last ? First : 0) * Turn)
               : Linear(0);
  }

private:
  Linear natural(const Linear &E) { return S.interpret(E, Width, false); }

  /// A symbol that equals the expression.
  Linear shortened(const Linear &E) {
    if (E.Count <= LongestSum / 2)
      return E;
    return S.define(S.bounds(E), [&](const Linear &New) { return std::array{New - E, E - New}; });
  }

  /// The same operands within the same bounds give the same symbol. `Variant` must tell apart all
  /// else on which the rules depend.
  template <typename Maker>
  Linear derive(const Linear &A, const Linear &B, Interval Range, Maker Rules, Int Variant = 1) {
    return S.once({Int(Op.Code) | Int(Width) << 8U | Int(S.formOf(A)) << 16U | Variant << 48U,
                   A.Constant, S.formOf(B), B.Constant, Range.Low, Range.High},
                  [&] {
                    const Linear New = S.define(Range, Rules);
                    // A remainder by a power of two is a mask by now.
                    if (!New.Lost)
                      S.explainLast(Masks ? Opcode::And : Op.Code, A, B);
                    return New;
                  });
  }
  Linear derive(const Linear &A, const Linear &B, Interval Range) {
    return derive(A, B, Range, [](const Linear &) { return std::array<Linear, 0>{}; }, 0);
  }

  Linear product(const Linear &A, const Linear &B) {
    const Interval X = S.bounds(A), Y = S.bounds(B);
    const Int Left = std::max(-X.Low, X.High), Right = std::max(-Y.Low, Y.High);
    if (X.empty() || Y.empty() || Left > LargestValue / std::max<Int>(Right, 1))
      return Linear::lost();
    const auto [Low, High] =
        std::minmax({X.Low * Y.Low, X.Low * Y.High, X.High * Y.Low, X.High * Y.High});
    // A test of the product still counts after a test of a factor has narrowed it.
    const Linear First =
        S.once({Int(Op.Code) | Int(S.formOf(A)) << 16U, A.Constant, S.formOf(B), B.Constant},
               [&] { return derive(A, B, {Low, High}); });
    if (First.Lost || !S.symbol(First.Terms[0].Symbol).Range.covers({Low, High}))
      return derive(A, B, {Low, High});
    S.assume(First, {Low, High});
    return First;
  }

  Linear shift(const Linear &A, const Linear &By) {
    const Interval Bits = S.bounds(By, {0, Width - 1});
    if (Bits.empty() || Bits.Low < 0 || Bits.High >= Width)
      return Linear::lost();
    const auto Least = unsigned(Bits.Low), Most = unsigned(Bits.High);
    if (Op.Code == Opcode::Shl && Bits.single())
      return A * power(Least);
    const Linear Value = S.interpret(A, Width, Op.Code == Opcode::AShr);
    if (Op.Code != Opcode::Shl && Bits.single() && power(Least) <= LargestFactor)
      return S.quotient(Value, power(Least));
    const Interval X = S.bounds(Value);
    if (X.empty() || (Op.Code == Opcode::Shl && X.High > LargestValue >> Most))
      return Linear::lost();
    if (Op.Code == Opcode::Shl)
      return derive(Value, By, {std::max<Int>(X.Low, 0) << Least, X.High << Most});
    return derive(
        Value, By,
        {std::min(X.Low >> Least, X.Low >> Most), std::max(X.High >> Least, X.High >> Most)});
  }

  Linear divide(const Linear &A, const Linear &B) {
    const bool Remainder = Op.Code == Opcode::URem || Op.Code == Opcode::SRem;
    const Interval X = S.bounds(A, {0, Infinite}), Y = S.bounds(B, {1, Infinite});
    if (X.empty() || Y.empty() || Y.Low < 1)
      return Linear::lost();
    if (X.Low < 0)
      return derive(A, B,
                    Remainder ? Interval{1 - Y.High, Y.High - 1}
                              : Interval{X.Low / Y.Low, std::max<Int>(X.High, 0) / Y.Low});
    if (Y.single())
      return Remainder ? S.remainder(A, Y.Low) : S.quotient(A, Y.Low);
    if (Remainder)
      return derive(A, B, {0, std::min(X.High, Y.High - 1)},
                    [&](const Linear &R) { return std::array{A - R, B - R - 1}; });
    return derive(A, B, {X.Low / Y.High, X.High / Y.Low},
                  [&](const Linear &R) { return std::array{A - R}; });
  }

  Linear masked(const Linear &A, uint64_t Mask) {
    const unsigned Skipped = std::countr_zero(Mask), Kept = std::popcount(Mask);
    Linear Field = Linear::lost();
    if (Mask && Mask >> Skipped == maskOf(Kept))
      Field = Skipped + Kept == Width
                  ? A - S.remainder(A, power(Skipped))
                  : S.remainder(S.quotient(A, power(Skipped)), power(Kept)) * power(Skipped);
    return Field.Lost ? both(A, Linear(Mask)) : Field;
  }

  Linear both(const Linear &Left, const Linear &Right) {
    for (const auto &[Mask, Other] : {std::pair{&Left, &Right}, std::pair{&Right, &Left}})
      if (S.plain(*Mask) == Interval{-1, 0})
        return S.select(*Mask * -1, *Other, 0);
    Masks = true;
    const Linear A = natural(Left), B = natural(Right);
    const Int X = S.bounds(A).High, Y = S.bounds(B).High;
    const Int Ones = allOnesTo(std::max(X, Y));
    return derive(
        A, B, {0, std::min(X, Y)},
        [&](const Linear &R) { return std::array{A - R, B - R, R - A - B + Ones}; }, Ones + 1);
  }

  Linear either(const Linear &A, const Linear &B) {
    const Interval X = S.bounds(A), Y = S.bounds(B);
    const auto Above = [](const Linear &E, Int Other) {
      const Int Unit = allOnesTo(Other) + 1;
      return E.divisor() % Unit == 0 && E.Constant % Unit == 0;
    };
    if (Above(A, Y.High) || Above(B, X.High))
      return A + B;
    if (Op.Code == Opcode::Xor && B.constant() && B.Constant == allOnesTo(X.High))
      return B - A;
    const Int Most = std::min(allOnesTo(std::max(X.High, Y.High)), X.High + Y.High);
    if (Op.Code == Opcode::Xor)
      return derive(A, B, {0, Most});
    return derive(A, B, {std::max(X.Low, Y.Low), Most},
                  [&](const Linear &R) { return std::array{R - A, R - B, A + B - R}; });
  }

  Solver &S;
  const Operation &Op;
  unsigned Width;
  bool Masks = false;
};

} // namespace

Linear countNumber(Solver &S, const Operation &Op, const Linear &A) {
  const Interval X = S.bounds(S.interpret(A, Op.Width, false), {1, Infinite});
  const Int Shortest = std::bit_width(uint64_t(X.Low)), Longest = std::bit_width(uint64_t(X.High));
  switch (Counted(Op.Constant)) {
  case Counted::Ones:
    return S.fresh({X.Low > 0, Longest});
  case Counted::LeadingZeros:
    return S.fresh({Op.Width - Longest, Op.Width - Shortest});
  case Counted::TrailingZeros:
    break;
  }
  return S.fresh({0, X.Low > 0 ? Longest - 1 : Op.Width});
}

Linear calculateNumber(Solver &S, const Operation &Op, const Linear &A, const Linear &B) {
  return IntegerTransfer(S, Op).run(A, B);
}

} // namespace engine
