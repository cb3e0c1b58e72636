#include "domain/Domain.h"

namespace engine {

namespace {

// A local that is only partly written is zeroed, so its unwritten side is a known zero.
Cell zeroIfUnwritten(const Cell &cell) {
  return cell.history() == Cell::Unwritten ? Cell::of(0) : cell;
}

bool nullOrPointer(const Cell &cell) { return cell.region() || (cell.known() && cell.byte == 0); }

} // namespace

// Neither is a pointer. An identity says what a byte may be, so it is kept; a number says what it
// must be, so it is kept only if both have it.
Payload Domain::join(Payload a, Payload b) {
  if (a.number() && a.number() == b.number())
    return a;
  return Payload::ofIdentity(identities.either(a.identity(), b.identity()));
}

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
    } else if (!left.region() && !right.region()) {
      joined.payload = join(left.payload, right.payload);
    } else if (nullOrPointer(left) && nullOrPointer(right)) {
      joined.payload = Payload::ofPointer(regions.join(left.pointer(), right.pointer()));
      const Region &region = regions[joined.region()];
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

// No chain of joins is endless: flags are finite, a number is dropped as soon as it differs, and
// a pointer's step only falls to a divisor. Numbers that join to wider ones need more than this.
Cell Domain::widen(const Cell &previous, const Cell &next) { return join(previous, next); }

std::optional<Value> Domain::assume(const Value &condition, const Edge &edge) {
  if (condition.region)
    return condition;
  const auto possible = [&](uint64_t bits) {
    for (unsigned i = 0; i < 8; i++)
      if (condition.known(i) && condition.byte(i) != uint8_t(bits >> (8 * i)))
        return false;
    return true;
  };
  const auto count = std::ranges::count_if(edge.values, possible);
  if (edge.complement ? count && condition.known() : !count)
    return std::nullopt;
  if (!edge.complement && count == 1)
    return Value::of(*std::ranges::find_if(edge.values, possible));
  return condition;
}

std::optional<uint64_t> Domain::upperBound(const Value &value) const {
  const NumberId number = value.payload(0).number();
  if (!number || value.bits)
    return std::nullopt;
  for (unsigned i = 0; i < 8; i++)
    if (!value.known(i) && value.payload(i).number() != number)
      return std::nullopt;
  return numbers[number].maximum;
}

} // namespace engine
