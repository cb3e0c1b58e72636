// Collects findings and the notes that a reviewer reads, one for each cause.
#pragma once

#include "rules/Trace.h"

namespace engine {

enum class Rule : uint8_t {
  SecretLeak,
  ForgedInput,
  SecretBranch,
  SecretIndex,
  SecretDivision,
  Unsupported,
};

struct RuleInfo {
  const char *name;
  bool inTimingCheck; // it also reports on optimised IR
};

constexpr RuleInfo describe(Rule rule) {
  switch (rule) {
  case Rule::SecretLeak:
    return {"secret-leak", false};
  case Rule::ForgedInput:
    return {"forged-input", false};
  case Rule::SecretBranch:
    return {"secret-branch", true};
  case Rule::SecretIndex:
    return {"secret-index", true};
  case Rule::SecretDivision:
    return {"secret-division", true};
  case Rule::Unsupported:
    break;
  }
  return {"unsupported", true};
}

struct Finding {
  Rule rule;
  SiteId site = 0;
  std::string message, fix;
  std::vector<TraceStep> trace = {};
  std::string entry = {};
};

using Notes = std::set<std::pair<SiteId, std::string>>;

class Findings {
public:
  Findings(const std::deque<Site> &sites, const Semantics &semantics)
      : sites(sites), timingOnly(semantics.timingOnly) {}

  // Whether a finding of this rule on this line would be new, and so worth the work of a trace.
  bool wanted(Rule rule, SiteId site) {
    attempts++;
    if (rule == Rule::Unsupported)
      refusals++;
    if (muted || (timingOnly && !describe(rule).inTimingCheck))
      return false;
    return !lines.contains({rule, sites[site].file, sites[site].line});
  }

  void add(Finding finding) {
    if (!wanted(finding.rule, finding.site))
      return;
    lines.insert({finding.rule, sites[finding.site].file, sites[finding.site].line});
    finding.entry = entry;
    all.push_back(std::move(finding));
  }

  std::vector<Finding> all;
  Notes declassified, waived;
  std::string entry;
  bool muted = false;                  // during a trial run, whose inputs are not the real ones
  uint64_t attempts = 0, refusals = 0; // repeats included

private:
  const std::deque<Site> &sites;
  bool timingOnly;
  std::set<std::tuple<Rule, std::string, unsigned>> lines;
};

} // namespace engine
