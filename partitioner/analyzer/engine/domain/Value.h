// The abstract contents of a register and of a byte of memory.
#pragma once

#include "domain/Label.h"
#include "domain/Payload.h"

#include <array>

namespace engine {

using Time = uint32_t;

// A secret that is no plain copy gets an identity when it is first stored.
inline bool needsIdentity(Label label, Payload payload) {
  return (label & (Secret | Plain)) == Secret && payload.empty();
}

// One byte of memory, over all the paths that have been joined. These hold of every cell:
//
// - A Known cell is Written, holds `byte` on every path, and has no label and no payload. In any
//   other cell `byte` is zero.
// - The label has a flag if the byte may have that origin on some path. The trace explains the
//   most urgent flag, and decides nothing but the words and the place of a finding.
// - Each byte of a pointer holds the whole pointer, and each byte of a bounded integer the whole
//   number. They count as that pointer or number only if they are loaded together.
// - A cell that is only Unwritten reads as a secret. One that is both Written and Unwritten counts
//   as zero on the paths that left it, because the generator then zeroes its variable.
// - Stickiness belongs to the place and not to the content, so every write keeps it.
// - `stamp` and `exposedIn` are Memory's bookkeeping, and no part of the cell's meaning.
struct Cell {
  // What paths have done to it. With neither bit it is a temporary that nothing reads yet.
  static constexpr uint8_t Written = 1, Unwritten = 2;
  static constexpr uint8_t Known = 4;
  // Part of a SPLIT_SECRET object, or of a SPLIT_SECRET pointer.
  static constexpr uint8_t Sticky = 8, StickyView = 16;

  Label label = 0;
  uint8_t byte = 0;
  uint8_t state = 0;
  TraceId trace = 0;
  Payload payload = {};
  Time stamp = 0;     // of the last write
  Time exposedIn = 0; // the last scope that logged a read of it

  static Cell of(uint8_t byte) { return {.byte = byte, .state = Written | Known}; }
  static Cell unknown(Taint taint) {
    return {.label = taint.label, .state = Written, .trace = taint.trace};
  }

  bool known() const { return state & Known; }
  uint8_t stickiness() const { return state & (Sticky | StickyView); }
  uint8_t history() const { return state & (Written | Unwritten); }
  Taint taint() const { return {label, trace}; }
  RegionId region() const { return payload.region(); }
  Pointer pointer() const { return payload.pointer(); }

  // Equal in all that can change the course of the analysis.
  bool equivalent(const Cell &other) const {

    return label == other.label && byte == other.byte && state == other.state &&
           payload.equivalent(other.payload);
  }
};

constexpr unsigned bytesIn(unsigned width) { return (width + 7) / 8; }
constexpr uint64_t maskOf(unsigned width) { return width < 64 ? (1ULL << width) - 1 : ~0ULL; }
constexpr int64_t signExtend(uint64_t bits, unsigned width) {
  return int64_t(bits << (64 - width)) >> (64 - width);
}

// A scalar of at most 64 bits, or one lane of a vector. Bytes past its width are known zeros.
struct Value {
  static constexpr uint8_t AllKnown = 0xff;

  uint64_t bits = 0; // the known bytes, or a pointer's displacement as 64 signed bits
  uint8_t knownBytes = AllKnown;
  Label label = 0; // the join of `labels`
  TraceId trace = 0;
  RegionId region = 0;
  std::array<Label, 8> labels{};
  std::array<Payload::Packed, 8> payloads{}; // empty in a pointer

  static Value of(uint64_t bits) { return {.bits = bits}; }
  static Value unknown(unsigned width, Taint taint) {
    Value value{.knownBytes = uint8_t(0xff00U >> (8 - bytesIn(width)))};
    for (unsigned i = 0; i < bytesIn(width); i++)
      value.labels[i] = taint.label;
    value.label = taint.label;
    value.trace = taint.trace;
    return value;
  }
  static Value at(Pointer pointer, unsigned width, Taint taint) {
    Value value = unknown(width, taint);
    value.region = pointer.region;
    value.bits = uint64_t(pointer.displacement);
    return value;
  }

  bool known() const { return knownBytes == AllKnown; }
  bool known(unsigned i) const { return (knownBytes >> i) & 1U; }
  uint8_t byte(unsigned i) const { return uint8_t(bits >> (8 * i)); }
  bool is(unsigned i, uint8_t wanted) const { return known(i) && byte(i) == wanted; }
  Taint taint() const { return {label, trace}; }
  Pointer pointer() const { return {region, int64_t(bits)}; }
  Payload payload(unsigned i) const {
    return region ? Payload::ofPointer(pointer()) : Payload(payloads[i]);
  }

  Cell cell(unsigned i) const {
    if (known(i))
      return Cell::of(byte(i));
    Cell cell = Cell::unknown({labels[i], trace});
    cell.payload = payload(i);
    return cell;
  }

  // Sets a byte that is still a known zero.
  void set(unsigned i, const Cell &cell) {
    if (cell.known()) {
      bits |= uint64_t(cell.byte) << (8 * i);
      return;
    }
    knownBytes &= uint8_t(~(1U << i));
    labels[i] = cell.label;
    payloads[i] = cell.payload.packed();
    Taint all = taint();
    all.add(cell.taint());
    label = all.label;
    trace = all.trace;
  }

  static Value from(const Cell *cells, unsigned count);
};

inline Value Value::from(const Cell *cells, unsigned count) {
  Value value;
  RegionId any = 0;
  for (unsigned i = 0; i < count; i++) {
    value.set(i, cells[i]);
    any |= cells[i].region();
  }
  if (!any)
    return value;
  for (unsigned i = 1; i < count; i++)
    if (cells[i].pointer() != cells[0].pointer())
      return unknown(8 * count, {Label(value.label | Address | PerCall), value.trace});
  value.region = cells[0].region();
  value.bits = uint64_t(cells[0].pointer().displacement);
  return value;
}

} // namespace engine
