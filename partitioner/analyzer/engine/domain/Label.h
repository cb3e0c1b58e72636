// What the analysis knows about where a byte came from. A flag says what may hold on some path, so
// a join has those of either side. Only `Hiding` says what must hold, and needs both.
#pragma once

#include <cstdint>

namespace engine {

using LabelSet = uint32_t;

constexpr LabelSet Secret = 1U << 0;
/// Secret, but no finding about timing: it comes from a branch that is already reported, or the
/// library has marked it.
constexpr LabelSet Shadow = 1U << 1;
/// The host decides it, and nothing says that every value is safe.
constexpr LabelSet Forged = 1U << 2;
/// The host decides it, and SPLIT_CHOSEN says that every value is safe.
constexpr LabelSet Chosen = 1U << 3;
/// It may differ from one call to the next, so it cannot be cached with a handle.
constexpr LabelSet PerCall = 1U << 4;
/// Moved unchanged from an object that stays secret.
constexpr LabelSet Plain = 1U << 5;
/// Computed from an address.
constexpr LabelSet Address = 1U << 6;
/// On a pointer: what it points to is secret.
constexpr LabelSet SecretView = 1U << 7;
/// Computed from one byte of entropy or of a declared secret, and from nothing else that is secret.
constexpr LabelSet Raw = 1U << 8;
/// The same for a computed secret in a SPLIT_SECRET object. It may be a keystream, so public data
/// that is added to it takes this off.
constexpr LabelSet Derived = 1U << 9;
/// Moved unchanged from a pointer that an external gave, of which no more is known.
constexpr LabelSet Opaque = 1U << 10;
/// It is raw, and more than the zero with which a SPLIT_SECRET object starts.
constexpr LabelSet Filled = 1U << 16;
/// It is raw only because what it was mixed with may be unset.
constexpr LabelSet Unmasked = 1U << 17;
/// A verdict on one followed byte, which its identity names. It is no copy of that byte, and no
/// mask.
constexpr LabelSet Tested = 1U << 18;
/// Each of these says that it is secret whenever one group of Groups.h is set. With all of them it
/// is secret on every path.
constexpr LabelSet Hiding = ~0U << 19;

constexpr bool surelySecret(LabelSet Label) { return (Label & Hiding) == Hiding; }
/// Whether it is raw on some paths, and may be public on others.
constexpr bool mayBeUnset(LabelSet Label) { return (Label & Filled) && !surelySecret(Label); }

/// Marks.cpp follows these through computations.
constexpr LabelSet Followed = Raw | Derived;
constexpr LabelSet Copied = Plain | Followed | Filled | Unmasked;
constexpr LabelSet FreshSecret = Secret | Raw | Filled | Hiding;
/// What nothing has written may be a key, or may be zero.
constexpr LabelSet Leftover = Secret | Plain | Raw | Filled | PerCall;
constexpr LabelSet AnyAddress = Address | Opaque;
constexpr LabelSet AnySecret = Secret | Shadow;
constexpr unsigned HandleCount = 5;
constexpr LabelSet AnyHandle = 0xf800;

/// Handles past the fifth get no bit of their own, so nothing is cached for them.
constexpr LabelSet handleLabel(unsigned Index) {
  return Index < HandleCount ? LabelSet(0x800U << Index) : PerCall;
}

constexpr LabelSet without(LabelSet Label, unsigned Bits) { return Label & ~Bits; }

/// The label of something computed from a byte, as opposed to a copy of it.
constexpr LabelSet computed(LabelSet Label) {
  return without(Label, Copied | Tested | SecretView | Opaque) | (Label & Opaque ? Address : 0);
}

/// The label that a condition or an address passes on to what it selects.
constexpr LabelSet influence(LabelSet Label) { return without(computed(Label), Hiding); }

constexpr bool forgedSecret(LabelSet Label) { return (Label & Secret) && (Label & Forged); }

using TraceId = uint32_t;

/// A label with the flow that explains it.
struct Taint {
  LabelSet Label = 0;
  TraceId Trace = 0;

  /// One trace is kept: that of the flag which is most likely to end in a finding.
  static constexpr int urgency(LabelSet Label) {
    return Label & Forged ? 3 : Label & Secret ? 2 : Label & Shadow ? 1 : 0;
  }

  void add(LabelSet Other, TraceId OtherTrace) {
    if (urgency(Other) > urgency(Label))
      Trace = OtherTrace;
    Label |= Other;
  }
  void add(Taint Other) { add(Other.Label, Other.Trace); }
};

} // namespace engine
