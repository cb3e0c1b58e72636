#include "service/Output.h"

#include "llvm/Support/JSON.h"

namespace engine {

namespace {

using llvm::json::Array;
using JsonValue = llvm::json::Value;
using JsonObject = llvm::json::Object;

JsonValue text(const std::string &Bytes) {
  return llvm::json::isUTF8(Bytes) ? Bytes : llvm::json::fixUTF8(Bytes);
}

template <typename Items, typename Convert> Array listOf(const Items &All, Convert Make) {
  Array List;
  for (const auto &Item : All)
    List.push_back(Make(Item));
  return List;
}

void addCallees(const Function *Fn, std::set<std::string> &Names) {
  if (Names.insert(Fn->Name).second && !Fn->InLibrary)
    for (const Function *Callee : Fn->Callees)
      if (!Callee->Name.starts_with("llvm.") && !Callee->Name.starts_with("__split_"))
        addCallees(Callee, Names);
}

/// No function is on the stack more often than the result. A search in depth finds one function of
/// each cycle, and that one's height counts every later turn.
unsigned mostActivations(const Function &Fn, std::map<const Function *, bool> &IsOpen) {
  if (const auto [Seen, IsNew] = IsOpen.try_emplace(&Fn, true); !IsNew)
    return Seen->second ? Fn.Height : 1;
  unsigned Most = 1;
  for (const Function *Callee : Fn.Callees)
    Most = std::max(Most, mostActivations(*Callee, IsOpen));
  IsOpen[&Fn] = false;
  return Most;
}

class Writer {
public:
  explicit Writer(World &W) : W(W), Sites(W.Prog.Sites) {}

  JsonValue analysis(const std::vector<EntryFacts> &Facts) {
    Array Entries;
    for (size_t I = 0; I < Facts.size(); I++)
      Entries.push_back(entry(W.Req.Entries[I], Facts[I]));
    Handles = {};
    JsonObject Kinds, Globals;
    for (const auto &[Name, Kept] : W.States.Kinds)
      if (Kept.Exists)
        Kinds[Name] = spans(Kept);
    for (const auto &[Id, Kept] : W.States.Globals)
      if (const Variable &Var = *W.Mem[Id].Var;
          Kept.Changes && Var.Kind == Variable::Storage::Global)
        Globals[Var.Name] = spans(Kept);

    Notes Zeroed;
    std::set<SiteId> Waived;
    for (const auto &[Site, Rule] : W.Findings.Unproved)
      Waived.insert(Site);
    std::set<SiteId> Refused;
    for (const Finding &F : W.Findings.All)
      if (F.Rule >= RuleId::OutOfBounds)
        Refused.insert(F.Site);
    int64_t Proved = 0;
    unsigned Activations = 1;
    int64_t ArrayBytes = 0;
    std::map<const Function *, bool> IsOpen;
    std::vector<std::string> Unaliased;
    for (const Function &Fn : W.Prog.Functions) {
      Activations = std::max(Activations, mostActivations(Fn, IsOpen));
      ArrayBytes = std::max(ArrayBytes, Fn.ArrayBytes);
      if (Fn.Lowered && !Fn.Restricted.empty())
        Unaliased.push_back(Fn.Name);
      for (const LocalVariable &Local : Fn.Locals)
        if (Local.Var.PartlyWritten && Local.Var.Kind == Variable::Storage::Local)
          Zeroed.emplace(Local.Var.Site, Local.Var.Name);
    }
    std::map<std::pair<std::string, unsigned>, LabelSet> Lines;
    for (SiteId Id = 1; Id < Sites.size(); Id++) {
      Proved += Sites[Id].Accessed && !Waived.contains(Id) && !Refused.contains(Id);
      if (Sites[Id].Ran)
        Lines[{Sites[Id].File, Sites[Id].Line}] |= Sites[Id].Seen;
    }
    return JsonObject{
        {"findings", listOf(W.Findings.All, [&](auto &Each) { return finding(Each); })},
        {"entries", std::move(Entries)},
        {"kinds", std::move(Kinds)},
        {"globals", std::move(Globals)},
        {"zeroed", notes(Zeroed)},
        {"unaliased", listOf(Unaliased, [](const std::string &Name) { return text(Name); })},
        {"declassified", notes(W.Findings.Declassified)},
        {"waived", notes(W.Findings.Waived)},
        {"stored_ranges", listOf(W.States.Checked,
                                 [](const StoredField &Field) {
                                   return JsonObject{{"owner", text(Field.Owner)},
                                                     {"is_global", Field.IsGlobal},
                                                     {"name", text(Field.Name)},
                                                     {"least", int64_t(Field.Range->Low)},
                                                     {"most", int64_t(Field.Range->High)}};
                                 })},
        {"proved", Proved},
        {"activations", Activations},
        {"array_bytes", ArrayBytes},
        {"unproved", notes(W.Findings.Unproved)},
        {"imprecise", imprecise()},
        {"lines", listOf(Lines,
                         [&](auto &Line) {
                           return JsonObject{{"file", text(Line.first.first)},
                                             {"line", Line.first.second},
                                             {"label", label(Line.second)}};
                         })},
        {"steps", W.Budget.Work}};
  }

private:
  JsonObject location(SiteId Id) const {
    return JsonObject{
        {"file", text(Sites[Id].File)}, {"line", Sites[Id].Line}, {"column", Sites[Id].Column}};
  }

  Array imprecise() const {
    Array Places;
    for (const Finding &F : W.Findings.All)
      for (const auto &[Column, Only] : F.Imprecise)
        if (JsonObject Place = location(F.Site); Only) {
          Place["column"] = Column;
          Places.push_back(std::move(Place));
        }
    return Places;
  }

  JsonObject place(SiteId Id) const {
    JsonObject Record = location(Id);
    Record["function"] = text(Sites[Id].Fn);
    return Record;
  }

  JsonValue label(LabelSet Bits) const {
    JsonObject Record;
    if (Bits & AnySecret)
      Record["secret"] = true;
    if (Bits & (Forged | Chosen))
      Record["integrity"] = Bits & Forged ? "forged" : "chosen";
    if (Bits & (PerCall | AnyHandle))
      Record["stage"] = Bits & PerCall ? "call" : "key";
    if (Bits & AnyAddress)
      Record["pointer"] = true;
    Array Names;
    for (unsigned I = 0; I < std::min<size_t>(Handles.size(), HandleCount); I++)
      if (Bits & handleLabel(I))
        Names.push_back(Handles[I]);
    if (!Names.empty())
      Record["handles"] = std::move(Names);
    return Record;
  }

  Array spans(const std::vector<LabelSet> &Labels) const {
    Array List;
    for (size_t Start = 0, End = 1; Start < Labels.size(); End++)
      if (End == Labels.size() || influence(Labels[End]) != influence(Labels[Start])) {
        List.push_back(JsonObject{{"start", Start}, {"end", End}, {"label", label(Labels[Start])}});
        Start = End;
      }
    return List;
  }

  Array spans(const KeptState &State) const {
    std::vector<LabelSet> Labels;
    Labels.reserve(State.Cells.size());
    for (const Cell &C : State.Cells)
      Labels.push_back(C.Label | (C.region() ? Address : 0));
    return spans(Labels);
  }

  Array notes(const Notes &All) const {
    return listOf(All, [&](auto &Note) {
      return JsonObject{{"location", location(Note.first)},
                        {"function", text(Sites[Note.first].Fn)},
                        {"text", text(Note.second)}};
    });
  }

  JsonValue finding(const Finding &F) const {
    JsonObject Record = place(F.Site);
    Record["rule"] = describe(F.Rule).Name;
    Record["entry"] = text(F.Entry);
    Record["message"] = text(F.Message);
    Record["fix"] = text(F.Fix);
    Record["trace"] = listOf(F.Trace, [&](const TraceStep &Step) {
      JsonObject Each = place(Step.Site);
      Each["note"] = text(Step.Note);
      return Each;
    });
    return Record;
  }

  JsonValue touch(const Touch &Use) const {
    static constexpr const char *Storages[] = {"local", "parameter", "global", "heap", "temporary"};
    std::vector<ByteRange> Sorted = Use.Ranges, Ranges;
    std::ranges::sort(Sorted, {}, &ByteRange::Begin);
    for (const ByteRange &Range : Sorted)
      if (!Ranges.empty() && Range.Begin <= Ranges.back().End)
        Ranges.back().End = std::max(Ranges.back().End, Range.End);
      else
        Ranges.push_back(Range);
    return JsonObject{
        {"storage", Storages[size_t(Use.Var->Kind)]},
        {"name", text(Use.Var->Name)},
        {"frame", std::max(Use.Frame, 0)},
        {"declared", location(Use.Var->Site)},
        {"size", Use.Size},
        {"ranges", listOf(Ranges, [](ByteRange Range) { return Array{Range.Begin, Range.End}; })},
        {"label", label(Use.Label)}};
  }

  Array touches(const std::map<ObjectId, Touch> &All) const {
    Array List;
    for (const auto &[Id, Each] : All)
      if (!Each.Var->Carried)
        List.push_back(touch(Each));
    return List;
  }

  JsonValue frame(const FrameFacts &Frame) const {
    static constexpr const char *Names[] = {"random", "declassify", "stateful", "heap",
                                            "abort",  "host",       "ta"};
    Array Statements;
    for (const auto &[Index, Statement] : Frame.Statements) {
      Array Effects;
      for (size_t Bit = 0; Bit < std::size(Names); Bit++)
        if (Statement.Actions.Effects >> Bit & 1U)
          Effects.push_back(Names[Bit]);
      Statements.push_back(
          JsonObject{{"index", Index},
                     {"steps", Statement.Steps},
                     {"repeats", Frame.Repeats || Frame.Fn->RepeatingStatements.contains(Index)},
                     {"seen", label(Statement.Actions.Seen.Label)},
                     {"control", label(Statement.Control)},
                     {"reads", touches(Statement.Reads)},
                     {"writes", touches(Statement.Writes)},
                     {"effects", std::move(Effects)},
                     {"calls", listOf(Statement.Calls, text)}});
    }
    return JsonObject{
        {"function", text(Frame.Fn->Name)},
        {"parent", Frame.Parent < 0 ? JsonValue(nullptr) : JsonValue(Frame.Parent)},
        {"statement", Frame.Statement},
        {"call", Frame.Parent < 0 ? JsonValue(nullptr) : JsonValue(location(Frame.Call))},
        {"statements", std::move(Statements)}};
  }

  JsonValue entry(const EntrySpec &Spec, const EntryFacts &Facts) {
    Handles = Facts.Handles;
    JsonObject Parameters;
    for (const auto &[Name, Labels] : Facts.Parameters)
      Parameters[Name] = spans(Labels);
    std::set<std::string> Functions;
    if (const Function *Fn = W.Prog.find(Spec.Fn))
      addCallees(Fn, Functions);
    return JsonObject{{"name", Spec.Name},
                      {"reached", Facts.Reached},
                      {"needs_ta", Facts.NeedsTa || !Facts.Reached},
                      {"steps", Facts.Steps},
                      {"parameters", std::move(Parameters)},
                      {"written_handles", listOf(Facts.WrittenHandles, text)},
                      {"read_globals", listOf(Facts.ReadGlobals, text)},
                      {"written_globals", listOf(Facts.WrittenGlobals, text)},
                      {"writes_shared", Facts.WritesShared},
                      {"heap", Facts.Heap},
                      {"allocations", Facts.Allocations},
                      {"functions", listOf(Functions, text)},
                      {"frames", listOf(Facts.Frames, [&](auto &Each) { return frame(Each); })}};
  }

  World &W;
  const std::deque<SiteInfo> &Sites;
  std::vector<std::string> Handles; // of the entry that is being written
};

} // namespace

void writeAnalysis(World &W, const std::vector<EntryFacts> &Facts) {
  llvm::outs() << Writer(W).analysis(Facts) << '\n';
}

} // namespace engine
