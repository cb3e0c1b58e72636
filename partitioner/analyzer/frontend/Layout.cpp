#include "Layout.h"

#include "clang/Lex/MacroInfo.h"

using namespace clang;

namespace frontend {
namespace {

constexpr int CommandLine = -1;

/// Headers that every C library has, a TA's included.
bool isBasicHeader(StringRef Name) {
  return llvm::is_contained({"stddef.h", "stdint.h", "stdbool.h", "limits.h", "string.h"}, Name);
}

} // namespace

std::optional<Layout::Position> Layout::position(SourceLocation Place) const {
  const std::optional<int> Index = Files.inclusion(Place);
  if (!Index)
    return std::nullopt;
  return Position{*Index, Files.Manager.getDecomposedExpansionLoc(Place).second};
}

void Layout::need(SourceLocation From, SourceLocation To) {
  const std::optional<Position> User = position(From);
  if (!User || To.isInvalid())
    return;
  const SourceManager &Manager = Files.Manager;
  if (const std::optional<Position> Used = position(To))
    Needs.emplace(*User, *Used);
  else if (const FileEntry *Header =
               Manager.getFileEntryForID(Manager.getFileID(Manager.getExpansionLoc(To))))
    SystemNeeds.emplace(Manager.getExpansionLoc(From), Header);
}

void Layout::mention(SourceLocation From, const std::string &Symbol) {
  if (const std::optional<Position> User = position(From))
    Mentions.emplace(*User, Symbol);
}

void Layout::addItem(const Extent &Bytes, SourceLocation Name, json::Object Details) {
  const std::optional<int> Index = Files.inclusion(Bytes.File);
  if (!Index)
    return;
  const Extent Named = Files.extent(Name);
  Details["inclusion"] = *Index;
  Details["start"] = Bytes.Start;
  Details["end"] = Bytes.End;
  Details["position"] = Bytes.holds(Named) ? Named.Start : Bytes.Start;
  Items.push_back(std::move(Details));
}

void Layout::LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                              SrcMgr::CharacteristicKind Kind, FileID, SourceLocation) {
  if (Reason != LexedFileChangeReason::EnterFile || SrcMgr::isSystem(Kind))
    return;
  if (const OptionalFileEntryRef Entry = Files.Manager.getFileEntryRefForID(File))
    Files.enter(File, realPath(*Entry));
}

void Layout::InclusionDirective(SourceLocation Hash, const Token &, StringRef Name, bool,
                                CharSourceRange, OptionalFileEntryRef File, StringRef, StringRef,
                                const Module *, bool, SrcMgr::CharacteristicKind Kind) {
  if (!File)
    return;
  const std::optional<Position> At = position(Hash);
  if (!At) {
    const SourceManager &Manager = Files.Manager;
    SystemEdges[Manager.getFileEntryForID(Manager.getFileID(Hash))].insert(&File->getFileEntry());
    return;
  }
  const bool System = SrcMgr::isSystem(Kind);
  if (System)
    SystemIncludes.push_back({Hash, &File->getFileEntry(), isBasicHeader(Name)});
  Includes.push_back(json::Array{At->first, At->second, validText(Name),
                                 System ? json::Value(nullptr) : json::Value(realPath(*File))});
}

void Layout::SourceRangeSkipped(SourceRange Range, SourceLocation) {
  const auto [File, Start] = Files.Manager.getDecomposedLoc(Range.getBegin());
  if (Files.inclusion(File))
    Skipped[File].push_back(json::Array{Start, Files.Manager.getFileOffset(Range.getEnd())});
}

void Layout::PragmaDirective(SourceLocation Place, PragmaIntroducerKind Kind) {
  if (Kind != PIK_HashPragma)
    addItem(Files.extent(Place), Place, json::Object{{"pragma", true}});
}

unsigned Layout::commandLineDefine(const MacroInfo &Macro) {
  const StringRef Line = StringRef(Files.Manager.getCharacterData(Macro.getDefinitionLoc()));
  const std::string Text = validText(Line.split('\n').first.rtrim());
  const auto Index = llvm::find(Defines, Text) - Defines.begin();
  if (static_cast<size_t>(Index) == Defines.size())
    Defines.push_back(Text);
  return Index;
}

void Layout::needMacro(const Token &Name, const MacroDefinition &Macro) {
  const MacroInfo *Info = Macro.getMacroInfo();
  if (!Info || Info->getDefinitionLoc().isInvalid())
    return;
  const SourceLocation Definition = Info->getDefinitionLoc();
  const bool FromFlag = Files.Manager.isWrittenInCommandLineFile(Definition);
  const std::optional<Position> User = position(Name.getLocation());
  if (User && !FromFlag) {
    need(Name.getLocation(), Definition);
    return;
  }
  // What a system header asks for, such as NDEBUG, is needed by the unit as a whole.
  const std::optional<Position> Used =
      FromFlag ? Position{CommandLine, commandLineDefine(*Info)} : position(Definition);
  if (Used)
    Needs.emplace(User.value_or(Position{CommandLine, 0}), *Used);
}

void Layout::MacroExpands(const Token &Name, const MacroDefinition &Macro, SourceRange,
                          const MacroArgs *) {
  if (Name.getIdentifierInfo()->getName() == "SPLIT_MARK_")
    Marks.push_back(Name.getLocation());
  needMacro(Name, Macro);
}

void Layout::MacroDefined(const Token &Name, const MacroDirective *) {
  if (Name.getIdentifierInfo()->getName() == "SPLIT_MARK_")
    if (const std::optional<int> Index = Files.inclusion(Name.getLocation()))
      SplitHeaders.push_back(Files.Inclusions[*Index].second);
}

void Layout::MacroUndefined(const Token &Name, const MacroDefinition &Macro,
                            const MacroDirective *) {
  // The slicer cannot drop a system header's definition, so it must keep the #undef.
  const MacroInfo *Info = Macro.getMacroInfo();
  const std::optional<Position> At = position(Name.getLocation());
  if (Info && At && !Files.isUsers(Info->getDefinitionLoc()) &&
      !Files.Manager.isWrittenInCommandLineFile(Info->getDefinitionLoc()))
    Needs.emplace(Position{CommandLine, 0}, *At);
}

void Layout::Defined(const Token &Name, const MacroDefinition &Macro, SourceRange) {
  needMacro(Name, Macro);
}

void Layout::Ifdef(SourceLocation, const Token &Name, const MacroDefinition &Macro) {
  needMacro(Name, Macro);
}

void Layout::Ifndef(SourceLocation, const Token &Name, const MacroDefinition &Macro) {
  needMacro(Name, Macro);
}

const Layout::FileSet &Layout::reachedFrom(const FileEntry *File) {
  FileSet &Seen = Reached[File];
  std::vector<const FileEntry *> Pending{File};
  while (!Pending.empty()) {
    const FileEntry *Next = Pending.back();
    Pending.pop_back();
    if (Seen.insert(Next).second)
      llvm::append_range(Pending, SystemEdges[Next]);
  }
  return Seen;
}

/// Of the earlier #includes that bring a system file in, the one that brings least else.
const Layout::SystemInclude *Layout::provider(SourceLocation From, const FileEntry *File) {
  const SourceManager &Manager = Files.Manager;
  const auto Cost = [&](const SystemInclude &Include) {
    return std::tuple(Include.File != File, !Include.Basic, reachedFrom(Include.File).size(),
                      !Manager.isWrittenInSameFile(Include.Hash, From));
  };
  const SystemInclude *Best = nullptr;
  for (const SystemInclude &Include : SystemIncludes)
    if (reachedFrom(Include.File).contains(File) && (!Best || Cost(Include) < Cost(*Best)) &&
        Manager.isBeforeInTranslationUnit(Include.Hash, From))
      Best = &Include;
  return Best;
}

json::Object Layout::finish() {
  for (const auto &[From, File] : SystemNeeds)
    if (const SystemInclude *Include = provider(From, File))
      need(From, Include->Hash);

  json::Array Inclusions, NeedList, MentionList;
  for (const auto &[File, Path] : Files.Inclusions) {
    const std::optional<Position> Parent = position(Files.Manager.getIncludeLoc(File));
    Inclusions.push_back(json::Object{{"file", Path},
                                      {"parent", Parent ? json::Value(Parent->first) : nullptr},
                                      {"offset", Parent ? Parent->second : 0},
                                      {"skipped", std::move(Skipped[File])}});
  }
  for (const auto &[From, To] : Needs)
    NeedList.push_back(json::Array{From.first, From.second, To.first, To.second});
  for (const auto &[From, Symbol] : Mentions)
    MentionList.push_back(json::Array{From.first, From.second, Symbol});
  return json::Object{{"inclusions", std::move(Inclusions)}, {"includes", std::move(Includes)},
                      {"items", std::move(Items)},           {"defines", Defines},
                      {"needs", std::move(NeedList)},        {"mentions", std::move(MentionList)},
                      {"split_h", std::move(SplitHeaders)}};
}

} // namespace frontend
