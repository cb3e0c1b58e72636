// The abstract contents of a register and of a byte of memory.
#pragma once

#include "domain/Label.h"
#include "domain/Number.h"
#include "domain/Payload.h"

#include <array>

namespace engine {

using Time = uint32_t;

/// A secret that is raw, or is no plain copy, gets an identity when it is first stored.
inline bool needsIdentity(LabelSet Label, Payload Held) {
  return (Label & Secret) && (Label & Copied) != Plain && Held.empty();
}

/// One byte of memory, over all the paths that have been joined. These hold of every cell:
///
/// - A Known cell is Written, holds `Byte` on every path, and has no label and no payload. In any
///   other cell `Byte` has the bits that a raw secret is known to lack, or says which byte of a
///   pointer it is.
/// - The label has a flag if the byte may have that origin on some path. The trace explains the
///   most urgent flag, and decides nothing but the words and the place of a finding.
/// - Each byte of a pointer holds the whole pointer. It counts as one only if all are loaded
///   together, in their order.
/// - With a number, it is one byte of that integer, or of that pointer's further offset.
/// - A cell that is only Unwritten reads as a secret. One that is both Written and Unwritten counts
///   as zero on the paths that left it, because the generator then zeroes its variable.
/// - Stickiness belongs to the place and not to the content, so a store keeps it.
/// - `Stamp` and `ExposedIn` are Memory's bookkeeping, and no part of the cell's meaning.
struct Cell {
  /// What paths have done to it. With neither bit it is a temporary that nothing reads yet.
  static constexpr uint8_t Written = 1, Unwritten = 2;
  static constexpr uint8_t Known = 4;
  /// Part of a SPLIT_SECRET object, or of a SPLIT_SECRET pointer.
  static constexpr uint8_t Sticky = 8, StickyView = 16;
  /// Hints for joins, which change no meaning: it was stored together with the byte before it, and
  /// its value may come to decide a branch or an address.
  static constexpr uint8_t Continues = 32, Tracked = 64, Hints = Continues | Tracked;
  /// Moved from what an external wrote behind `void *`, so it is an address if it gets that type.
  static constexpr uint8_t Foreign = 128;

  /// The `Byte` of a cell that whole pointers were copied over, at an unknown offset.
  static constexpr uint8_t AnyPosition = 8;

  LabelSet Label = 0;
  uint8_t Byte = 0;
  uint8_t State = 0;
  TraceId Trace = 0;
  Payload Held = {};
  uint32_t Part = 0;  // a number, and which of its bytes this is
  Time Stamp = 0;     // of the last write
  Time ExposedIn = 0; // the last scope that logged a read of it

  static Cell of(uint8_t Byte) { return {.Byte = Byte, .State = Written | Known}; }
  static Cell unknown(Taint T) { return {.Label = T.Label, .State = Written, .Trace = T.Trace}; }

  bool known() const { return State & Known; }
  uint8_t stickiness() const { return State & (Sticky | StickyView); }
  uint8_t history() const { return State & (Written | Unwritten); }
  Taint taint() const { return {Label, Trace}; }
  Source source() const { return {Label, Held.identity()}; }
  NumberId number() const { return Part >> 3U; }
  unsigned position() const { return Part & 7U; }
  bool hasNumber() const { return Part && !isGuard(number()); }
  void setNumber(NumberId Id, unsigned Position) { Part = Id ? Id << 3U | Position : 0; }
  void dropGuard() { Part = hasNumber() ? Part : 0; }
  /// Forgets which secret it is.
  void dropMarks() {
    if (region() || known())
      return;
    Held = {};
    Byte = 0;
  }
  RegionId region() const { return Held.region(); }
  Pointer pointer() const { return Held.pointer(); }
  /// A part of a pointer is an address that cannot be followed.
  Cell torn() const {
    return region() ? unknown({LabelSet(Label | Address | PerCall), Trace}) : *this;
  }

  /// As it is where the source has a pointer.
  Cell inPointer() const {
    Cell C = *this;
    C.Label |= (State & Foreign) && !known() && !region() ? Opaque : 0;
    return C;
  }

  /// Equal in all that can change the course of the analysis.
  bool equivalent(const Cell &Other) const {
    return Label == Other.Label && Byte == Other.Byte && !((State ^ Other.State) & ~Hints) &&
           Part == Other.Part && Held.equivalent(Other.Held);
  }
};

constexpr unsigned bytesIn(unsigned Width) { return (Width + 7) / 8; }
constexpr uint64_t maskOf(unsigned Width) { return Width < 64 ? (1ULL << Width) - 1 : ~0ULL; }
constexpr int64_t signExtend(uint64_t Bits, unsigned Width) {
  return int64_t(Bits << (64 - Width)) >> (64 - Width);
}

/// A scalar of at most 64 bits, or one lane of a vector. Bytes past its width are known zeros.
struct Value {
  static constexpr uint8_t AllKnown = 0xff;

  uint64_t Bits = 0;  // the known bytes, or a pointer's displacement as 64 signed bits
  uint64_t Clear = 0; // the bits that the raw secrets among the other bytes lack
  uint8_t KnownBytes = AllKnown;
  uint8_t ForeignBytes = 0;
  LabelSet Label = 0; // the join of `Labels`
  TraceId Trace = 0;
  RegionId Rgn = 0;
  NumberId Num = 0; // of the integer, or of a further offset of the pointer
  std::array<LabelSet, 8> Labels{};
  std::array<Payload::Packed, 8> Payloads{}; // empty in a pointer

  static Value of(uint64_t Bits) { return {.Bits = Bits}; }
  static Value unknown(unsigned Width, Taint T) {
    Value V{.KnownBytes = uint8_t(0xff00U >> (8 - bytesIn(Width)))};
    for (unsigned I = 0; I < bytesIn(Width); I++)
      V.Labels[I] = T.Label;
    V.Label = T.Label;
    V.Trace = T.Trace;
    return V;
  }
  static Value at(Pointer Ptr, unsigned Width, Taint T) {
    Value V = unknown(Width, T);
    V.Rgn = Ptr.Rgn;
    V.Bits = uint64_t(Ptr.Displacement);
    return V;
  }

  bool known() const { return KnownBytes == AllKnown; }
  bool known(unsigned I) const { return (KnownBytes >> I) & 1U; }
  uint8_t byte(unsigned I) const { return uint8_t(Bits >> (8 * I)); }
  bool is(unsigned I, uint8_t Wanted) const { return known(I) && byte(I) == Wanted; }
  Taint taint() const { return {Label, Trace}; }
  Pointer pointer() const { return {Rgn, int64_t(Bits)}; }
  Payload payload(unsigned I) const {
    return Rgn ? Payload::ofPointer(pointer()) : Payload(Payloads[I]);
  }

  Cell cell(unsigned I) const {
    Cell C = Cell::of(byte(I));
    if (!known(I)) {
      C = Cell::unknown({Labels[I], Trace});
      C.Byte = uint8_t(Rgn ? I : Clear >> (8 * I));
      C.Held = payload(I);
      C.State |= (ForeignBytes >> I) & 1U ? Cell::Foreign : 0;
    }
    C.State |= I ? Cell::Continues : 0;
    C.setNumber(Num, I);
    return C;
  }

  /// Sets a byte that is still a known zero.
  void set(unsigned I, const Cell &C) {
    if (C.known()) {
      Bits |= uint64_t(C.Byte) << (8 * I);
      return;
    }
    KnownBytes &= uint8_t(~(1U << I));
    ForeignBytes |= C.State & Cell::Foreign ? 1U << I : 0;
    Clear |= uint64_t(C.region() ? 0 : C.Byte) << (8 * I);
    Labels[I] = C.Label;
    Payloads[I] = C.Held.packed();
    Taint All = taint();
    All.add(C.taint());
    Label = All.Label;
    Trace = All.Trace;
  }

  static Value from(const Cell *Cells, unsigned Count);
};

inline Value Value::from(const Cell *Cells, unsigned Count) {
  Value V;
  unsigned Known = 0;
  // Most values are counters and constants.
  for (; Known < Count && Cells[Known].known(); Known++)
    V.Bits |= uint64_t(Cells[Known].Byte) << (8 * Known);
  if (Known == Count)
    return V;
  RegionId Any = 0;
  for (unsigned I = Known; I < Count; I++) {
    V.set(I, Cells[I]);
    Any |= Cells[I].region();
  }
  if (Cells[0].Part) {
    const NumberId Id = Cells[0].number();
    bool Whole = isExpression(Id) || (isRange(Id) && sizeOfRange(Id) == Count);
    for (unsigned I = 0; I < Count; I++)
      Whole &= Cells[I].Part == (Id << 3U | I);
    V.Num = Whole ? Id : 0;
  }
  if (!Any)
    return V;
  for (unsigned I = 0; I < Count; I++)
    if (Cells[I].pointer() != Cells[0].pointer() || Cells[I].number() != V.Num ||
        (Cells[I].Byte != I && Cells[I].Byte != Cell::AnyPosition))
      return unknown(8 * Count, {LabelSet(V.Label | Address | PerCall), V.Trace});
  V.Rgn = Cells[0].region();
  V.Bits = uint64_t(Cells[0].pointer().Displacement);
  return V;
}

/// The cells of one integer or pointer.
using Scalar = std::span<const Cell>;

/// How many of the first cells belong together, by the stores that made either side.
inline size_t scalarSize(Scalar A, Scalar B) {
  size_t Size = 1;
  while (Size < std::min<size_t>(A.size(), 8) &&
         (((A[Size].State | B[Size].State) & Cell::Continues) ||
          (A[Size].position() == Size && A[Size].Part == A[0].Part + Size)))
    Size++;
  return Size;
}

/// With unwritten bytes as zeros.
Value valueOf(Scalar Cells);

} // namespace engine
