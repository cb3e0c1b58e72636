// The abstract contents of a register and of a byte of memory.
#pragma once

#include "identity.h"
#include "label.h"
#include "pointer.h"

#include <array>

using Time = uint32_t;

struct Cell {
  // What paths have done to it. With neither bit it is a temporary that nothing reads yet.
  static constexpr uint8_t Written = 1, Unwritten = 2;
  static constexpr uint8_t Known = 4;
  // Part of a SPLIT_SECRET object, or of a SPLIT_SECRET pointer.
  static constexpr uint8_t Sticky = 8, StickyView = 16;

  Label label = 0; // none on a known byte
  uint8_t byte = 0;
  uint8_t state = 0;
  TraceId trace = 0;
  // Each of a pointer's bytes holds the whole pointer, with the displacement in `identity`.
  RegionId region = 0;
  Identity identity = 0;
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
  Pointer pointer() const { return {region, region ? int32_t(identity) : 0}; }
  void point(Pointer to) {
    region = to.region;
    identity = Identity(to.displacement);
  }

  // Equal in all that can change the course of the analysis.
  bool equivalent(const Cell &other) const {
    const bool counts =
        region || Identities::isLength(identity) || Identities::isLength(other.identity);
    return label == other.label && byte == other.byte && state == other.state &&
           region == other.region && (!counts || identity == other.identity);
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

  uint64_t bits = 0; // the known bytes, or a pointer's displacement
  uint8_t knownBytes = AllKnown;
  Label label = 0; // the join of `labels`
  TraceId trace = 0;
  RegionId region = 0;
  std::array<Label, 8> labels{};
  std::array<Identity, 8> identities{};

  static Value of(uint64_t bits) { return {.bits = bits}; }
  static Value unknown(unsigned width, Taint taint) {
    Value value{.knownBytes = uint8_t(0xff00U >> (8 - bytesIn(width)))};
    for (unsigned i = 0; i < bytesIn(width); i++)
      value.labels[i] = taint.label;
    value.label = taint.label;
    value.trace = taint.trace;
    return value;
  }
  static Value at(Pointer pointer, Taint taint = {}) {
    Value value = unknown(64, taint);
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

  Cell cell(unsigned i) const {
    if (known(i))
      return Cell::of(byte(i));
    Cell cell = Cell::unknown({labels[i], trace});
    cell.identity = identities[i];
    if (region)
      cell.point(pointer());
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
    identities[i] = cell.region ? 0 : cell.identity;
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
    any |= cells[i].region;
  }
  if (!any)
    return value;
  for (unsigned i = 1; i < count; i++)
    if (cells[i].pointer() != cells[0].pointer())
      return unknown(8 * count, {Label(value.label | Address | PerCall), value.trace});
  value.region = cells[0].region;
  value.bits = uint64_t(cells[0].pointer().displacement);
  return value;
}

// The lattice: the least cell or value that describes both.
struct Domain {
  Regions regions;
  Identities identities;

  // `choice` is what decides between the two. It taints the result unless they are equal.
  Cell join(const Cell &a, const Cell &b, Taint choice = {});
  Value join(const Value &a, const Value &b, unsigned width, Taint choice);
};
