#include "value.h"

namespace {

// A local that is only partly written is zeroed, so its unwritten side is a known zero.
Cell zeroIfUnwritten(const Cell &cell) {
  return cell.history() == Cell::Unwritten ? Cell::of(0) : cell;
}

bool nullOrPointer(const Cell &cell) { return cell.region || (cell.known() && cell.byte == 0); }

} // namespace

Cell Domain::join(const Cell &a, const Cell &b, Taint choice) {
  Cell joined;
  if (!a.history() || !b.history() || (a.history() | b.history()) == Cell::Unwritten) {
    joined = a.history() ? a : b;
  } else {
    const Cell left = zeroIfUnwritten(a), right = zeroIfUnwritten(b);
    Taint taint = left.taint();
    taint.add(right.taint());
    bool equal = left.known() && right.known() && left.byte == right.byte;
    if (equal) {
      joined = Cell::of(left.byte);
    } else if (!left.region && !right.region) {
      joined.identity = identities.either(left.identity, right.identity);
    } else if (nullOrPointer(left) && nullOrPointer(right)) {
      joined.point(regions.join(left.pointer(), right.pointer()));
      const Region &region = regions[joined.region];
      equal = region.exact() && !region.nullable;
    } else {
      taint.label |= Address | PerCall;
    }
    if (!equal)
      taint.add(choice);
    joined.label = taint.label;
    joined.trace = taint.trace;
    joined.state |= a.history() | b.history();
  }
  joined.state |= a.stickiness() | b.stickiness();
  joined.stamp = std::max(a.stamp, b.stamp);
  return joined;
}

Value Domain::join(const Value &a, const Value &b, unsigned width, Taint choice) {
  std::array<Cell, 8> cells;
  for (unsigned i = 0; i < bytesIn(width); i++)
    cells[i] = join(a.cell(i), b.cell(i), choice);
  return Value::from(cells.data(), bytesIn(width));
}
