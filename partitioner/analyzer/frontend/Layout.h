// Watches the preprocessor, and records which text of a unit depends on which.
#pragma once

#include "Sources.h"

#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

#include <map>
#include <set>
#include <tuple>

namespace frontend {

class Layout : public clang::PPCallbacks {
public:
  explicit Layout(Sources &Files) : Files(Files) {}

  /// The text at `From` needs the declaration or the macro at `To`.
  void need(clang::SourceLocation From, clang::SourceLocation To);
  /// The text at `From` names a function or a global.
  void mention(clang::SourceLocation From, const std::string &Symbol);
  void addItem(const Extent &Bytes, clang::SourceLocation Name, json::Object Details);
  /// The model's Unit.
  json::Object finish();

  /// Where the macros of split.h were expanded.
  std::vector<clang::SourceLocation> Marks;

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID,
                        clang::SourceLocation) override;
  void InclusionDirective(clang::SourceLocation Hash, const clang::Token &, llvm::StringRef Name,
                          bool, clang::CharSourceRange, clang::OptionalFileEntryRef File,
                          llvm::StringRef, llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind Kind) override;
  void SourceRangeSkipped(clang::SourceRange Range, clang::SourceLocation) override;
  void PragmaDirective(clang::SourceLocation Place, clang::PragmaIntroducerKind Kind) override;
  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &Macro,
                    clang::SourceRange, const clang::MacroArgs *) override;
  void MacroDefined(const clang::Token &Name, const clang::MacroDirective *) override;
  void MacroUndefined(const clang::Token &Name, const clang::MacroDefinition &Macro,
                      const clang::MacroDirective *) override;
  void Defined(const clang::Token &Name, const clang::MacroDefinition &Macro,
               clang::SourceRange) override;
  void Ifdef(clang::SourceLocation, const clang::Token &Name,
             const clang::MacroDefinition &Macro) override;
  void Ifndef(clang::SourceLocation, const clang::Token &Name,
              const clang::MacroDefinition &Macro) override;

private:
  using Position = std::pair<int, unsigned>;
  using FileSet = llvm::DenseSet<const clang::FileEntry *>;
  struct SystemInclude {
    clang::SourceLocation Hash;
    const clang::FileEntry *File;
    bool Basic;
  };

  std::optional<Position> position(clang::SourceLocation Place) const;
  void needMacro(const clang::Token &Name, const clang::MacroDefinition &Macro);
  unsigned commandLineDefine(const clang::MacroInfo &Macro);
  const FileSet &reachedFrom(const clang::FileEntry *File);
  const SystemInclude *provider(clang::SourceLocation From, const clang::FileEntry *File);

  Sources &Files;
  json::Array Includes, Items, SplitHeaders;
  std::vector<std::string> Defines;
  std::map<clang::FileID, json::Array> Skipped;
  std::set<std::pair<Position, Position>> Needs;
  std::set<std::pair<Position, std::string>> Mentions;
  std::set<std::pair<clang::SourceLocation, const clang::FileEntry *>> SystemNeeds;
  std::vector<SystemInclude> SystemIncludes;
  std::map<const clang::FileEntry *, FileSet> SystemEdges, Reached;
};

} // namespace frontend
