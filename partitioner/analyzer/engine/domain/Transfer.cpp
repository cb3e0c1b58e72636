#include "domain/Transfer.h"

#include <bit>

namespace engine {

namespace {

// Masks and moduli up to a page are taken to be about alignment. The loader places a TA by pages,
// so a larger limit would let bits of its address out.
constexpr uint64_t LargestAlignment = 4096;

bool isComparison(Code code) { return code >= Code::Equal && code <= Code::SignedLessOrEqual; }
bool isShift(Code code) { return code >= Code::Shl && code <= Code::AShr; }

// Nothing for what C leaves undefined.
std::optional<uint64_t> fold(const Op &op, uint64_t a, uint64_t b) {
  const int64_t x = signExtend(a, op.width), y = signExtend(b, op.width);
  if (op.code >= Code::UDiv && op.code <= Code::SRem && (b == 0 || (x == INT64_MIN && y == -1)))
    return std::nullopt;
  if (isShift(op.code) && b >= op.width)
    return op.constant == MayShiftAllOut ? std::optional<uint64_t>(0) : std::nullopt;
  switch (op.code) {
  case Code::Add:
    return a + b;
  case Code::Sub:
    return a - b;
  case Code::Mul:
    return a * b;
  case Code::UDiv:
    return a / b;
  case Code::SDiv:
    return x / y;
  case Code::URem:
    return a % b;
  case Code::SRem:
    return x % y;
  case Code::Shl:
    return a << b;
  case Code::LShr:
    return a >> b;
  case Code::AShr:
    return x >> b;
  case Code::And:
    return a & b;
  case Code::Or:
    return a | b;
  case Code::Xor:
    return a ^ b;
  case Code::Equal:
    return a == b;
  case Code::NotEqual:
    return a != b;
  case Code::Less:
    return a < b;
  case Code::LessOrEqual:
    return a <= b;
  case Code::SignedLess:
    return x < y;
  case Code::SignedLessOrEqual:
    return x <= y;
  case Code::SignExtend:
    return signExtend(a, unsigned(op.constant));
  default:
    return a;
  }
}

// Builds a result out of bytes that are known, moved or computed.
struct Bytes {
  Value value;

  void known(unsigned i, unsigned byte) { value.bits |= uint64_t(byte & 0xffU) << (8 * i); }
  void unknown(unsigned i, Label label) {
    value.knownBytes &= uint8_t(~(1U << i));
    value.labels[i] = label;
    value.label |= label;
  }
  void mixed(unsigned i, Label label) { unknown(i, computed(label)); }
  void moved(unsigned i, const Value &from, unsigned j) {
    if (from.known(j))
      return known(i, from.byte(j));
    unknown(i, from.labels[j]);
    // A length that moves up is no longer bounded by its maximum.
    if (i <= j || !from.payload(j).number())
      value.payloads[i] = from.payloads[j];
  }
};

Value bitwise(const Op &op, const Value &a, const Value &b) {
  const int neutral = op.code == Code::And ? 0xff : 0;
  const int absorbing = op.code == Code::And ? 0 : op.code == Code::Or ? 0xff : -1;
  Bytes out;
  for (unsigned i = 0; i < bytesIn(op.width); i++) {
    const int x = a.known(i) ? a.byte(i) : -2, y = b.known(i) ? b.byte(i) : -2;
    if (x == absorbing || y == absorbing)
      out.known(i, absorbing);
    else if (x == neutral || y == neutral)
      out.moved(i, x == neutral ? b : a, i);
    else if (x >= 0 && y >= 0)
      out.known(i, op.code == Code::And ? x & y : op.code == Code::Or ? x | y : x ^ y);
    else
      out.mixed(i, a.labels[i] | b.labels[i]);
  }
  return out.value;
}

// A carry moves upwards, so a byte depends on those below it.
Value carrying(const Op &op, const Value &a, const Value &b) {
  Bytes out;
  bool carry = false;
  Label below = 0;
  for (unsigned i = 0; i < bytesIn(op.width); i++) {
    if (!carry && op.code != Code::Mul && b.is(i, 0)) {
      out.moved(i, a, i);
    } else if (!carry && op.code == Code::Add && a.is(i, 0)) {
      out.moved(i, b, i);
    } else {
      carry = true;
      below |= a.labels[i] | b.labels[i];
      out.mixed(i, below);
    }
  }
  return out.value;
}

// Bit n of the result is bit n + `by` of `a`, which is `width` bits wide.
Value shifted(const Value &a, unsigned width, int by, bool signs, unsigned resultWidth) {
  const int count = int(bytesIn(width)), top = count - 1;
  // The bytes above the value: copies of its sign, or zeros.
  const bool fillKnown = !signs || a.known(top);
  const uint64_t bits = signs && fillKnown ? signExtend(a.bits, width) : a.bits;
  const unsigned fill = signs && int64_t(bits) < 0 ? 0xff : 0;
  auto isKnown = [&](int j) { return j < 0 || (j > top ? fillKnown : a.known(j)); };
  auto byteAt = [&](int j) -> unsigned {
    return j < 0 ? 0 : j > top ? fill : uint8_t(bits >> (8 * j));
  };
  auto labelAt = [&](int j) -> Label { return isKnown(j) ? 0 : a.labels[std::min(j, top)]; };

  Bytes out;
  const int whole = by >> 3, part = by & 7;
  for (int i = 0; i < int(bytesIn(resultWidth)); i++) {
    const int low = i + whole, high = part ? low + 1 : low;
    if (isKnown(low) && isKnown(high))
      out.known(i, (byteAt(low) | byteAt(high) << 8U) >> part);
    else if (!part && low <= top)
      out.moved(i, a, low);
    else
      out.mixed(i, labelAt(low) | labelAt(high));
  }
  return out.value;
}

// A number keeps its bound only if that bound shows that it is not negative.
Value signExtended(const Domain &domain, const Value &a, unsigned from, unsigned to) {
  Value result = shifted(a, from, 0, true, to);
  const unsigned top = bytesIn(from) - 1;
  if (const NumberId number = a.payload(top).number()) {
    const bool positive = domain.numbers[number].maximum <= maskOf(from - 1);
    for (unsigned i = top; i < bytesIn(to); i++)
      result.payloads[i] = positive ? a.payloads[top] : Payload().packed();
  }
  return result;
}

Value onUnknowns(const Domain &domain, const Op &op, const Value &a, const Value &b, Taint both) {
  switch (op.code) {
  case Code::And:
  case Code::Or:
  case Code::Xor:
    return bitwise(op, a, b);
  case Code::Mul:
    if ((a.known() && !a.bits) || (b.known() && !b.bits))
      return Value::of(0);
    for (auto [factor, other] : {std::pair{&b, &a}, std::pair{&a, &b}})
      if (factor->known() && std::has_single_bit(factor->bits))
        return shifted(*other, op.width, -std::countr_zero(factor->bits), false, op.width);
    [[fallthrough]];
  case Code::Add:
  case Code::Sub:
    return carrying(op, a, b);
  case Code::Resize:
    return shifted(a, op.width, 0, false, op.width);
  case Code::SignExtend:
    return signExtended(domain, a, unsigned(op.constant), op.width);
  default:
    break;
  }
  if (isShift(op.code) && b.known() && b.bits < op.width + uint64_t(op.constant))
    return shifted(a, op.width, op.code == Code::Shl ? -int(b.bits) : int(b.bits),
                   op.code == Code::AShr, op.width);
  return Value::unknown(isComparison(op.code) ? 1 : op.width, both);
}

// The distance from `b` to `a`, if both are exactly known places in one object.
std::optional<int64_t> distance(const Region &left, const Value &a, const Region &right,
                                const Value &b) {
  if (left.exact() && right.exact() && !left.nullable && !right.nullable &&
      left.targets[0].object == right.targets[0].object)
    return int64_t(a.bits - b.bits);
  return std::nullopt;
}

bool sameSingleObject(const Region &left, const Region &right) {
  for (const Region *side : {&left, &right})
    for (const Target &target : side->targets)
      if (left.targets.empty() || right.targets.empty() || target.object != left.targets[0].object)
        return false;
  return true;
}

bool neverEqual(const Region &left, const Region &right) {
  for (const Target &one : left.targets)
    for (const Target &other : right.targets)
      if (one.object == other.object)
        return false;
  return !(left.nullable && right.nullable);
}

Value onAddresses(Domain &domain, const Op &op, const Value &a, const Value &b) {
  const Region &left = domain.regions[a.region], &right = domain.regions[b.region];
  const Value &address = a.region ? a : b, &other = a.region ? b : a;
  Taint taint{computed(a.label), a.trace};
  taint.add(computed(b.label), b.trace);
  const std::optional<int64_t> apart = distance(left, a, right, b);
  const bool related = sameSingleObject(left, right);

  if (isComparison(op.code)) {
    const bool comparable = other.region || (other.known() && other.bits == 0);
    const bool equality = op.code == Code::Equal || op.code == Code::NotEqual;
    // Offsets are compared from the middle of the range, as they may be negative.
    if (const auto answer = apart ? fold(op, (1ULL << 40) + *apart, 1ULL << 40) : std::nullopt)
      return Value::of(*answer);
    if (equality && comparable && neverEqual(left, right))
      return Value::of(op.code == Code::NotEqual);
    // Where an object lies may differ from call to call.
    taint.label |= related || (equality && comparable) ? 0 : PerCall;
    return Value::unknown(1, taint);
  }
  const bool whole = op.width == domain.pointerWidth;
  if (whole && op.code == Code::Sub && related)
    return apart ? Value::of(uint64_t(*apart) & maskOf(op.width)) : Value::unknown(op.width, taint);
  if (whole && !other.region) {
    if (op.code == Code::Add || (op.code == Code::Sub && a.region))
      return advance(domain, op, address, other, op.code == Code::Add ? 1 : -1);
    if (op.code == Code::And && other.known() &&
        (~other.bits & maskOf(op.width)) < LargestAlignment)
      return advance(domain, op, address, Value::unknown(op.width, {PerCall}), 1);
  }
  // Alignment says nothing about where the TA is.
  const bool alignment = (op.code == Code::And || op.code == Code::URem) && other.known() &&
                         other.bits <= LargestAlignment;
  taint.label |= alignment ? PerCall : Address | PerCall;
  return Value::unknown(op.width, taint);
}

} // namespace

Value calculate(Domain &domain, const Op &op, const Value &a, const Value &b) {
  if (a.known() && b.known()) {
    const std::optional<uint64_t> bits = fold(op, a.bits, b.bits);
    return bits ? Value::of(*bits & maskOf(op.width)) : Value::unknown(op.width, {});
  }
  if (a.region || b.region)
    return onAddresses(domain, op, a, b);
  Taint both{computed(a.label), a.trace};
  both.add(computed(b.label), b.trace);
  Value result = onUnknowns(domain, op, a, b, both);
  result.bits &= maskOf(op.width);
  result.trace = both.trace;
  return result;
}

Value advance(Domain &domain, const Op &op, const Value &pointer, const Value &index,
              int64_t scale) {
  if (index.known() && (pointer.region || pointer.known())) {
    Value moved = pointer;
    const uint64_t sum = pointer.bits + index.bits * uint64_t(scale);
    // Cells hold 32 bits of displacement. No object is that large, so this stays out of bounds.
    moved.bits = pointer.region ? uint64_t(std::clamp<int64_t>(signExtend(sum, domain.pointerWidth),
                                                               INT32_MIN, INT32_MAX))
                                : sum & maskOf(domain.pointerWidth);
    return moved;
  }
  Taint taint{without(pointer.label, Plain), pointer.trace};
  taint.add(operandTaint(index));
  if (!pointer.region)
    return Value::unknown(domain.pointerWidth, taint);
  const std::array<int64_t, 2> question{pointer.region, int64_t(pointer.bits)};
  if (op.asked != question) {
    const Pointer anywhere = domain.regions.addRange(
        pointer.pointer(), std::max<int64_t>(std::abs(scale), 1), op.range.least, op.range.count);
    op.asked = question;
    op.answer = {anywhere.region, anywhere.displacement};
  }
  return domain.pointerTo({RegionId(op.answer[0]), op.answer[1]}, taint);
}

} // namespace engine
