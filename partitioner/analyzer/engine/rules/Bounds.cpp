// The rules out-of-bounds and dangling-pointer. They are told of what could not be proved.
#include "rules/Rules.h"

namespace engine {

namespace {

std::string decimal(Int X) {
  if (magnitude(X) > UINT64_MAX)
    return X < 0 ? "-2^64" : "2^64";
  return (X < 0 ? "-" : "") + std::to_string(uint64_t(magnitude(X)));
}

std::string span(Interval Range) {
  return Range.single() ? decimal(Range.Low) : decimal(Range.Low) + " to " + decimal(Range.High);
}

} // namespace

void Rules::unproved(RuleId Rule, const std::string &Message, const std::string &Fix,
                     const std::vector<SiteId> &Origins, SiteId Site, bool Waivable) {
  Path.Actions.Imprecise++;
  Path.Actions.UsesBounds = true;
  if (!Dom.Symbolic)
    return;
  if (Sites[Site].BoundsWaived && Waivable) {
    Findings.Unproved.emplace(Site, describe(Rule).Name);
    // A crash would show the condition.
    if (Rule == RuleId::DanglingPointer)
      checkStop(Site);
    return;
  }
  if (!Findings.wanted(Rule, Site))
    return;
  std::vector<TraceStep> Flow;
  Flow.reserve(Origins.size());
  for (const SiteId Origin : Origins) {
    const auto Input = Inputs.find(Origin);
    Flow.push_back({Origin, Input != Inputs.end()
                                ? "the host gives `" + Input->second + "`"
                                : "this value is the host's, or is left by an earlier call"});
  }
  for (const TraceStep &Call : calls())
    Flow.push_back(Call);
  Flow.push_back({Site, "is used here"});
  const char *Waiver =
      "; or, if it cannot happen, put SPLIT_BOUNDS_OK(\"why\") before the statement";
  Findings.add({Rule, Site, Message, Fix + (Waivable ? Waiver : ""), std::move(Flow)});
}

void Rules::outOfBounds(const Overrun &What, const std::vector<SiteId> &Origins, SiteId Site) {
  const std::string &Own = What.Obj.Var->Name;
  const std::string Name = Own.empty() || Own[0] == '.'                    ? "an object"
                           : What.Obj.Var->Kind == Variable::Storage::Heap ? Own
                                                                           : "`" + Own + "`";
  const std::string Size = What.SizeVaries
                               ? "may have fewer in this call"
                               : "has " + std::to_string(std::max<int64_t>(What.Size, 0));
  // A member of no bytes stands for one of an element that is not in its array.
  unproved(RuleId::OutOfBounds,
           What.IsMember && !What.Size && !What.SizeVaries
               ? "this may be in an element past the ends of " + Name
               : "this may touch " + std::string(What.Bytes.single() ? "byte " : "bytes ") +
                     span(What.Bytes) + " of " + (What.IsMember ? "a member of " : "") + Name +
                     ", which " + Size,
           "check the index or the length against the size first, in a way that cannot wrap",
           Origins, Site);
}

void Rules::badOperand(bool IsShift, Interval Range, unsigned Width,
                       const std::vector<SiteId> &Origins, SiteId Site) {
  unproved(RuleId::OutOfBounds,
           IsShift ? "this may shift " + std::to_string(Width) + " bits by " + span(Range)
                   : "this may divide by zero",
           IsShift ? "check or mask the amount first" : "check the divisor first", Origins, Site);
}

void Rules::dangling(const std::string &Message, SiteId Site) {
  unproved(RuleId::DanglingPointer, Message,
           "test a pointer that may be null, and free each allocation once", {}, Site);
}

/// The labels of an object that has ended are gone, so a waiver here would hide a leak.
void Rules::ended(const std::string &Message, SiteId Site) {
  unproved(RuleId::DanglingPointer, Message, "use no pointer after its object has ended", {}, Site,
           false);
}

void Rules::unguardable(const std::string &Obstacle, SiteId Site) {
  unproved(RuleId::OutOfBounds, "this is not shown to be in bounds, and a guard here " + Obstacle,
           "check or mask this value itself", {}, Site);
}

bool *Rules::imprecisionAt(SiteId Site) {
  const SiteInfo &Here = Sites[Site];
  for (Finding &F : Findings.All)
    if (F.Rule == RuleId::OutOfBounds && Sites[F.Site].Line == Here.Line &&
        Sites[F.Site].File == Here.File && !Findings.Muted && !Here.BoundsWaived)
      return &F.Imprecise.try_emplace(Here.Column, true).first->second;
  return nullptr;
}

bool Rules::hasFailed(SiteId Site) const {
  const auto Waived = Findings.Unproved.lower_bound({Site, ""});
  return (Waived != Findings.Unproved.end() && Waived->first == Site) ||
         Findings.has(RuleId::OutOfBounds, Site) || Findings.has(RuleId::DanglingPointer, Site);
}

void Rules::refuseAsData(const Object &Obj, SiteId Site) {
  if (Obj.Fn)
    refuse(Site, "a function's code is used as data", "remove this access");
  else
    refuse(Site,
           "`" + Obj.Var->Name +
               (Obj.Unsized ? "` is larger than the limit of 4 MiB" : "` has no definition"),
           "add the file that defines it to the sources, within the limit of 4 MiB");
}

} // namespace engine
