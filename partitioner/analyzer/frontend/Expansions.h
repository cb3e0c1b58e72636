// Watches the preprocessor for text whose meaning depends on where, or how, it is written.
#pragma once

#include "Sources.h"

#include "clang/AST/Expr.h"
#include "clang/Lex/Preprocessor.h"

#include <set>

namespace frontend {

/// Whether a token comes from the C library's `assert`, which each side defines for itself.
bool isFromAssert(clang::SourceLocation Token, const Sources &Files);

class Expansions : public clang::PPCallbacks {
public:
  Expansions(const Sources &Files, clang::Preprocessor &Reader, clang::LangOptions &Language);

  /// Whether a #define, an #undef or an #include lies in these bytes.
  bool hasDirective(const Extent &Bytes) const;
  /// Whether a macro applies `#` or `##` to this token, so that its spelling counts.
  bool isQuoted(const Extent &Token) const;
  /// Whether it is quoted in a way that no copy of a macro can stand in for.
  bool isFrozen(const Extent &Token) const;
  /// Notes the value of `__builtin_LINE()`, `__func__` and their like.
  void addPositional(const clang::Expr *Value, const clang::ASTContext &Context);
  /// The model's Unit.positionals.
  json::Array positionals() const { return describe(Positionals); }
  /// The model's Unit.promises.
  json::Array promises() const { return describe(Promises); }
  /// The model's Unit.quotations.
  json::Array quotations() const { return describe(Quotations); }

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override;
  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &Macro,
                    clang::SourceRange Range, const clang::MacroArgs *Arguments) override;
  void PragmaDirective(clang::SourceLocation Place, clang::PragmaIntroducerKind) override;
  void MacroDefined(const clang::Token &Name, const clang::MacroDirective *) override;
  void MacroUndefined(const clang::Token &Name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override;
  void InclusionDirective(clang::SourceLocation Hash, const clang::Token &, llvm::StringRef, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;

private:
  struct Positional {
    clang::SourceLocation Token, Expansion;
    std::string Value;
    bool IsMacro, IsCalled;
    std::optional<Extent> Operator = std::nullopt; ///< `#x`. Token is then its macro's name.
    std::vector<clang::SourceLocation> Quotes = {};
  };

  clang::SourceLocation startOf(const Extent &Bytes) const;
  void notePromise(const clang::Token &Next);
  void noteQuoted(const clang::Token &Name, const clang::MacroInfo &Macro,
                  const clang::MacroArgs &Arguments);
  bool addQuotation(const clang::Token &Name, clang::SourceRange Operator,
                    const clang::Token *Argument);
  std::vector<Extent> pathTo(clang::SourceLocation Token) const;
  json::Array describe(const std::vector<Positional> &Uses) const;
  std::optional<std::string> valueOf(const clang::Token &Name) const;

  const Sources &Files;
  clang::Preprocessor &Reader;
  clang::LangOptions &Language;
  Extent Outermost; ///< The invocation that is being expanded.
  std::vector<Positional> Positionals, Promises, Quotations;
  std::optional<unsigned> InAttribute; ///< The depth of its brackets.
  bool AfterScope = false;             ///< As in `[[gnu::`.
  std::set<clang::SourceLocation> Directives, Quoted, Frozen;
  std::set<clang::SourceLocation> MakeLiterals; ///< Invocations that compute a number or a string.
};

} // namespace frontend
