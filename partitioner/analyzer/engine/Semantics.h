// How to read the IR: as Clang first makes it, or after optimisation.
#pragma once

namespace engine {

struct Semantics {
  /// Only the rules on timing report. The others have been checked on the source.
  bool TimingOnly = false;
  /// Optimised code loads padding and undefined lanes that it then ignores.
  bool UnwrittenIsSecret = true;
  /// In the source `?:` may become a branch, but a `select` that the optimiser left is none.
  bool SelectIsBranch = true;
  /// Addresses name the members that they go through. Otherwise the scalar members of handles and
  /// locals stand in for those bounds.
  bool HasMemberBounds = true;
  /// Declarations and tests are where the source has them, and temporaries are still in memory.
  bool FollowsSource = true;
  /// Integers have ranges, and each access must be proved.
  bool ChecksBounds = true;

  static constexpr Semantics source() { return {}; }
  static constexpr Semantics optimised() {
    return {.TimingOnly = true,
            .UnwrittenIsSecret = false,
            .SelectIsBranch = false,
            .HasMemberBounds = false,
            .FollowsSource = false,
            .ChecksBounds = false};
  }
};

} // namespace engine
