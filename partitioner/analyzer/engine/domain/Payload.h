// What an unknown byte is a part or a copy of.
#pragma once

#include "domain/Identity.h"
#include "domain/Number.h"
#include "domain/Pointer.h"

namespace engine {

// A tagged union. Asking for an alternative that it does not hold gives zero, or a null pointer.
class Payload {
public:
  enum class Kind : uint8_t { Nothing, Identity, Number, Pointer };
  // Any payload but a pointer, in half the room. A Value has one for each byte.
  enum class Packed : uint32_t {};

  Payload() = default;
  explicit Payload(Packed packed) : word(uint32_t(packed)) {}
  static Payload ofIdentity(Identity id) { return {0, id}; }
  static Payload ofNumber(NumberId id) { return {0, id | NumberTag}; }
  static Payload ofPointer(Pointer to) {
    return {to.region, to.region ? uint32_t(to.displacement) : 0};
  }

  Kind kind() const {
    if (base)
      return Kind::Pointer;
    return !word ? Kind::Nothing : word >= NumberTag ? Kind::Number : Kind::Identity;
  }
  bool empty() const { return kind() == Kind::Nothing; }
  Identity identity() const { return kind() == Kind::Identity ? word : 0; }
  NumberId number() const { return kind() == Kind::Number ? word - NumberTag : 0; }
  RegionId region() const { return base; }
  Pointer pointer() const { return {base, base ? int32_t(word) : 0}; }
  Packed packed() const { return Packed(base ? 0 : word); }

  // Equal but for identities, on which no path depends.
  bool equivalent(Payload other) const {
    return base == other.base &&
           (word == other.word || (!base && word < NumberTag && other.word < NumberTag));
  }

private:
  static constexpr uint32_t NumberTag = 3U << 30;

  Payload(RegionId region, uint32_t bits) : base(region), word(bits) {}

  RegionId base = 0;
  uint32_t word = 0;
};

} // namespace engine
