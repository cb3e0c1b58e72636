// The rules secret-branch, secret-index and secret-division.
#include "rules/Rules.h"

namespace engine {

/// Returns the taint, as a shadow if it has now been reported.
Taint Rules::checkTiming(RuleId Rule, Taint T, SiteId Site, const char *Message, const char *Fix) {
  if (!(T.Label & Secret))
    return T;
  if (Sites[Site].Waived) {
    Findings.Waived.emplace(Site, describe(Rule).Name);
    return T;
  }
  report(Rule, T, Site, Message, Fix);
  return {LabelSet(without(T.Label, Secret) | Shadow), T.Trace};
}

Taint Rules::checkBranch(Taint T, SiteId Site, const char *Message) {
  Path.Actions.Imprecise++;
  // What a raw bit selects is as telling as that bit.
  const LabelSet Marks = Sites[Site].Waived && (T.Label & Followed) ? T.Label & Copied : 0;
  T = checkTiming(RuleId::SecretBranch, {LabelSet(influence(T.Label) | Marks), T.Trace}, Site,
                  Message,
                  "do the same work whatever the secret is, selecting with a mask; or, if the host "
                  "may learn this value, SPLIT_DECLASSIFY it first");
  if (Taint::urgency(T.Label))
    T.Trace = Traces.extend(T.Trace, TraceTable::Kind::Control, Path.context(), Site);
  return T;
}

Taint Rules::checkAddress(const Value &Ptr, SiteId Site) {
  const Taint T{influence(Ptr.Label), Ptr.Trace};
  Path.Actions.Imprecise++;
  checkTiming(RuleId::SecretIndex, T, Site, "memory access at an address that depends on a secret",
              "touch every element and select with a mask");
  return T;
}

void Rules::checkDivision(Taint T, SiteId Site) {
  checkTiming(RuleId::SecretDivision, T, Site, "division with a secret operand",
              "multiply by a reciprocal and shift, or use a shift or a mask for a power of two");
}

} // namespace engine
