// The phases of a handle, or of the globals: which secrets are set, and what the flags are then.
//
// A kept state is the join of all that calls leave, so in it a mask may be unset although its flag
// is on. An entry that is run once for each phase sees the two in step.
#pragma once

#include "interpret/Relations.h"

namespace engine {

class PhaseSet {
public:
  using Locator = RelationSet::Locator;

  struct Flag {
    Quantity At;
    /// It has so few values that each makes a phase of its own.
    bool Selects;
  };

  PhaseSet() = default;
  PhaseSet(std::vector<Quantity> Secrets, std::vector<Flag> Flags)
      : Secrets(std::move(Secrets)), Flags(std::move(Flags)) {}

  /// Takes a state that a call leaves. False if a phase already covers it.
  bool keep(Domain &Dom, const Locator &Find);
  /// Narrows a recalled state to one phase.
  void enter(Domain &Dom, size_t Index, const Locator &Find, TraceId Origin) const;
  /// Takes every secret as set, and leaves the flags as they are. With the phases, that also covers
  /// the flags that another version may have stored.
  void setAll(const Locator &Find, TraceId Origin) const;

  size_t size() const { return Phases.size(); }
  bool watches(ObjectId Id) const;

private:
  static constexpr uint8_t MayBeFilled = 1, MayBeUnset = 2;

  struct Phase {
    std::vector<uint8_t> Bytes;
    std::vector<std::optional<Progression>> Values; // nothing for any
    unsigned Growth = 0;
  };

  bool split(Domain &Dom, const Locator &Find, unsigned &Ways);
  bool addEach(Domain &Dom, const Locator &Find, Phase New, unsigned &Ways);
  bool add(Phase New);
  size_t distance(const Phase &A, const Phase &B) const;

  std::vector<Quantity> Secrets;
  std::vector<Flag> Flags;
  std::vector<Phase> Phases;
};

} // namespace engine
