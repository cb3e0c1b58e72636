// Collects findings and the notes that a reviewer reads, one for each cause.
#pragma once

#include "rules/Trace.h"

namespace engine {

enum class RuleId : uint8_t {
  SecretLeak,
  ForgedInput,
  SecretBranch,
  SecretIndex,
  SecretDivision,
  OutOfBounds,
  DanglingPointer,
  Unsupported,
};

struct RuleInfo {
  const char *Name;
  bool InTimingCheck; // it also reports on optimised IR
};

constexpr RuleInfo describe(RuleId Rule) {
  switch (Rule) {
  case RuleId::SecretLeak:
    return {"secret-leak", false};
  case RuleId::ForgedInput:
    return {"forged-input", false};
  case RuleId::SecretBranch:
    return {"secret-branch", true};
  case RuleId::SecretIndex:
    return {"secret-index", true};
  case RuleId::SecretDivision:
    return {"secret-division", true};
  case RuleId::OutOfBounds:
    return {"out-of-bounds", false};
  case RuleId::DanglingPointer:
    return {"dangling-pointer", false};
  case RuleId::Unsupported:
    break;
  }
  return {"unsupported", true};
}

struct Finding {
  RuleId Rule;
  SiteId Site = 0;
  std::string Message, Fix;
  std::vector<TraceStep> Trace = {};
  std::string Entry = {};
  /// For each column of its line with an access that is not proved: whether that is, every time,
  /// only for want of precision.
  std::map<unsigned, bool> Imprecise = {};
};

using Notes = std::set<std::pair<SiteId, std::string>>;

class FindingList {
public:
  FindingList(const std::deque<SiteInfo> &Sites, const Semantics &Mode)
      : Sites(Sites), TimingOnly(Mode.TimingOnly) {}

  /// Whether a finding of this rule on this line would be new, and so worth the work of a trace.
  bool wanted(RuleId Rule, SiteId Site) {
    // A repeat of what is never taken back says nothing against a try.
    if (Settled.contains(lineOf(Rule, Site)))
      return false;
    Attempts++;
    if (Rule >= RuleId::OutOfBounds)
      Refusals++;
    if (Muted || (TimingOnly && !describe(Rule).InTimingCheck))
      return false;
    return !has(Rule, Site);
  }
  bool has(RuleId Rule, SiteId Site) const {
    return !Lines.empty() && Lines.contains(lineOf(Rule, Site));
  }

  void add(Finding F) {
    if (!wanted(F.Rule, F.Site))
      return;
    Lines.insert(lineOf(F.Rule, F.Site));
    if (!Tries && F.Rule < RuleId::OutOfBounds)
      Settled.insert(lineOf(F.Rule, F.Site));
    F.Entry = Entry;
    All.push_back(std::move(F));
  }

  /// A later round, which knows more of the kept state, may add a cause to what was found here.
  void qualify(SiteId Site, const std::string &Message, const std::string &Fix) {
    for (Finding &F : All)
      if (!Muted && F.Site == Site && Message != F.Message && Message.starts_with(F.Message)) {
        F.Message = Message;
        F.Fix = Fix;
      }
  }

  /// Takes back the findings since `Mark` of the rules from `FirstRule` on, because that code is
  /// about to be run again.
  void retract(size_t Mark, RuleId FirstRule = RuleId::OutOfBounds) {
    const auto Kept =
        std::remove_if(All.begin() + ptrdiff_t(Mark), All.end(), [&](const Finding &F) {
          return F.Rule >= FirstRule && F.Rule != RuleId::Unsupported &&
                 Lines.erase(lineOf(F.Rule, F.Site));
        });
    All.erase(Kept, All.end());
  }

  /// Whether there is a finding about bounds since `Mark` that few calls have been run again for.
  bool worthRetrying(size_t Mark) {
    constexpr unsigned MostRetries = 2;
    bool Worth = false;
    for (const Finding &F : std::span(All).subspan(Mark))
      if (F.Rule == RuleId::OutOfBounds || F.Rule == RuleId::DanglingPointer)
        Worth |= Retries[lineOf(F.Rule, F.Site)]++ < MostRetries;
    return Worth;
  }

  std::vector<Finding> All;
  Notes Declassified, Waived, Unproved;
  bool OverBudget = false;
  bool DoubtsMasks = false; // one is about a mask that may be unset
  std::string Entry;
  bool Muted = false;                  // during a trial run, whose inputs are not the real ones
  uint64_t Attempts = 0, Refusals = 0; // repeats included
  unsigned Tries = 0;                  // that are running, and may take back findings of any rule

private:
  using Line = std::tuple<RuleId, std::string, unsigned>;
  Line lineOf(RuleId Rule, SiteId Site) const { return {Rule, Sites[Site].File, Sites[Site].Line}; }

  const std::deque<SiteInfo> &Sites;
  bool TimingOnly;
  std::set<Line> Lines, Settled;
  std::map<Line, unsigned> Retries;
};

} // namespace engine
