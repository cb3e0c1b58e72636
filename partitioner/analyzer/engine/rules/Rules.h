// The rules. The rest of the engine says what happens; only these decide whether it is a finding,
// and in which words. A check that returns or changes a label takes off what it has reported, so
// that one cause gives one finding.
#pragma once

#include "memory/Access.h"
#include "rules/Draws.h"
#include "rules/Findings.h"
#include "rules/Path.h"

namespace engine {

struct DeclassifiedByte {
  Identity Id;
  TraceId Trace;
  SiteId Site;
  bool Unmasked;
};

enum class Disclosure : uint8_t {
  Declassify,
  Export, // it may be a plain copy
  Mark,   // it may decide branches and addresses, and is otherwise still secret
};

class Rules {
public:
  Rules(FindingList &Findings, TraceTable &Traces, std::deque<SiteInfo> &Sites, const Domain &Dom,
        PathState &Path)
      : Findings(Findings), Traces(Traces), Sites(Sites), Dom(Dom), Path(Path) {}

  void beginEntry(const Function &Fn);

  // Timing.cpp
  /// An undecided branch or length. Gives the taint of what it decides.
  Taint checkBranch(Taint T, SiteId Site, const char *Message = "branch on a secret");
  /// An address that is not known. Gives the taint of what it selects.
  Taint checkAddress(const Value &Ptr, SiteId Site);
  void checkDivision(Taint T, SiteId Site);

  // Integrity.cpp
  /// A result in which forged data may meet a secret. The operands tell where the secret is from.
  Taint checkForged(Taint T, SiteId Site, Taint A = {}, Taint B = {});
  void checkForged(Value &V, SiteId Site, Taint A = {}, Taint B = {});
  /// The inputs of an external that has state.
  void checkStateful(Taint Inputs, const std::string &Name, SiteId Site);
  /// A byte that stays in a handle, a global or storage after the call.
  void checkKept(Cell &C, const std::string &Name, SiteId Site);
  void checkTrusted(Taint T, SiteId Site);

  // Secrecy.cpp
  void declassify(Cell &C, SiteId Site, Disclosure How);
  void noteDeclassification(SiteId Site, const std::string &Why) {
    Findings.Declassified.emplace(Site, Why);
  }
  void checkStop(SiteId Site);
  /// All that a function saw which is pinned to the host.
  void checkHostCall(Taint Shown, const std::string &Name, SiteId Site);
  /// An input that an external's contract calls public.
  void checkObserved(Taint T, const std::string &Name, SiteId Site);
  /// A global that a local entry reads.
  void checkLocalRead(Taint T, const EntrySpec &Entry, SiteId Site);
  void checkPublic(Taint T, SiteId Site);
  /// These two come after every `checkKept` of the call, since they ask which secrets stay.
  void checkOutput(const EntrySpec &Entry, const ParameterSpec &Parameter,
                   const std::vector<Cell> &Cells, SiteId Site);
  void checkDeclassified();

  // Bounds.cpp
  /// `Origins` are the places of the values that decide it.
  void outOfBounds(const Overrun &What, const std::vector<SiteId> &Origins, SiteId Site);
  void badOperand(bool IsShift, Interval Range, unsigned Width, const std::vector<SiteId> &Origins,
                  SiteId Site);
  void dangling(const std::string &Message, SiteId Site);
  void ended(const std::string &Message, SiteId Site);
  /// `Obstacle` says what a guard here would do wrong.
  void unguardable(const std::string &Obstacle, SiteId Site);
  /// The flag of `Finding::Imprecise` for an access that has just been reported, or else null.
  bool *imprecisionAt(SiteId Site);
  void noteWaived(SiteId Site) {
    Findings.Unproved.emplace(Site, describe(RuleId::OutOfBounds).Name);
  }
  /// Whether something here is known not to be proved, so that trying hard is of no use.
  bool hasFailed(SiteId Site) const;
  void refuseAsData(const Object &Obj, SiteId Site);

  // Rules.cpp
  /// Reports what cannot be analysed. Always false, for the caller to end the path with.
  bool refuse(SiteId Site, const std::string &Message, const std::string &Fix);

  /// The computed secrets that this call of the entry has declassified.
  std::vector<DeclassifiedByte> Declassified;
  DrawTable Draws;
  /// The names of the integers that the host passes by value.
  std::map<SiteId, std::string> Inputs;

private:
  static constexpr const char *EndorseFix =
      "mark the input SPLIT_CHOSEN(\"why\") if the scheme is secure for every value of it; "
      "otherwise compute the value in the TA";

  /// Reports at `Site`.
  void report(RuleId Rule, Taint T, SiteId Site, const std::string &Message,
              const std::string &Fix);
  /// Reports at the step to blame for where a value is now, or at `Site` if there is none.
  void blame(RuleId Rule, TraceId Trace, SiteId Site, const std::string &Message,
             const std::string &Fix, const std::string &LastNote);
  void reportUnmasked(TraceId Trace, SiteId Site);
  Taint checkTiming(RuleId Rule, Taint T, SiteId Site, const char *Message, const char *Fix);
  void unproved(RuleId Rule, const std::string &Message, const std::string &Fix,
                const std::vector<SiteId> &Origins, SiteId Site, bool Waivable = true);
  std::vector<TraceStep> calls() const;
  /// The labels that must not reach the host. Marked bytes are shadows.
  LabelSet hidden() const { return HasMarks ? AnySecret : Secret; }
  bool staysSecret(Identity Id) { return Dom.Identities.mayBeIn(Id, Kept, NotKept); }

  FindingList &Findings;
  TraceTable &Traces;
  std::deque<SiteInfo> &Sites;
  const Domain &Dom;
  PathState &Path;
  bool HasMarks = false;
  // Of the entry that is running.
  const Function *Running = nullptr;
  std::unordered_set<Identity> Kept;
  std::vector<bool> NotKept;
};

} // namespace engine
