// The rules secret-branch, secret-index and secret-division.
#include "rules/Rules.h"

namespace engine {

// Returns the taint, as a shadow if it has now been reported.
Taint Rules::checkTiming(Rule rule, Taint taint, SiteId site, const char *message,
                         const char *fix) {
  if (!(taint.label & Secret))
    return taint;
  if (sites[site].waived) {
    findings.waived.emplace(site, describe(rule).name);
    return taint;
  }
  report(rule, taint, site, message, fix);
  return {Label(without(taint.label, Secret) | Shadow), taint.trace};
}

Taint Rules::checkBranch(Taint taint, SiteId site, const char *message) {
  path.activity.imprecise = true;
  taint =
      checkTiming(Rule::SecretBranch, {influence(taint.label), taint.trace}, site, message,
                  "do the same work whatever the secret is, selecting with a mask; or, if the host "
                  "may learn this value, SPLIT_DECLASSIFY it first");
  if (Taint::urgency(taint.label))
    taint.trace = traces.extend(taint.trace, Traces::Kind::Control, path.context(), site);
  return taint;
}

Taint Rules::checkAddress(const Value &pointer, SiteId site) {
  const Taint taint{influence(pointer.label), pointer.trace};
  path.activity.imprecise = true;
  sites[site].hostIndex |= (taint.label & (Chosen | Forged)) != 0;
  checkTiming(Rule::SecretIndex, taint, site,
              "memory access at an address that depends on a secret",
              "touch every element and select with a mask");
  return taint;
}

void Rules::checkDivision(Taint taint, SiteId site) {
  checkTiming(Rule::SecretDivision, taint, site, "division with a secret operand",
              "multiply by a reciprocal and shift, or use a shift or a mask for a power of two");
}

} // namespace engine
