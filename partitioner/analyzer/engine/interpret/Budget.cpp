#include "interpret/Budget.h"

#include <iostream>
#include <sys/resource.h>

namespace engine {

namespace {

/// A check costs system calls, and a limit may be passed by this much. No verdict depends on it.
constexpr uint64_t StepsBetweenChecks = 1U << 20;
constexpr auto TimeBetweenProgress = std::chrono::seconds(10);

} // namespace

void WorkBudget::check() {
  NextCheck = Work + StepsBetweenChecks;
  // The innermost call that has had half of the entry's work is the one to look at.
  const CallFrame *Busy = Path.Frame;
  while (Busy && Busy->Caller && 2 * (Work - Busy->WorkAtStart) < Work - WorkAtEntry)
    Busy = Busy->Caller;
  if (!Busy)
    return;
  const auto Now = std::chrono::steady_clock::now();
  const auto Seconds = std::chrono::duration_cast<std::chrono::seconds>(Now - Started).count();
  if (Now - LastProgress > TimeBetweenProgress) {
    LastProgress = Now;
    std::cerr << "analysing `" << Entry->Name << "`, in `" << Busy->Fn.Name
              << "`: " << Work / 1000000 << " million steps, " << Seconds << " s\n";
  }

  rusage Usage{};
  getrusage(RUSAGE_SELF, &Usage);

  std::string Limit;
  if (Work > StepLimit || Dom.Identities.exhausted() || Dom.Numbers.exhausted() ||
      Mem.now() > INT32_MAX)
    Limit = std::to_string(Limits.StepLimit) + " steps";
  else if (uint64_t(Usage.ru_utime.tv_sec) >= Limits.SecondLimit)
    Limit = std::to_string(Limits.SecondLimit) + " s of processor time";
  else if (uint64_t(Usage.ru_maxrss) / 1024 > Limits.MebibyteLimit)
    Limit = std::to_string(Limits.MebibyteLimit) + " MiB";
  if (!Limit.empty())
    throw GiveUp{"`" + Busy->Fn.Name + "` used up the budget of " + Limit, Busy->Fn.Site, true};
}

} // namespace engine
