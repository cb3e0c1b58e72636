// The transfer functions and `assume`, against concrete integers and addresses.
#include "Laws.h"

namespace engine::laws {

uint64_t randomBits(Trial &T, unsigned Width) {
  switch (T.below(4)) {
  case 0:
    return T.below(Width + 1) & maskOf(Width); // the amount of a shift
  case 1:
    return ((1ULL << T.below(Width)) - T.below(2)) & maskOf(Width);
  case 2: {
    uint64_t Bits = T.Random();
    for (unsigned At = 0; At < 64; At += 8)
      if (!T.oneIn(3))
        Bits = T.oneIn(2) ? Bits | 0xffULL << At : Bits & ~(0xffULL << At);
    return Bits & maskOf(Width);
  }
  default:
    return T.Random() & maskOf(Width);
  }
}

std::optional<uint64_t> execute(const Operation &Op, uint64_t A, uint64_t B) {
  using enum Opcode;
  const auto Signed = [](uint64_t Bits, unsigned Width) {
    return __int128(Bits) - (__int128(Bits >> (Width - 1) & 1) << Width);
  };
  const __int128 X = Signed(A, Op.Width), Y = Signed(B, Op.Width);
  const bool Overflows = Y == -1 && A == 1ULL << (Op.Width - 1);
  const bool TooFar = B >= Op.Width + uint64_t(Op.Constant == MayShiftAllOut);
  const auto If = [&](bool Defined, auto Compute) {
    return Defined ? std::optional(uint64_t(Compute()) & maskOf(Op.Width)) : std::nullopt;
  };
  const auto Is = [&](auto Result) { return uint64_t(Result) & maskOf(Op.Width); };
  switch (Op.Code) {
  case Add:
    return Is(X + Y);
  case Sub:
    return Is(X - Y);
  case Mul:
    return Is(X * Y);
  case UDiv:
    return If(B, [&] { return A / B; });
  case URem:
    return If(B, [&] { return A % B; });
  case SDiv:
    return If(B && !Overflows, [&] { return X / Y; });
  case SRem:
    return If(B && !Overflows, [&] { return X % Y; });
  case Shl:
    return If(!TooFar, [&] { return X << B; });
  case LShr:
    return If(!TooFar, [&] { return __int128(A) >> B; });
  case AShr:
    return If(!TooFar, [&] { return X >> B; });
  case And:
    return A & B;
  case Or:
    return A | B;
  case Xor:
    return A ^ B;
  case Equal:
    return A == B;
  case NotEqual:
    return A != B;
  case Less:
    return A < B;
  case LessOrEqual:
    return A <= B;
  case SignedLess:
    return X < Y;
  case SignedLessOrEqual:
    return X <= Y;
  case SignExtend:
    return Is(Signed(A, Op.Constant));
  default:
    return Is(A);
  }
}

namespace {

constexpr unsigned SamplesPerWidth = 300;

/// An abstract integer, and one of those that it stands for.
struct Sample {
  Value Abstract;
  uint64_t Concrete = 0;
};

Sample randomInteger(Trial &T, unsigned Width) {
  Sample S{{}, randomBits(T, Width)};
  const bool Constant = T.oneIn(3);
  for (unsigned I = 0; I < bytesIn(Width); I++) {
    Cell C = Cell::unknown({Chosen});
    if (Constant || T.oneIn(2)) {
      C = Cell::of(S.Concrete >> (8 * I));
    } else if (T.oneIn(2)) {
      C.Label = Secret;
      C.Held = Payload::ofIdentity(T.Dom.Identities.fresh());
    }
    S.Abstract.set(I, C);
  }
  return S;
}

struct Case {
  Operation Op;
  Sample A, B;
  unsigned OperandWidth;
  Value Result = {};
};

Case randomCase(Trial &T, Opcode Code, unsigned Width) {
  Operation Op{Code, uint8_t(Width)};
  if (Code == Opcode::Resize || Code == Opcode::SignExtend) {
    const auto From = unsigned(1 + T.below(Code == Opcode::Resize ? 64 : Width));
    Op.Constant = From;
    return {Op, randomInteger(T, From), {}, From};
  }
  if ((Code == Opcode::Shl || Code == Opcode::LShr) && T.oneIn(2))
    Op.Constant = MayShiftAllOut;
  return {Op, randomInteger(T, Width), randomInteger(T, Width), Width};
}

template <bool (*Holds)(Trial &, const Case &, uint64_t)>
Counterexample forAllOperations(Trial &T) {
  for (auto Code = Opcode::Add; Code <= Opcode::SignExtend; Code = Opcode(int(Code) + 1))
    for (unsigned Width = 1; Width <= 64; Width++)
      for (unsigned Count = 0; Count < SamplesPerWidth; Count++) {
        Case C = randomCase(T, Code, Width);
        C.Result = T.Ops.Calculate(T.Dom, C.Op, C.A.Abstract, C.B.Abstract);
        if (const auto Bits = execute(C.Op, C.A.Concrete, C.B.Concrete);
            Bits && !Holds(T, C, *Bits))
          return "opcode " + std::to_string(int(Code)) + " from " + std::to_string(C.OperandWidth) +
                 " to " + std::to_string(Width) + " bits, on " + std::to_string(C.A.Concrete) +
                 " and " + std::to_string(C.B.Concrete);
      }
  return std::nullopt;
}

bool coversResult(Trial &, const Case &C, uint64_t Bits) { return contains(C.Result, Bits); }

/// Other secrets change no byte of the result that is not labelled secret.
bool hidesSecrets(Trial &T, const Case &C, uint64_t Bits) {
  const auto Redrawn = [&](const Sample &S) {
    uint64_t Other = S.Concrete;
    for (unsigned I = 0; I < 8; I++)
      if (S.Abstract.Labels[I] & Secret)
        Other ^= T.Random() & (0xffULL << (8 * I));
    return Other & maskOf(C.OperandWidth);
  };
  const uint64_t A = Redrawn(C.A), B = Redrawn(C.B);
  const uint64_t Changed = execute(C.Op, A, B).value_or(Bits) ^ Bits;
  for (unsigned I = 0; I < 8; I++)
    if (uint8_t(Changed >> (8 * I)) && !(C.Result.Labels[I] & C.Result.Label & Secret))
      return false;
  return true;
}

/// A pointer that is moved, subtracted or compared, on targets of 32 and 64 bits.
Counterexample coversAddresses(Trial &T) {
  constexpr int64_t Size = 64;
  for (const unsigned Width : {32, 64})
    for (unsigned Count = 0; Count < 4000; Count++) {
      T.Dom.PointerWidth = Width;
      const int64_t Scale = 1 << T.below(4), Steps = Size / Scale;
      const auto From = int64_t(T.below(Steps + 1)), To = int64_t(T.below(Steps + 1));
      const Value Start = T.Dom.pointerTo({T.Dom.Regions.to(1, Size).Rgn, From * Scale});
      const Value Index =
          T.oneIn(3) ? Value::unknown(Width, {}) : Value::of((To - From) & maskOf(Width));
      const Value Moved =
          T.Ops.Advance(T.Dom, {Opcode::Index, uint8_t(Width)}, Start, Index, Scale);
      std::array<Cell, 8> Stored;
      for (unsigned I = 0; I < bytesIn(Width); I++)
        Stored[I] = Moved.cell(I);
      const Value Loaded = Value::from(Stored.data(), bytesIn(Width));

      bool Holds = mayPointAt(T.Dom, Moved.pointer(), 1, To * Scale) &&
                   Loaded.pointer() == Moved.pointer() && Loaded.KnownBytes == Moved.KnownBytes;
      const uint64_t Base = 4096 * (1 + T.below(1000));
      for (const Opcode Code :
           {Opcode::Sub, Opcode::Equal, Opcode::NotEqual, Opcode::Less, Opcode::LessOrEqual}) {
        const Operation Op{Code, uint8_t(Width)};
        const Value Result = T.Ops.Calculate(T.Dom, Op, Loaded, Start);
        Holds &= contains(Result, *execute(Op, Base + To * Scale, Base + From * Scale)) &&
                 !(Result.Label & Address) && (Result.known() || !Index.known());
      }
      if (!Holds)
        return std::to_string(Width) + " bits, from element " + std::to_string(From) + " to " +
               std::to_string(To);
    }
  return std::nullopt;
}

template <bool (*Holds)(Trial &, const Sample &, bool, const std::optional<Value> &)>
Counterexample forAllEdges(Trial &T) {
  for (unsigned Width = 1; Width <= 64; Width++)
    for (unsigned Count = 0; Count < SamplesPerWidth; Count++) {
      const Sample S = randomInteger(T, Width);
      Edge E{{}, T.oneIn(2)};
      for (uint64_t Cases = T.below(4); Cases > 0; Cases--)
        E.Values.push_back(T.oneIn(3) ? S.Concrete : randomBits(T, Width));
      const bool Taken = (std::ranges::count(E.Values, S.Concrete) > 0) != E.Complement;
      if (!Holds(T, S, Taken, T.Ops.Assume(T.Dom, S.Abstract, E)))
        return std::to_string(Width) + " bits, on " + std::to_string(S.Concrete);
    }
  return std::nullopt;
}

bool onlyNarrows(Trial &, const Sample &S, bool, const std::optional<Value> &Narrowed) {
  if (!Narrowed)
    return true;
  if (Narrowed->known())
    return contains(S.Abstract, Narrowed->Bits);
  return !(S.Abstract.KnownBytes & ~Narrowed->KnownBytes) && Narrowed->Bits == S.Abstract.Bits &&
         !without(Narrowed->Label, S.Abstract.Label);
}

bool keepsTakers(Trial &, const Sample &S, bool Taken, const std::optional<Value> &Narrowed) {
  return !Taken || (Narrowed && contains(*Narrowed, S.Concrete));
}

/// Plants a fault that computes one operation as another.
template <Opcode Real, Opcode Wrong> void confuse(Subject &Ops) {
  Ops.Calculate = [](Domain &Dom, Operation Op, const Value &A, const Value &B) {
    if (Op.Code == Real && !(A.known() && B.known()))
      Op.Code = Wrong;
    return calculate(Dom, Op, A, B);
  };
}

void zeroExtendIndex(Subject &Ops) {
  Ops.Advance = [](Domain &Dom, const Operation &Op, const Value &Ptr, const Value &Index,
                   int64_t Scale) {
    Value Moved = advance(Dom, Op, Ptr, Index, Scale);
    if (Index.known())
      Moved.Bits = Ptr.Bits + Index.Bits * Scale;
    return Moved;
  };
}

void forgetCondition(Subject &Ops) {
  Ops.Assume = [](const Domain &, const Value &, const Edge &) { return Value::unknown(64, {}); };
}

void takeFirstCase(Subject &Ops) {
  Ops.Assume = [](const Domain &Dom, const Value &Condition, const Edge &E) {
    return E.Complement || E.Values.empty() ? Dom.assume(Condition, E)
                                            : Dom.assume(Condition, {{E.Values[0]}});
  };
}

} // namespace

std::vector<Law> transferLaws() {
  return {
      {"a transfer covers its results",
       forAllOperations<coversResult>,
       {{"a shift loses the sign", confuse<Opcode::AShr, Opcode::LShr>},
        {"a sum has no carry", confuse<Opcode::Add, Opcode::Xor>}}},
      {"a transfer labels what depends on a secret",
       forAllOperations<hidesSecrets>,
       {{"a carry has no label", confuse<Opcode::Add, Opcode::Xor>}}},
      {"a transfer covers its addresses",
       coversAddresses,
       {{"an index has no sign", zeroExtendIndex}}},
      {"assume only narrows",
       forAllEdges<onlyNarrows>,
       {{"the condition is forgotten", forgetCondition}}},
      {"assume keeps what takes the edge",
       forAllEdges<keepsTakers>,
       {{"one case stands for all", takeFirstCase}}},
  };
}

} // namespace engine::laws
