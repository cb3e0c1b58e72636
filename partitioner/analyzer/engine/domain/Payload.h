// What an unknown byte is a part or a copy of.
#pragma once

#include "domain/Identity.h"
#include "domain/Number.h"
#include "domain/Pointer.h"

namespace engine {

/// A tagged union. Asking for an alternative that it does not hold gives zero, or a null pointer.
class Payload {
public:
  enum class Kind : uint8_t { Nothing, Identity, Number, Pointer };
  /// Any payload but a pointer, in half the room. A Value has one for each byte.
  enum class Packed : uint32_t {};

  Payload() = default;
  explicit Payload(Packed Bits) : Word(uint32_t(Bits)) {}
  static Payload ofIdentity(Identity Id) { return {0, Id}; }
  static Payload ofNumber(NumberId Id) { return {0, Id | NumberTag}; }
  static Payload ofPointer(Pointer To) { return {To.Rgn, To.Rgn ? uint32_t(To.Displacement) : 0}; }

  Kind kind() const {
    if (Base)
      return Kind::Pointer;
    return !Word ? Kind::Nothing : Word >= NumberTag ? Kind::Number : Kind::Identity;
  }
  bool empty() const { return kind() == Kind::Nothing; }
  Identity identity() const { return kind() == Kind::Identity ? Word : 0; }
  NumberId number() const { return kind() == Kind::Number ? Word - NumberTag : 0; }
  RegionId region() const { return Base; }
  Pointer pointer() const { return {Base, Base ? int32_t(Word) : 0}; }
  Packed packed() const { return Packed(Base ? 0 : Word); }

  /// Equal but for identities, on which no path depends.
  bool equivalent(Payload Other) const {
    return Base == Other.Base &&
           (Word == Other.Word || (!Base && Word < NumberTag && Other.Word < NumberTag));
  }

private:
  static constexpr uint32_t NumberTag = 3U << 30;

  Payload(RegionId Rgn, uint32_t Bits) : Base(Rgn), Word(Bits) {}

  RegionId Base = 0;
  uint32_t Word = 0;
};

} // namespace engine
