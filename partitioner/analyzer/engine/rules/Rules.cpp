// How a rule reports.
#include "rules/Rules.h"

namespace engine {

void Rules::beginEntry(const Function &Fn) {
  Running = &Fn;
  Declassified.clear();
  Draws.beginEntry();
  Kept.clear();
  NotKept.clear();
}

void Rules::report(RuleId Rule, Taint T, SiteId Site, const std::string &Message,
                   const std::string &Fix) {
  if (Findings.wanted(Rule, Site))
    Findings.add({Rule, Site, Message, Fix, Traces.path(T.Trace, Path.context())});
}

void Rules::blame(RuleId Rule, TraceId Trace, SiteId Site, const std::string &Message,
                  const std::string &Fix, const std::string &LastNote) {
  const TraceId Culprit = Traces.culprit(Trace);
  const bool Located =
      !Traces.isOrigin(Culprit) && Traces.site(Culprit) && Traces.entry(Trace) == Running;
  const SiteId At = Located ? Traces.site(Culprit) : Site;
  if (!Findings.wanted(Rule, At))
    return Findings.qualify(At, Message, Fix);
  std::vector<TraceStep> Flow = Traces.path(Trace, Traces.context(Culprit));
  Flow.push_back({Site, LastNote});
  Findings.add({Rule, At, Message, Fix, std::move(Flow)});
}

std::vector<TraceStep> Rules::calls() const {
  std::vector<TraceStep> Calls;
  for (const CallFrame *At = Path.Frame; At && At->Caller; At = At->Caller)
    Calls.insert(Calls.begin(), {At->Call, "calls `" + At->Fn.Name + "`"});
  return Calls;
}

bool Rules::refuse(SiteId Site, const std::string &Message, const std::string &Fix) {
  Findings.add({RuleId::Unsupported, Site, Message, Fix, calls()});
  return false;
}

} // namespace engine
