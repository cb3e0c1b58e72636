// What an unknown byte is a part or a copy of.
#pragma once

#include "domain/Identity.h"
#include "domain/Pointer.h"

namespace engine {

/// A tagged union. Asking for an alternative that it does not hold gives zero, or a null pointer.
class Payload {
public:
  enum class Kind : uint8_t { Nothing, Identity, Pointer };
  /// Any payload but a pointer, in half the room. A Value has one for each byte.
  enum class Packed : uint32_t {};

  Payload() = default;
  explicit Payload(Packed Bits) : Word(uint32_t(Bits)) {}
  static Payload ofIdentity(Identity Id) { return {0, Id}; }
  static Payload ofPointer(Pointer To) { return {To.Rgn, To.Rgn ? uint32_t(To.Displacement) : 0}; }

  Kind kind() const {
    if (Base)
      return Kind::Pointer;
    return !Word ? Kind::Nothing : Kind::Identity;
  }
  bool empty() const { return kind() == Kind::Nothing; }
  Identity identity() const { return kind() == Kind::Identity ? Word : 0; }
  RegionId region() const { return Base; }
  Pointer pointer() const { return {Base, Base ? int32_t(Word) : 0}; }
  Packed packed() const { return Packed(Base ? 0 : Word); }

  /// Equal but for identities, on which no path depends.
  bool equivalent(Payload Other) const {
    return Base == Other.Base && (!Base || Word == Other.Word);
  }

private:
  Payload(RegionId Rgn, uint32_t Bits) : Base(Rgn), Word(Bits) {}

  RegionId Base = 0;
  uint32_t Word = 0;
};

} // namespace engine
