// How a rule reports.
#include "rules/Rules.h"

namespace engine {

void Rules::beginEntry(const Function &function) {
  running = &function;
  declassified.clear();
  kept.clear();
  notKept.clear();
}

void Rules::report(Rule rule, Taint taint, SiteId site, const std::string &message,
                   const std::string &fix) {
  if (findings.wanted(rule, site))
    findings.add({rule, site, message, fix, traces.path(taint.trace, path.context())});
}

void Rules::blame(Rule rule, TraceId trace, SiteId site, const std::string &message,
                  const std::string &fix, const std::string &lastNote) {
  const TraceId culprit = traces.culprit(trace);
  const bool located = traces.kind(culprit) != Traces::Kind::Origin && traces.site(culprit) &&
                       traces.entry(trace) == running;
  const SiteId at = located ? traces.site(culprit) : site;
  if (!findings.wanted(rule, at))
    return;
  std::vector<TraceStep> flow = traces.path(trace, traces.context(culprit));
  flow.push_back({site, lastNote});
  findings.add({rule, at, message, fix, std::move(flow)});
}

bool Rules::refuse(SiteId site, const std::string &message, const std::string &fix) {
  std::vector<TraceStep> calls;
  for (const Frame *at = path.frame; at && at->caller; at = at->caller)
    calls.insert(calls.begin(), {at->call, "calls `" + at->function.name + "`"});
  findings.add({Rule::Unsupported, site, message, fix, calls});
  return false;
}

} // namespace engine
