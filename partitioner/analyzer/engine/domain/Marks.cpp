// How far a secret byte stays recognisable, for the plain-copy rule.
//
// A raw byte keeps its marks through any computation with itself or with public data, and through
// any rearrangement of bits. It loses them when it is mixed with another secret byte, unless a
// public mask can take that byte away or it may be unset. It gets them back when the mixing is
// undone.
#include "domain/Transfer.h"

#include <bit>
#include <span>

namespace engine {

namespace {

/// Whether two are one byte, or one is among those that the other was picked from.
bool related(const IdentityTable &Ids, Identity A, Identity B) {
  const Identity Own = Ids.unmasked(A), Other = Ids.unmasked(B);
  return Own && Other && (Own == Other || Ids.isAmong(Own, Other) || Ids.isAmong(Other, Own));
}

/// The secret bytes from which one byte is computed.
class Sources {
public:
  explicit Sources(Domain &Dom) : Ids(Dom.Identities), Groups(Dom.Groups) {}

  void add(const Value &V, int First, int Last) {
    for (int I = std::max(First, 0); I <= std::min(Last, 7); I++)
      if (V.Labels[I] & Secret)
        add({V.Labels[I], V.payload(I).identity()});
  }
  void add(Source Each) {
    if (Each.Label & Tested) {
      const Source Subject = Ids.subjectOf(Each.Id);
      Each.Id = Subject.Id;
      Behind |= Subject.Label;
    }
    Several |= !All.empty() && !related(Ids, Each.Id, All.back().Id);
    All.push_back(Each);
    if (Each.Label & (Followed | Tested))
      Marks = {LabelSet(Marks.Label | (Each.Label & (Copied | Tested))),
               Ids.either(Marks.Id, Each.Id)};
  }

  /// The marks that are left when they are mixed, and what the mixture hides.
  Source mixed() {
    if (!Several)
      return moved();
    if (std::ranges::all_of(All, surelySecret, &Source::Label))
      return {};
    return Groups.mix(All,
                      [&](const Source &A, const Source &B) { return !related(Ids, A.Id, B.Id); });
  }

  /// The marks of a verdict on them.
  Source tested() {
    return Several || !Marks.Label ? Source() : Source{Tested, Ids.verdictOn(subject())};
  }
  /// The marks that are left when their bits are only rearranged.
  Source moved() { return Marks.Label == Tested ? tested() : Marks; }

  /// The marks of the one byte that they are, or are verdicts on.
  Source subject() const {
    return Several ? Source() : Source{(Marks.Label | Behind) & Copied, Marks.Id};
  }

  Source Marks{};

private:
  IdentityTable &Ids;
  GroupTable &Groups;
  std::vector<Source> All;
  bool Several = false;
  LabelSet Behind = 0;
};

void mark(Value &V, unsigned I, Source Marks) {
  V.Labels[I] |= Marks.Label & (Copied | Tested);
  V.Label |= V.Labels[I];
  V.Payloads[I] = Payload::ofIdentity(Marks.Id).packed();
}

void markMixture(Value &V, unsigned I, Source Mixed) {
  V.Labels[I] |= Mixed.Label & Hiding;
  V.Label |= V.Labels[I];
  if (Mixed.Label & (Copied | Tested))
    mark(V, I, Mixed);
}

/// For a byte that public data may have made zero.
void doubt(Value &V, unsigned I) {
  V.Labels[I] = without(V.Labels[I], Hiding);
  V.Label = without(V.Label, Hiding);
  for (const LabelSet Each : V.Labels)
    V.Label |= Each & Hiding;
}

/// The bits that may be set.
uint64_t possible(const Value &V) {
  uint64_t Bits = V.Bits;
  for (unsigned I = 0; I < 8; I++)
    if (!V.known(I))
      Bits |= ~V.Clear & 0xffULL << (8 * I);
  return Bits;
}

using Mixing = IdentityTable::Pair::Kind;

/// A byte is followed through this many masks, as code with up to five shares applies them.
constexpr unsigned MostMasks = 4;

/// The bytes that were mixed into one, all by XOR or all by adding and subtracting.
class Terms {
public:
  Terms(Domain &Dom, bool ByXor) : Ids(Dom.Identities), Groups(Dom.Groups), ByXor(ByXor) {}

  void add(Source Each, bool Negated, unsigned Depth = MostMasks) {
    const IdentityTable::Pair *Parts = Ids.pairOf(Each.Id);
    if (Parts && Depth && (Parts->Of == Mixing::Xor) == ByXor) {
      add({Parts->Labels[0], Parts->Ids[0]}, Negated, Depth - 1);
      add({Parts->Labels[1], Parts->Ids[1]}, Negated != (Parts->Of == Mixing::Difference),
          Depth - 1);
      return;
    }
    for (unsigned I = 0; I < Count && Each.Id; I++)
      if (All[I].Byte.Id == Each.Id && (ByXor || All[I].Negated != Negated)) {
        All[I] = All[--Count];
        Cancelled = true;
        return;
      }
    All[Count++] = {Each, Negated};
  }

  /// What is left, if any two cancel out.
  Source rest() {
    if (!Count || Count > MostMasks + 1)
      return {};
    for (const Term &T : std::span(All).first(Count))
      if ((T.Byte.Label & Followed) && mayStandAlone(T))
        return T.Byte;
    if (!Cancelled)
      return {};
    std::partition(All.begin(), All.begin() + Count, [](const Term &T) { return !T.Negated; });
    Source Sum = All[0].Byte;
    for (const Term &T : std::span(All).subspan(1, Count - 1)) {
      const Mixing Of = ByXor ? Mixing::Xor : T.Negated ? Mixing::Difference : Mixing::Sum;
      Sum = {0, Ids.pair({{Sum.Id, T.Byte.Id}, {Sum.Label, T.Byte.Label}, Of})};
    }
    return Sum;
  }

private:
  struct Term {
    Source Byte;
    bool Negated;
  };

  /// Whether the others may cancel in pairs, or be unset. Those that were picked from the same
  /// bytes as this one count as different, since only their indices could tell.
  bool mayStandAlone(const Term &Own) {
    std::vector<Term> Masks;
    bool Paired = Cancelled;
    for (const Term &Each : std::span(All).first(Count)) {
      const auto Twin = std::ranges::find_if(Masks, [&](const Term &T) {
        return (ByXor || T.Negated != Each.Negated) && Ids.mayBeSame(T.Byte.Id, Each.Byte.Id);
      });
      if (&Each == &Own)
        continue;
      if (Twin == Masks.end()) {
        Masks.push_back(Each);
      } else if (!Ids.mayBeSame(Own.Byte.Id, Each.Byte.Id)) {
        Masks.erase(Twin);
        Paired = true;
      }
    }
    return Paired && std::ranges::none_of(Masks, [&](const Term &T) {
             return !(Own.Byte.Label & Filled) || Groups.hides(T.Byte, Own.Byte);
           });
  }

  IdentityTable &Ids;
  GroupTable &Groups;
  bool ByXor, Cancelled = false;
  std::array<Term, 2U << MostMasks> All;
  unsigned Count = 0;
};

/// Whether a byte is made of one that has marks, by few enough masks that one more may follow.
bool hidesMarks(const IdentityTable &Ids, Identity Mixed, unsigned Depth = MostMasks - 1) {
  const IdentityTable::Pair *Parts = Ids.pairOf(Mixed);
  return Parts && Depth &&
         (((Parts->Labels[0] | Parts->Labels[1]) & Followed) ||
          hidesMarks(Ids, Parts->Ids[0], Depth - 1) || hidesMarks(Ids, Parts->Ids[1], Depth - 1));
}

/// The steps of `a ^ (mask & (a ^ b))` and of `(a & mask) | (b & ~mask)`.
bool followSelect(Domain &Dom, Opcode Code, const Value &A, const Value &B, unsigned I,
                  Value &Out) {
  IdentityTable &Ids = Dom.Identities;
  const Source X{A.Labels[I], A.payload(I).identity()}, Y{B.Labels[I], B.payload(I).identity()};
  const bool BothSecret = X.Label & Y.Label & Secret;
  if (Code == Opcode::And) {
    const Source &Own = X.Label & Secret ? X : Y;
    if (BothSecret || A.known(I) || B.known(I) || !(Own.Label & Secret))
      return false;
    mark(Out, I, {Own.Label, Ids.masked(Own.Id)});
    doubt(Out, I);
    return true;
  }
  Source Kept{};
  const auto Keep = [&](Source Each) {
    Kept = {LabelSet(Kept.Label | (Each.Label & Copied)), Ids.either(Kept.Id, Each.Id)};
  };
  for (const auto &[One, Other] : {std::pair{X, Y}, std::pair{Y, X}}) {
    if (const IdentityTable::Pair *Mixed = Ids.pairOf(Ids.unmasked(One.Id));
        Mixed && Other.Id && Mixed->Of != Mixing::Sum)
      for (const unsigned Side : {0, 1})
        if (Mixed->Ids[Side] == Ids.unmasked(Other.Id))
          Keep({Mixed->Labels[!Side], Mixed->Ids[!Side]});
    if ((Other.Label & Secret) && (Ids.isMasked(One.Id) || Ids.isSparse(One.Id) ||
                                   (Code == Opcode::Or && !BothSecret && Ids.isMasked(Other.Id))))
      Keep(Other);
  }
  const bool Mixes = BothSecret && Code != Opcode::Or && X.Id != Y.Id;
  const Mixing Of = Code == Opcode::Xor   ? Mixing::Xor
                    : Code == Opcode::Add ? Mixing::Sum
                                          : Mixing::Difference;
  if (Mixes && !Kept.Label && !Kept.Id && (Ids.pairOf(X.Id) || Ids.pairOf(Y.Id))) {
    Terms Mixed(Dom, Of == Mixing::Xor);
    Mixed.add(X, false);
    Mixed.add(Y, Of == Mixing::Difference);
    Keep(Mixed.rest());
  }
  if (Kept.Label || Kept.Id)
    mark(Out, I, Kept);
  else if (Mixes &&
           (((X.Label | Y.Label) & (Of == Mixing::Xor ? Copied : Followed)) ||
            hidesMarks(Ids, X.Id) || hidesMarks(Ids, Y.Id)) &&
           !(uint8_t(A.Clear >> (8 * I)) | uint8_t(B.Clear >> (8 * I))))
    mark(Out, I, {0, Ids.pair({{X.Id, Y.Id}, {X.Label, Y.Label}, Of})});
  return Kept.Label;
}

/// Whether a comparison gives one bit of a byte, and not a verdict on all of it.
bool testsOneBit(const IdentityTable &Ids, Opcode Code, const Value &Own, const Value &Other) {
  const uint8_t Low = Other.byte(0);
  const bool TestsSign =
      Code >= Opcode::Less &&
      (Low == 0x7f || Low == 0x80 ||
       (Code >= Opcode::SignedLess && (Low == 0 || Low == 0xff) && !Own.known(3)));
  return Other.known() && (TestsSign || std::has_single_bit(possible(Own)) ||
                           Ids.isMasked(Own.payload(0).identity()));
}

/// Whether a byte of a sum with a constant is only the carry out of the other operand, as the
/// upper ones of `difference - 1` are. That is the verdict of a comparison.
bool isCarry(const IdentityTable &Ids, Opcode Code, const Value &A, const Value &B, unsigned I) {
  const Value &Own = A.known() ? B : A, &Other = A.known() ? A : B;
  return (Code == Opcode::Add || Code == Opcode::Sub) && Other.known() &&
         !(possible(Own) >> (8 * I)) && !testsOneBit(Ids, Opcode::Less, Own, Other);
}

/// Whether it gathers what several verdicts have selected, as a scan of a table does.
bool gathers(Opcode Code, const Value &A, const Value &B, unsigned I) {
  return (Code == Opcode::Or || Code == Opcode::Xor || Code == Opcode::Add) &&
         (A.Labels[I] & B.Labels[I] & Tested) &&
         std::popcount(uint8_t((possible(A) | possible(B)) >> (8 * I))) > 1;
}

/// The host can take a byte away by a factor of zero, or by a long shift.
void maskWhereHostScales(IdentityTable &Ids, const Value &A, const Value &B, Value &Out) {
  const Value &Own = A.Label & Secret ? A : B, &Scale = A.Label & Secret ? B : A;
  if ((Scale.Label & Secret) || !(Scale.Label & (Chosen | Forged)))
    return;
  for (unsigned I = 0; I < 8; I++)
    if (Out.Labels[I] & Secret) {
      mark(Out, I, {0, Ids.masked((Out.Labels[I] & Followed ? Out : Own).payload(I).identity())});
      if (Out.Labels[I] & Followed)
        doubt(Out, I);
    }
}

/// Whether one byte is public data, and the other has all the bits of a keystream.
bool encrypts(const Value &Text, const Value &Stream, int I) {
  return !Text.known(I) && !(Text.Labels[I] & Secret) && !uint8_t(Stream.Clear >> (8 * I));
}

void followMarks(Domain &Dom, const Operation &Op, const Value &A, const Value &B, Value &Out) {
  using enum Opcode;
  const IdentityTable &Ids = Dom.Identities;
  const bool AnyFollowed = (A.Label | B.Label) & (Followed | Tested);
  const bool Bytewise = Op.Code <= Sub || (Op.Code >= And && Op.Code <= Xor);
  if (!AnyFollowed && !Bytewise)
    return;
  const uint64_t X = possible(A), Y = possible(B);
  const bool Disjoint = (Op.Code == Or || Op.Code == Xor || Op.Code == Add) && !(X & Y);
  const bool Shifts = Op.Code >= Shl && Op.Code <= AShr && !(B.Label & Secret);
  const bool Fixed = Shifts && B.known() && B.Bits < Op.Width;
  const int By = !Fixed ? 0 : Op.Code == Shl ? -int(B.Bits) : int(B.Bits);
  const bool Compares = Op.Code >= Equal && Op.Code <= SignedLessOrEqual;
  const bool IsVerdict =
      Compares && !testsOneBit(Ids, Op.Code, A, B) && !testsOneBit(Ids, Op.Code, B, A);

  for (int I = 0; I < int(bytesIn(Compares ? 1 : Op.Width)); I++) {
    if (!(Out.Labels[I] & Secret) || (Out.Labels[I] & Copied) || !Out.payload(I).empty())
      continue;
    if ((Bytewise && followSelect(Dom, Op.Code, A, B, I, Out)) || !AnyFollowed)
      continue;
    Sources From(Dom);
    const bool Alone = Disjoint || (Op.Code >= And && Op.Code <= Xor);
    const int Top = int(bytesIn(Op.Code == SignExtend ? unsigned(Op.Constant) : Op.Width)) - 1;
    if (Fixed || Op.Code == SignExtend) {
      From.add(A, std::min(I + (By >> 3), Top), std::min(I + ((By + 7) >> 3), Top));
    } else {
      for (const Value *Operand : {&A, &B})
        From.add(*Operand, Alone ? I : 0, Alone || Op.Code <= Mul ? I : 7);
    }
    const bool Encrypts = !(From.Marks.Label & Raw) && !Disjoint &&
                          (Op.Code == Xor || Op.Code == Add || Op.Code == Sub) &&
                          (encrypts(A, B, I) || encrypts(B, A, I));
    if (IsVerdict || ((From.Marks.Label & Unmasked) && isCarry(Ids, Op.Code, A, B, I)))
      markMixture(Out, I, From.tested());
    else if (gathers(Op.Code, A, B, I) && From.subject().Label)
      markMixture(Out, I, From.subject());
    else if (!Encrypts)
      markMixture(Out, I, Shifts || Disjoint ? From.moved() : From.mixed());
  }
  if (!(Out.Label & (Followed | Tested)))
    return;
  uint64_t Set = ~0ULL;
  if (IsVerdict)
    Set = 1;
  else if (Op.Code == And)
    Set = X & Y;
  else if (Op.Code == Or || Op.Code == Xor || Disjoint || Op.Code == Resize)
    Set = X | Y;
  else if (Fixed && (Op.Code != AShr || !(X >> (Op.Width - 1))))
    Set = By < 0 ? X << -By : X >> By;
  Out.Clear = ~Set;
}

} // namespace

void keepMarks(Domain &Dom, const Operation &Op, const Value &A, const Value &B, Value &Out) {
  followMarks(Dom, Op, A, B, Out);
  if (scales(Op.Code))
    maskWhereHostScales(Dom.Identities, A, B, Out);
}

void keepMarks(Domain &Dom, const std::vector<const Value *> &Operands, bool Rearranges,
               Value &Out) {
  Sources From(Dom);
  for (const Value *Each : Operands)
    From.add(*Each, 0, 7);
  const Source Left = Rearranges ? From.moved() : From.mixed();
  for (unsigned I = 0; I < 8; I++)
    if (Out.Labels[I] & Secret)
      markMixture(Out, I, Left);
}

} // namespace engine
