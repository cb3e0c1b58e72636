// Counts the work of the analysis, and gives up when there has been too much.
#pragma once

#include "rules/Path.h"

#include <chrono>

namespace engine {

class Budget {
public:
  Budget(const Request &limits, const Memory &memory, const Identities &identities,
         const Path &path)
      : limits(limits), memory(memory), identities(identities), path(path) {}

  void beginEntry(const EntrySpec &spec) {
    entry = &spec;
    workAtEntry = work;
  }

  // Throws GiveUp past a limit.
  void spend(uint64_t amount) {
    steps += amount;
    work += amount;
    if (work > nextCheck)
      check();
  }

  // `steps` counts remembered calls as if they had run; `work` does not.
  uint64_t steps = 0, work = 0;

private:
  void check();

  const Request &limits;
  const Memory &memory;
  const Identities &identities;
  const Path &path;
  const EntrySpec *entry = nullptr;
  uint64_t nextCheck = 0, workAtEntry = 0;
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now(),
                                        lastProgress = started;
};

} // namespace engine
