// Collects findings and the notes that a reviewer reads, one for each cause.
#pragma once

#include "trace.h"

struct Finding {
  std::string rule;
  SiteId site = 0;
  std::string message, fix;
  std::vector<TraceStep> trace = {};
  std::string entry = {};
};

using Notes = std::set<std::pair<SiteId, std::string>>;

class Findings {
public:
  explicit Findings(const std::deque<Site> &sites) : sites(sites) {}

  // Whether a finding of this rule on this line would be new, and so worth the work of a trace.
  bool wanted(const std::string &rule, SiteId site) {
    attempts++;
    if (rule == "unsupported")
      refusals++;
    if (muted || (timingOnly && (rule == "secret-leak" || rule == "forged-input")))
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
  bool timingOnly = false, muted = false;
  uint64_t attempts = 0, refusals = 0; // repeats included

private:
  const std::deque<Site> &sites;
  std::set<std::tuple<std::string, std::string, unsigned>> lines;
};
