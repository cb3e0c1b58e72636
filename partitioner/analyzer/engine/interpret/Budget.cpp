#include "interpret/Budget.h"

#include <iostream>
#include <sys/resource.h>

namespace engine {

namespace {

// A check costs system calls, and a limit may be passed by this much. No verdict depends on it.
constexpr uint64_t StepsBetweenChecks = 1U << 20;
constexpr auto TimeBetweenProgress = std::chrono::seconds(10);

} // namespace

void Budget::check() {
  nextCheck = work + StepsBetweenChecks;
  // The innermost call that has had half of the entry's work is the one to look at.
  const Frame *busy = path.frame;
  while (busy && busy->caller && 2 * (work - busy->workAtStart) < work - workAtEntry)
    busy = busy->caller;
  if (!busy)
    return;
  const auto now = std::chrono::steady_clock::now();
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(now - started).count();
  if (now - lastProgress > TimeBetweenProgress) {
    lastProgress = now;
    std::cerr << "analysing `" << entry->name << "`, in `" << busy->function.name
              << "`: " << work / 1000000 << " million steps, " << seconds << " s\n";
  }

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);

  std::string limit;
  if (work > limits.stepLimit || identities.exhausted() || memory.now() > INT32_MAX)
    limit = std::to_string(limits.stepLimit) + " steps";
  else if (uint64_t(usage.ru_utime.tv_sec) >= limits.secondLimit)
    limit = std::to_string(limits.secondLimit) + " s of processor time";
  else if (uint64_t(usage.ru_maxrss) / 1024 > limits.mebibyteLimit)
    limit = std::to_string(limits.mebibyteLimit) + " MiB";
  if (!limit.empty())
    throw GiveUp{"`" + busy->function.name + "` used up the budget of " + limit,
                 busy->function.site, true};
}

} // namespace engine
