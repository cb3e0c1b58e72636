#include "domain/Transfer.h"

#include <bit>

namespace engine {

namespace {

/// Masks and moduli up to a page are taken to be about alignment. Soundness depends on it: only
/// the bits within a page say nothing about where the TA is loaded.
constexpr uint64_t LargestAlignment = 4096;

/// Builds a result out of bytes that are known, moved or computed.
struct ResultBuilder {
  Value Result;

  void known(unsigned I, unsigned Byte) { Result.Bits |= uint64_t(Byte & 0xffU) << (8 * I); }
  void unknown(unsigned I, LabelSet Label) {
    Result.KnownBytes &= uint8_t(~(1U << I));
    Result.Labels[I] = Label;
    Result.Label |= Label;
  }
  void mixed(unsigned I, LabelSet Label) { unknown(I, computed(Label)); }
  void moved(unsigned I, const Value &From, unsigned J) {
    if (From.known(J))
      return known(I, From.byte(J));
    unknown(I, From.Labels[J]);
    Result.Payloads[I] = From.Payloads[J];
    Result.ForeignBytes |= ((From.ForeignBytes >> J) & 1U) << I;
  }
};

Value bitwise(const Operation &Op, const Value &A, const Value &B) {
  const int Neutral = Op.Code == Opcode::And ? 0xff : 0;
  const int Absorbing = Op.Code == Opcode::And ? 0 : Op.Code == Opcode::Or ? 0xff : -1;
  ResultBuilder Out;
  for (unsigned I = 0; I < bytesIn(Op.Width); I++) {
    const int X = A.known(I) ? A.byte(I) : -2, Y = B.known(I) ? B.byte(I) : -2;
    if (X == Absorbing || Y == Absorbing)
      Out.known(I, Absorbing);
    else if (X == Neutral || Y == Neutral)
      Out.moved(I, X == Neutral ? B : A, I);
    else if (X >= 0 && Y >= 0)
      Out.known(I, Op.Code == Opcode::And ? X & Y : Op.Code == Opcode::Or ? X | Y : X ^ Y);
    else
      Out.mixed(I, A.Labels[I] | B.Labels[I]);
  }
  return Out.Result;
}

/// A carry moves upwards, so a byte depends on those below it.
Value carrying(const Operation &Op, const Value &A, const Value &B) {
  ResultBuilder Out;
  bool Carry = false;
  LabelSet Below = 0;
  for (unsigned I = 0; I < bytesIn(Op.Width); I++) {
    if (!Carry && Op.Code != Opcode::Mul && B.is(I, 0)) {
      Out.moved(I, A, I);
    } else if (!Carry && Op.Code == Opcode::Add && A.is(I, 0)) {
      Out.moved(I, B, I);
    } else {
      Carry = true;
      Below |= A.Labels[I] | B.Labels[I];
      Out.mixed(I, Below);
    }
  }
  return Out.Result;
}

/// Bit n of the result is bit n + `By` of `A`, which is `Width` bits wide.
Value shifted(const Value &A, unsigned Width, int By, bool Signs, unsigned ResultWidth) {
  const int Count = int(bytesIn(Width)), Top = Count - 1;
  // The bytes above the value: copies of its sign, or zeros.
  const bool FillKnown = !Signs || A.known(Top);
  const uint64_t Bits = Signs && FillKnown ? signExtend(A.Bits, Width) : A.Bits;
  const unsigned Fill = Signs && int64_t(Bits) < 0 ? 0xff : 0;
  auto IsKnown = [&](int J) { return J < 0 || (J > Top ? FillKnown : A.known(J)); };
  auto ByteAt = [&](int J) -> unsigned {
    return J < 0 ? 0 : J > Top ? Fill : uint8_t(Bits >> (8 * J));
  };
  auto LabelAt = [&](int J) -> LabelSet { return IsKnown(J) ? 0 : A.Labels[std::min(J, Top)]; };

  ResultBuilder Out;
  const int Whole = By >> 3, Part = By & 7;
  for (int I = 0; I < int(bytesIn(ResultWidth)); I++) {
    const int Low = I + Whole, High = Part ? Low + 1 : Low;
    if (IsKnown(Low) && IsKnown(High))
      Out.known(I, (ByteAt(Low) | ByteAt(High) << 8U) >> Part);
    else if (!Part && Low <= Top)
      Out.moved(I, A, Low);
    else
      Out.mixed(I, LabelAt(Low) | LabelAt(High));
  }
  return Out.Result;
}

Value onUnknowns(const Operation &Op, const Value &A, const Value &B, Taint Both) {
  switch (Op.Code) {
  case Opcode::And:
  case Opcode::Or:
  case Opcode::Xor:
    return bitwise(Op, A, B);
  case Opcode::Mul:
    if ((A.known() && !A.Bits) || (B.known() && !B.Bits))
      return Value::of(0);
    for (auto [Factor, Other] : {std::pair{&B, &A}, std::pair{&A, &B}})
      if (Factor->known() && std::has_single_bit(Factor->Bits))
        return shifted(*Other, Op.Width, -std::countr_zero(Factor->Bits), false, Op.Width);
    [[fallthrough]];
  case Opcode::Add:
  case Opcode::Sub:
    return carrying(Op, A, B);
  case Opcode::Resize:
    return shifted(A, Op.Width, 0, false, Op.Width);
  case Opcode::SignExtend:
    return shifted(A, unsigned(Op.Constant), 0, true, Op.Width);
  default:
    break;
  }
  if (isShift(Op.Code) && B.known() && B.Bits < Op.Width + uint64_t(Op.Constant))
    return shifted(A, Op.Width, Op.Code == Opcode::Shl ? -int(B.Bits) : int(B.Bits),
                   Op.Code == Opcode::AShr, Op.Width);
  return Value::unknown(isComparison(Op.Code) ? 1 : Op.Width, Both);
}

/// Whether two pointers are surely at the same one of their places, or are both null.
bool inStep(const Region &Left, const Region &Right) {
  return Left.Which && Left.Which == Right.Which && Left.Targets == Right.Targets &&
         std::ranges::none_of(Left.Targets, &Target::Step) &&
         std::ranges::all_of(Left.Targets, [&](const Target &Tgt) {
           return std::ranges::count(Left.Targets, Tgt.Tag, &Target::Tag) == 1 &&
                  (Tgt.Instance || !Tgt.ended());
         });
}

/// The offset in its object, if the pointer is in one array and is not null, or is `InStep`.
Linear placeOf(Domain &Dom, const Value &Ptr, bool InStep) {
  const Region &Rgn = Dom.Regions[Ptr.Rgn];
  return InStep || (Rgn.exact() && !Rgn.Nullable) ? Dom.offsetOf(Ptr) + int64_t(Ptr.Bits)
                                                  : Linear::lost();
}

Value withNumber(Domain &Dom, const Linear &E, unsigned Width, Taint T) {
  if (E.constant())
    return Value::of(uint64_t(E.Constant) & maskOf(Width));
  Value V = Value::unknown(Width, T);
  if (Dom.Symbolic)
    Dom.setNumber(V, E, Width);
  return V;
}

/// Of two places in one object. Their order is that of their offsets unless an address wraps.
Linear comparePlaces(Domain &Dom, const Operation &Op, const Linear &A, const Linear &B) {
  if (A.Lost || B.Lost)
    return Linear::lost();
  if (Op.Code == Opcode::Equal || Op.Code == Opcode::NotEqual)
    return calculateNumber(Dom.Numbers, Op, A, B);
  const Interval Near{-Int(LargestAlignment), power(Dom.PointerWidth * 3 / 4)};
  for (const Linear *Place : {&A, &B})
    if (!Near.covers(Dom.Numbers.plain(*Place)) && !Near.covers(Dom.Numbers.bounds(*Place, Near)))
      return Linear::lost();
  return Dom.Numbers.notNegative(B - A -
                                 (Op.Code == Opcode::Less || Op.Code == Opcode::SignedLess));
}

/// Whether the host can move a pointer further than `Slack` from its object. How it then compares
/// depends on where that object is.
bool strays(Domain &Dom, const Value &Ptr, Int Slack) {
  if (!Ptr.Rgn || !Ptr.Num || !(Ptr.Label & (Chosen | Forged)))
    return false;
  const Linear Further = Dom.offsetOf(Ptr) + int64_t(Ptr.Bits);
  return std::ranges::any_of(Dom.Regions[Ptr.Rgn].Targets, [&](const Target &Tgt) {
    const Interval Near{-Slack - Tgt.Offset, Slack + Tgt.High - Tgt.Offset};
    return !Near.covers(Dom.Numbers.plain(Further)) &&
           !Near.covers(Dom.Numbers.bounds(Further, Near, Effort::Utmost));
  });
}

/// Whether a byte may be part of a select by a mask, or may be raw.
bool mayKeepMarks(const Operation &Op, const Value &A, const Value &B) {
  const LabelSet Labels = A.Label | B.Label;
  if (!(Labels & Secret) || (Labels & (Followed | Tested)))
    return Labels & (Followed | Tested);
  if (scales(Op.Code))
    return !((A.Label & Secret ? B : A).Label & Secret) && !A.known() && !B.known();
  if (Op.Code == Opcode::And)
    return !(A.Label & B.Label & Secret) && !A.known() && !B.known();
  return (Op.Code == Opcode::Xor && (Labels & Plain)) ||
         (uint32_t(A.Payloads[0]) | uint32_t(B.Payloads[0])) >= IdentityTable::PairBit;
}

/// No object lies this near to zero.
bool isSentinel(const Value &V, unsigned Width) {
  return V.known() && magnitude(signExtend(V.Bits, Width)) <= LargestAlignment;
}

/// Whether an external's pointer is a sentinel, or is the same as another, tells nothing of its
/// address.
bool comparesWholePointers(const Domain &Dom, const Operation &Op, const Value &A, const Value &B) {
  const auto IsWhole = [&](const Value &V) {
    return std::ranges::all_of(std::span(V.Labels).first(bytesIn(Dom.PointerWidth)),
                               [](LabelSet Label) { return Label & Opaque; });
  };
  if (IsWhole(A) && IsWhole(B))
    return Op.Code == Opcode::Equal || Op.Code == Opcode::NotEqual;
  return isComparison(Op.Code) &&
         ((IsWhole(A) && isSentinel(B, Op.Width)) || (IsWhole(B) && isSentinel(A, Op.Width)));
}

bool sameSingleObject(const Domain &Dom, const Region &Left, const Region &Right) {
  if (Left.Targets.empty() || Right.Targets.empty())
    return false;
  const Target &First = Left.Targets[0];
  const bool Several = Dom.Symbolic && (First.ended() || Dom.Summaries.contains(First.Obj));
  const auto Same = [&](const Target &Tgt) {
    return Tgt.Obj == First.Obj && (!Several || (Tgt.Instance && Tgt.Instance == First.Instance));
  };
  return std::ranges::all_of(Left.Targets, Same) && std::ranges::all_of(Right.Targets, Same);
}

/// Whether a pointer that knows which of its places it is at is at `Place`. Lost if that is open.
Linear isAt(Domain &Dom, const Value &Ptr, const Value &Place) {
  const Region &Own = Dom.Regions[Ptr.Rgn], &One = Dom.Regions[Place.Rgn];
  if (!Own.Which || !One.exact() || One.Targets[0].ended() ||
      std::ranges::any_of(Own.Targets, &Target::ended) || One.Nullable || Ptr.Num || Place.Num)
    return Linear::lost();
  const ObjectId Id = One.Targets[0].Obj;
  const auto Found = std::ranges::find(Own.Targets, Id, &Target::Obj);
  if (std::ranges::count(Own.Targets, Id, &Target::Obj) != 1 || Found->Step ||
      std::ranges::count(Own.Targets, Found->Tag, &Target::Tag) != 1 ||
      Found->Offset + Ptr.Bits != Place.Bits || Dom.Summaries.contains(Id) ||
      Dom.Aliases.contains(Id))
    return Linear::lost();
  return Dom.Numbers.isZero(Dom.Numbers[Own.Which] - Found->Tag);
}

bool neverEqual(const Domain &Dom, const Region &Left, const Region &Right) {
  const auto Group = [&](ObjectId Id) {
    const auto Found = Dom.Aliases.find(Id);
    return Found == Dom.Aliases.end() ? -int64_t(Id) : int64_t(Found->second);
  };
  for (const Target &One : Left.Targets)
    for (const Target &Other : Right.Targets)
      if (Group(One.Obj) == Group(Other.Obj) || (Dom.Symbolic && (One.ended() || Other.ended())))
        return false;
  return !(Left.Nullable && Right.Nullable);
}

/// The bytes from a pointer to the end of its array, if that is on the stack. Otherwise zero.
int64_t roomAhead(const Domain &Dom, const Value &Ptr) {
  const Region &Rgn = Dom.Regions[Ptr.Rgn];
  if (Ptr.Num || !Rgn.exact() || Rgn.Nullable || !(Rgn.Targets[0].Obj & StackObject))
    return 0;
  const Target &Tgt = Rgn.Targets[0];
  const int64_t At = Tgt.Offset + int64_t(Ptr.Bits);
  return Tgt.High < Target::Unbounded && At >= Tgt.Low ? std::max<int64_t>(Tgt.High - At, 0) : 0;
}

Value onAddresses(Domain &Dom, const Operation &Op, const Value &A, const Value &B) {
  const Region &Left = Dom.Regions[A.Rgn], &Right = Dom.Regions[B.Rgn];
  const Value &Addr = A.Rgn ? A : B, &Other = A.Rgn ? B : A;
  Taint T{computed(A.Label), A.Trace};
  T.add(computed(B.Label), B.Trace);
  const bool InStep = inStep(Left, Right) && !Dom.lacksInstance(A.Rgn);
  const bool Related = InStep || sameSingleObject(Dom, Left, Right);

  if (isComparison(Op.Code)) {
    const bool Comparable = Other.Rgn || (Other.known() && Other.Bits == 0);
    const bool Equality = Op.Code == Opcode::Equal || Op.Code == Opcode::NotEqual;
    const Int Slack = Related || !Other.Rgn ? power(Dom.PointerWidth * 3 / 4) : LargestAlignment;
    if (!(Equality && Related) && Dom.Symbolic && (strays(Dom, A, Slack) || strays(Dom, B, Slack)))
      return withNumber(Dom, Linear::lost(), 1, {LabelSet(T.Label | Address | PerCall), T.Trace});
    if (Related && (Dom.Symbolic || !(Equality && Dom.Summaries.contains(Left.Targets[0].Obj))))
      return withNumber(
          Dom, comparePlaces(Dom, Op, placeOf(Dom, A, InStep), placeOf(Dom, B, InStep)), 1, T);
    if (const Region &Own = Dom.Regions[Addr.Rgn];
        Equality && Comparable && !Other.Rgn && Own.Nullable && Own.Which && !Own.NullMoved) {
      const Linear Null = Dom.Numbers.isZero(Dom.Numbers[Own.Which]);
      return withNumber(Dom, Op.Code == Opcode::Equal ? Null : Linear(1) - Null, 1, T);
    }
    if (Equality && Comparable && neverEqual(Dom, Left, Right))
      return Value::of(Op.Code == Opcode::NotEqual);
    if (const Linear Same = !Equality || !Other.Rgn ? Linear::lost()
                            : Left.Which            ? isAt(Dom, A, B)
                                                    : isAt(Dom, B, A);
        !Same.Lost)
      return withNumber(Dom, Op.Code == Opcode::Equal ? Same : Linear(1) - Same, 1, T);
    // Where an object lies may differ from call to call.
    T.Label |= Related || (Equality && Comparable) ? 0 : PerCall;
    // A constant such as -1 is a sentinel. A number that varies could search for the address.
    const bool IsFixed = Equality && Other.known() && !Addr.Num;
    T.Label |= Comparable || IsFixed || isSentinel(Other, Op.Width) ? 0 : Address;
    return withNumber(Dom, Linear::lost(), 1, T);
  }
  const auto UpTo = [&](uint64_t Most, Taint Why) {
    return withNumber(Dom, Dom.Symbolic ? Dom.Numbers.fresh({0, Most}) : Linear::lost(), Op.Width,
                      Why);
  };
  const bool Whole = Op.Width == Dom.PointerWidth;
  if (Whole && Op.Code == Opcode::Sub && Related)
    return withNumber(Dom, placeOf(Dom, A, InStep) - placeOf(Dom, B, InStep), Op.Width, T);
  // A test for overlap: neither of two objects begins within the other.
  if (Whole && Op.Code == Opcode::Sub && Dom.Symbolic && roomAhead(Dom, A) && roomAhead(Dom, B) &&
      neverEqual(Dom, Left, Right))
    return withNumber(Dom,
                      Dom.Numbers.fresh({roomAhead(Dom, B), power(Op.Width) - roomAhead(Dom, A)}),
                      Op.Width, {LabelSet(T.Label | Address | PerCall), T.Trace});
  if (Whole && !Other.Rgn) {
    if (Op.Code == Opcode::Add || (Op.Code == Opcode::Sub && A.Rgn))
      return advance(Dom, Op, Addr, Other, Op.Code == Opcode::Add ? 1 : -1);
    if (Op.Code == Opcode::And && Other.known() &&
        (~Other.Bits & maskOf(Op.Width)) < LargestAlignment)
      return advance(Dom, Op, Addr, UpTo(~Other.Bits & maskOf(Op.Width), {PerCall}), -1);
  }
  // Alignment says nothing about where the TA is.
  const bool Alignment =
      Other.known() && (Op.Code == Opcode::And
                            ? Other.Bits < LargestAlignment
                            : Op.Code == Opcode::URem && A.Rgn && Other.Bits <= LargestAlignment &&
                                  std::has_single_bit(Other.Bits));
  T.Label |= Alignment ? PerCall : Address | PerCall;
  return Alignment ? UpTo(Other.Bits - (Op.Code == Opcode::URem), T) : Value::unknown(Op.Width, T);
}

} // namespace

Value calculate(Domain &Dom, const Operation &Op, const Value &A, const Value &B) {
  if (A.known() && B.known()) {
    const std::optional<uint64_t> Bits = fold(Op, A.Bits, B.Bits);
    return Bits ? Value::of(*Bits & maskOf(Op.Width)) : Value::unknown(Op.Width, {});
  }
  if (A.Rgn || B.Rgn)
    return onAddresses(Dom, Op, A, B);
  if (((A.Label | B.Label) & Opaque) && comparesWholePointers(Dom, Op, A, B)) {
    Taint Both{computed(without(A.Label, Opaque)), A.Trace};
    Both.add(computed(without(B.Label, Opaque)), B.Trace);
    return Value::unknown(1, Both);
  }
  Taint Both{computed(A.Label), A.Trace};
  Both.add(computed(B.Label), B.Trace);
  Value Result = onUnknowns(Op, A, B, Both);
  Result.Bits &= maskOf(Op.Width);
  Result.Trace = Both.Trace;
  if (mayKeepMarks(Op, A, B))
    keepMarks(Dom, Op, A, B, Result);
  if (!Op.Tracked || Result.known())
    return Result;
  // Where the operands have no numbers, a relation to them is of no use.
  if (!A.Num && !B.Num && Op.Code == Opcode::Xor && !A.known() && !B.known())
    return Result;
  if (!A.Num && Op.Code == Opcode::And && B.known()) {
    Dom.setNumber(Result, Dom.Numbers.fresh({0, B.Bits}), Op.Width);
    return Result;
  }
  const bool Resizes = Op.Code >= Opcode::Resize;
  const Linear Left = Dom.numberOf(A, Resizes ? unsigned(Op.Constant) : Op.Width);
  const Linear Right = Resizes ? Linear() : Dom.numberOf(B, Op.Width);
  Linear Number = calculateNumber(Dom.Numbers, Op, Left, Right);
  // With a symbol for each bit, a sum of bits is bounded without a search.
  if (Dom.Thorough && Op.Code == Opcode::And && B.known() && B.Bits == 1 && Number.Count > 1)
    Number = Dom.Numbers.define(
        {0, 1}, [&](const Linear &Bit) { return std::array{Bit - Number, Number - Bit}; });
  std::optional<Table> Cases;
  if (Dom.Thorough)
    Cases = Dom.Tables.calculate(Dom.Numbers, Op, {Left, A.Num}, {Right, Resizes ? 0 : B.Num});
  if (Cases)
    Number = Cases->narrow(Dom.Numbers, Number);
  if (isComparison(Op.Code) && Number.constant())
    return Value::of(uint64_t(Number.Constant));
  Dom.setNumber(Result, Number, isComparison(Op.Code) ? 1 : Op.Width);
  if (Cases)
    Dom.Tables.keep(Result.Num, std::move(*Cases));
  return Result;
}

Value advance(Domain &Dom, const Operation &Op, const Value &Ptr, const Value &Index,
              int64_t Scale) {
  if (const Region &Rgn = Dom.Regions[Ptr.Rgn];
      Ptr.Rgn && Rgn.Nullable && !Rgn.NullMoved && !(Index.known() && !Index.Bits)) {
    Value Marked = Ptr;
    Region Places = Dom.Regions.resolve(Ptr.pointer());
    Places.NullMoved = true;
    Dom.setRegion(Marked, std::move(Places));
    return advance(Dom, Op, Marked, Index, Scale);
  }
  if (Index.known() && (Ptr.Rgn || Ptr.known())) {
    Value Moved = Ptr;
    const uint64_t Sum = Ptr.Bits + Index.Bits * uint64_t(Scale);
    const int64_t Signed = signExtend(Sum, Dom.PointerWidth);
    if (Ptr.Rgn && magnitude(Signed) > Farthest)
      return Dom.pointerTo(Dom.Regions.addMultiple(Ptr.pointer(), 1), Ptr.taint());
    Moved.Bits = Ptr.Rgn ? uint64_t(Signed) : Sum & maskOf(Dom.PointerWidth);
    return Moved;
  }
  Taint T{without(Ptr.Label, Plain), Ptr.Trace};
  T.add(operandTaint(Index));
  if (!Ptr.Rgn)
    return Value::unknown(Dom.PointerWidth, T);
  if (Dom.Symbolic) {
    const Linear Steps =
        Dom.Numbers.represent(Dom.numberOf(Index, Dom.PointerWidth), Dom.PointerWidth);
    const Linear Offset = Dom.offsetOf(Ptr).plus(Steps, Scale);
    // What a table gives for a raw index is as telling as the index.
    T.Label |= Index.Label & Followed ? Index.Label & Copied : 0;
    Value Moved =
        Dom.pointerTo(Offset.Lost ? Dom.Regions.addMultiple(Ptr.pointer(), 1) : Ptr.pointer(), T);
    Moved.Num = Dom.Numbers.keep(Offset);
    return Moved;
  }
  const std::array<int64_t, 2> Question{Ptr.Rgn, int64_t(Ptr.Bits)};
  if (Op.Asked != Question) {
    const Pointer Anywhere = Dom.Regions.addRange(
        Ptr.pointer(), std::max<int64_t>(std::abs(Scale), 1), Op.Range.Least, Op.Range.Count);
    Op.Asked = Question;
    Op.Answer = {Anywhere.Rgn, Anywhere.Displacement};
  }
  return Dom.pointerTo({RegionId(Op.Answer[0]), Op.Answer[1]}, T);
}

} // namespace engine
