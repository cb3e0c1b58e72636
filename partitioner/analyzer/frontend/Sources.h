// Turns Clang's source locations into the places, ranges and positions of the model.
#pragma once

#include "clang/Basic/LangOptions.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/JSON.h"

#include <optional>
#include <string>
#include <vector>

namespace frontend {
namespace json = llvm::json;

/// Bytes of one reading of a file.
struct Extent {
  clang::FileID File;
  unsigned Start = 0;
  unsigned End = 0;

  bool holds(const Extent &Other) const {
    return File == Other.File && Start <= Other.Start && Other.End <= End;
  }
};

/// JSON takes only UTF-8, and source text may be anything.
std::string validText(llvm::StringRef Text);
std::string realPath(clang::FileEntryRef File);

class Sources {
public:
  Sources(clang::SourceManager &Manager, const clang::LangOptions &Language)
      : Manager(Manager), Language(Language) {}

  /// Notes a reading of a file that is not a system header.
  void enter(clang::FileID File, std::string Path);
  std::optional<int> inclusion(clang::FileID File) const;
  std::optional<int> inclusion(clang::SourceLocation Place) const;
  bool isUsers(clang::SourceLocation Place) const { return inclusion(Place).has_value(); }

  /// The text that makes these tokens: whole macro expansions, and whole #includes if the
  /// two ends lie in different files.
  Extent extent(clang::SourceRange Tokens) const;
  /// Exactly these tokens, if a file spells them all, be it in a macro's argument.
  std::optional<Extent> exact(clang::SourceRange Tokens) const;
  /// One token where the file spells it, through any depth of macro arguments.
  std::optional<Extent> spelled(clang::SourceLocation Token) const;
  /// The extent of a statement that Clang ends before its semicolon.
  Extent withSemicolon(clang::SourceRange Tokens) const;
  llvm::StringRef text(const Extent &Bytes) const;

  json::Value location(clang::SourceLocation Place) const;
  json::Value location(clang::FileID File, unsigned Offset) const;
  json::Value range(const std::optional<Extent> &Bytes) const;
  std::string describe(clang::SourceLocation Place) const;

  clang::SourceManager &Manager;
  const clang::LangOptions &Language;
  std::vector<std::pair<clang::FileID, std::string>> Inclusions;

private:
  unsigned depth(clang::FileID File) const;

  llvm::DenseMap<clang::FileID, int> Indices;
};

} // namespace frontend
