// What the analysis knows about where a byte came from. Joining two labels is bitwise or.
#pragma once

#include <cstdint>

namespace engine {

using Label = uint16_t;

constexpr Label Secret = 1U << 0;
// Secret only through a branch that is already reported: it causes no second finding.
constexpr Label Shadow = 1U << 1;
// The host decides it, and nothing says that every value is safe.
constexpr Label Forged = 1U << 2;
// The host decides it, and SPLIT_CHOSEN says that every value is safe.
constexpr Label Chosen = 1U << 3;
// It may differ from one call to the next, so it cannot be cached with a handle.
constexpr Label PerCall = 1U << 4;
// Moved unchanged from an object that stays secret.
constexpr Label Plain = 1U << 5;
// Computed from an address.
constexpr Label Address = 1U << 6;
// On a pointer: what it points to is secret.
constexpr Label SecretView = 1U << 7;

constexpr Label AnySecret = Secret | Shadow;
constexpr unsigned HandleCount = 8;
constexpr Label AnyHandle = 0xff00;

// Handles past the eighth get no bit of their own, so nothing is cached for them.
constexpr Label handleLabel(unsigned index) {
  return index < HandleCount ? Label(0x100U << index) : PerCall;
}

constexpr Label without(Label label, unsigned bits) { return Label(label & ~bits); }

// The label of something computed from a byte, as opposed to a copy of it.
constexpr Label computed(Label label) { return without(label, Plain | SecretView); }

// The label that a condition or an address passes on to what it selects.
constexpr Label influence(Label label) { return without(computed(label), Address); }

constexpr bool forgedSecret(Label label) { return (label & Secret) && (label & Forged); }

using TraceId = uint32_t;

// A label with the flow that explains it.
struct Taint {
  Label label = 0;
  TraceId trace = 0;

  // One trace is kept: that of the flag which is most likely to end in a finding.
  static constexpr int urgency(Label label) {
    return label & Forged ? 3 : label & Secret ? 2 : label & Shadow ? 1 : 0;
  }

  void add(Label other, TraceId otherTrace) {
    if (urgency(other) > urgency(label))
      trace = otherTrace;
    label |= other;
  }
  void add(Taint other) { add(other.label, other.trace); }
};

} // namespace engine
