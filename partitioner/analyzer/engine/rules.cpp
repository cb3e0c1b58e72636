// The rules that apply while an entry runs. Those on what it leaves behind are in entry.cpp.
#include "interpreter.h"

void Interpreter::report(const char *rule, Taint taint, SiteId site, const std::string &message,
                         const std::string &fix) {
  if (findings.wanted(rule, site))
    findings.add({rule, site, message, fix, traces.path(taint.trace, frame ? frame->context : 0)});
}

// Always false, for the caller to end the path with.
bool Interpreter::refuse(SiteId site, const std::string &message, const std::string &fix) {
  std::vector<TraceStep> calls;
  for (const Frame *at = frame; at && at->caller; at = at->caller)
    calls.insert(calls.begin(), {at->call, "calls `" + at->function.name + "`"});
  findings.add({"unsupported", site, message, fix, calls});
  return false;
}

// Returns the taint, as a shadow if it has now been reported.
Taint Interpreter::timing(const char *rule, Taint taint, SiteId site, const char *message,
                          const char *fix) {
  if (!(taint.label & Secret))
    return taint;
  if (sites[site].waived) {
    findings.waived.emplace(site, rule);
    return taint;
  }
  report(rule, taint, site, message, fix);
  return {Label(without(taint.label, Secret) | Shadow), taint.trace};
}

Taint Interpreter::condition(Taint taint, SiteId site, const char *message) {
  activity.guessed = true;
  taint = timing("secret-branch", {influence(taint.label), taint.trace}, site, message,
                 "do the same work whatever the secret is, selecting with a mask; or, if the host "
                 "may learn this value, SPLIT_DECLASSIFY it first");
  if (Taint::urgency(taint.label))
    taint.trace = traces.extend(taint.trace, Traces::Kind::Control, frame->context, site);
  return taint;
}

Taint Interpreter::addressing(const Value &pointer, SiteId site) {
  const Taint taint{influence(pointer.label), pointer.trace};
  activity.guessed = true;
  sites[site].hostIndex |= (taint.label & (Chosen | Forged)) != 0;
  timing("secret-index", taint, site, "memory access at an address that depends on a secret",
         "touch every element and select with a mask");
  return taint;
}

void Interpreter::dividing(Taint taint, SiteId site) {
  timing("secret-division", taint, site, "division with a secret operand",
         "multiply by a reciprocal and shift, or use a shift or a mask for a power of two");
}

// Reports where forged data meets a secret. `a` and `b` are the operands, for the secret's origin.
Taint Interpreter::meet(Taint taint, SiteId site, Taint a, Taint b) {
  if (!forgedSecret(taint.label))
    return taint;
  const bool byBranch = traces.kind(taint.trace) == Traces::Kind::Control;
  const SiteId at = byBranch ? traces.site(taint.trace) : site;
  auto onlySecret = [](Taint operand) { return (operand.label & (Secret | Forged)) == Secret; };
  const TraceId secret = onlySecret(a) ? a.trace : onlySecret(b) ? b.trace : 0;
  if (findings.wanted("forged-input", at)) {
    std::vector<TraceStep> path = traces.path(taint.trace, frame ? frame->context : 0);
    if (secret)
      path.push_back({traces.source(secret).site, "meets a secret: " + traces.source(secret).note});
    findings.add({"forged-input", at, "untrusted host data influences a secret", EndorseFix, path});
  }
  return {Label(without(taint.label, Forged) | Chosen), secret ? secret : taint.trace};
}

void Interpreter::meet(Value &value, SiteId site, Taint a, Taint b) {
  if (!forgedSecret(value.label))
    return;
  Taint all;
  for (Label &label : value.labels) {
    const Taint byte = meet(Taint{label, value.trace}, site, a, b);
    label = byte.label;
    all.add(byte);
  }
  value.label = all.label;
  value.trace = all.trace;
}

void Interpreter::declassify(Cell &cell, SiteId site, bool exported) {
  Taint integrity = cell.taint();
  integrity.add(without(control.label, AnySecret), control.trace);
  if (integrity.label & Forged) {
    const bool byBranch = traces.kind(integrity.trace) == Traces::Kind::Control;
    report("forged-input", integrity, byBranch ? traces.site(integrity.trace) : site,
           "untrusted host data influences a declassification", EndorseFix);
  }
  if (!exported && (cell.label & Secret)) {
    if (cell.label & Plain)
      world.blame("secret-leak", cell.trace, site, "plain copy of a secret is declassified",
                  "declassify only what is computed from the secret; to hand out the secret "
                  "itself, export it in the spec",
                  "is declassified");
    else
      declassified.push_back({cell.identity, cell.trace, site});
  }
  cell.label = without(cell.label, AnySecret | Plain | Forged);
  if (!cell.region)
    cell.identity = 0;
}
