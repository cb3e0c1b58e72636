// The rule forged-input.
#include "rules/Rules.h"

namespace engine {

Taint Rules::checkForged(Taint taint, SiteId site, Taint a, Taint b) {
  if (!forgedSecret(taint.label))
    return taint;
  const bool byBranch = traces.kind(taint.trace) == Traces::Kind::Control;
  const SiteId at = byBranch ? traces.site(taint.trace) : site;
  auto onlySecret = [](Taint operand) { return (operand.label & (Secret | Forged)) == Secret; };
  const TraceId secret = onlySecret(a) ? a.trace : onlySecret(b) ? b.trace : 0;
  if (findings.wanted(Rule::ForgedInput, at)) {
    std::vector<TraceStep> flow = traces.path(taint.trace, path.context());
    if (secret)
      flow.push_back({traces.source(secret).site, "meets a secret: " + traces.source(secret).note});
    findings.add(
        {Rule::ForgedInput, at, "untrusted host data influences a secret", EndorseFix, flow});
  }
  return {Label(without(taint.label, Forged) | Chosen), secret ? secret : taint.trace};
}

void Rules::checkForged(Value &value, SiteId site, Taint a, Taint b) {
  if (!forgedSecret(value.label))
    return;
  Taint all;
  for (Label &label : value.labels) {
    const Taint byte = checkForged(Taint{label, value.trace}, site, a, b);
    label = byte.label;
    all.add(byte);
  }
  value.label = all.label;
  value.trace = all.trace;
}

void Rules::checkStateful(Taint inputs, const std::string &name, SiteId site) {
  if (const Taint cause = inputs.label & Forged ? inputs : path.control; cause.label & Forged)
    report(Rule::ForgedInput, cause, site,
           "untrusted host data influences the state behind " + name, EndorseFix);
}

void Rules::checkKept(Cell &cell, const std::string &name, SiteId site) {
  if (cell.label & Forged) {
    blame(Rule::ForgedInput, cell.trace, site, "untrusted host data influences " + name, EndorseFix,
          "stays in " + name + " after the call");
    cell.label = without(cell.label, Forged) | Chosen;
  }
  if (pointsIntoStack(domain.regions[cell.region()])) {
    findings.add({Rule::Unsupported, site,
                  name + " keeps a pointer into a local, a parameter or a handle",
                  "keep a copy of the data, or an offset"});
    cell = Cell::unknown({});
  }
  if (cell.label & AnySecret)
    domain.identities.collect(cell.payload.identity(), kept);
}

void Rules::checkTrusted(Taint taint, SiteId site) {
  if (taint.label & Forged)
    blame(Rule::ForgedInput, taint.trace, site, "untrusted host data is used unchecked",
          "copy it into private memory once, and check the copy", "must be trusted here");
}

} // namespace engine
