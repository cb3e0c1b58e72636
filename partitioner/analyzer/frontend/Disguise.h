// Shows the user's files the macros of the compiler that will build them, so that their #if is
// resolved for that compiler. System headers still see Clang, which must read them.
#pragma once

#include "Compile.h"

#include "clang/Lex/Preprocessor.h"

namespace frontend {

class Disguise : public clang::PPCallbacks {
public:
  /// Does nothing if no compiler is named.
  static void putOn(clang::Preprocessor &Reader, const BuildingCompiler &Builder);

  Disguise(clang::Preprocessor &Reader, const BuildingCompiler &Builder);

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID,
                        clang::SourceLocation) override;
  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &, clang::SourceRange,
                    const clang::MacroArgs *Arguments) override;

private:
  clang::MacroInfo *definitionOf(const llvm::Twine &Name) const;
  void define(clang::IdentifierInfo *Name, clang::MacroInfo *Definition);
  void exchange();

  clang::Preprocessor &Reader;
  const BuildingCompiler &Builder;
  /// For each macro, the definition that is not in force. Null stands for none.
  std::vector<std::pair<clang::IdentifierInfo *, clang::MacroInfo *>> Shelved;
  bool HasBegun = false, IsOn = false;
};

} // namespace frontend
