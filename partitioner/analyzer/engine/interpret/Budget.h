// Counts the work of the analysis, and gives up when there has been too much.
#pragma once

#include "rules/Path.h"

#include <chrono>

namespace engine {

class WorkBudget {
public:
  WorkBudget(const Request &Limits, const Memory &Mem, const Domain &Dom, const PathState &Path)
      : Limits(Limits), Mem(Mem), Dom(Dom), Path(Path), StepLimit(Limits.StepLimit) {}

  void beginEntry(const EntrySpec &Spec) {
    Entry = &Spec;
    WorkAtEntry = Work;
  }

  void lowerLimit(uint64_t Most) { StepLimit = std::min(StepLimit, Most); }

  /// Throws GiveUp past a limit.
  void spend(uint64_t Amount) {
    Steps += Amount;
    Work += Amount;
    if (Work > NextCheck)
      check();
  }

  /// `Steps` counts remembered calls as if they had run; `Work` does not.
  uint64_t Steps = 0, Work = 0;

private:
  void check();

  const Request &Limits;
  const Memory &Mem;
  const Domain &Dom;
  const PathState &Path;
  uint64_t StepLimit;
  const EntrySpec *Entry = nullptr;
  uint64_t NextCheck = 0, WorkAtEntry = 0;
  std::chrono::steady_clock::time_point Started = std::chrono::steady_clock::now(),
                                        LastProgress = Started;
};

} // namespace engine
