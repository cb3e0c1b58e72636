#include "Expansions.h"

#include "clang/AST/ASTContext.h"
#include "clang/Lex/MacroArgs.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace frontend {
namespace {

std::string stringLiteral(StringRef Bytes) {
  std::string Text;
  llvm::raw_string_ostream(Text).write_escaped(Bytes);
  return '"' + Text + '"';
}

/// Whether the user names a version or a mode that may be another where a half is built.
bool isVersion(const Token &Name, const MacroInfo &Macro, const Sources &Files) {
  const StringRef Word = Name.getIdentifierInfo()->getName();
  return (Word.starts_with("__STDC_") || Word.starts_with("__GNUC_")) && Macro.isObjectLike() &&
         Macro.getNumTokens() == 1 && Macro.tokens().front().is(tok::numeric_constant) &&
         Files.isUsers(Files.Manager.getSpellingLoc(Name.getLocation()));
}

} // namespace

bool isFromAssert(SourceLocation Token, const Sources &Files) {
  const SourceManager &Manager = Files.Manager;
  for (; Token.isMacroID() && Manager.isInSystemHeader(Manager.getSpellingLoc(Token));
       Token = Manager.getImmediateMacroCallerLoc(Token))
    if (Lexer::getImmediateMacroName(Token, Manager, Files.Language).starts_with("assert"))
      return true;
  return false;
}

Expansions::Expansions(const Sources &Files, Preprocessor &Reader, LangOptions &Language)
    : Files(Files), Reader(Reader), Language(Language) {
  Reader.setTokenWatcher([this](const Token &Next) {
    const SourceManager &Manager = this->Files.Manager;
    const SourceLocation Place = Next.getLocation();
    if (!Positionals.empty() && Next.isLiteral() && Place.isMacroID() &&
        Manager.isWrittenInScratchSpace(Manager.getSpellingLoc(Place)))
      MakeLiterals.insert(Manager.getExpansionLoc(Place));
    notePromise(Next);
  });
}

/// Clang drops some of these, which GCC obeys, so they are found among the tokens.
void Expansions::notePromise(const Token &Next) {
  if (Next.is(tok::kw___attribute))
    InAttribute = 0;
  else if (InAttribute && Next.is(tok::l_paren))
    ++*InAttribute;
  else if (InAttribute && Next.is(tok::r_paren) && !--*InAttribute)
    InAttribute.reset();
  const bool IsName = std::exchange(AfterScope, Next.is(tok::coloncolon)) || InAttribute == 2U;
  const bool IsPure =
      IsName && !Next.isAnnotation() && Next.getIdentifierInfo() &&
      llvm::is_contained({"pure", "const"}, Next.getIdentifierInfo()->getName().trim('_'));
  const SourceManager &Manager = Files.Manager;
  const SourceLocation Place = Next.getLocation();
  if (IsPure || (Next.is(tok::kw_restrict) &&
                 !Manager.isWrittenInCommandLineFile(Manager.getSpellingLoc(Place))))
    Promises.push_back(
        {Place, Manager.getExpansionLoc(Place), IsPure ? "unused" : "", false, false});
}

SourceLocation Expansions::startOf(const Extent &Bytes) const {
  return Files.Manager.getComposedLoc(Bytes.File, Bytes.Start);
}

bool Expansions::hasDirective(const Extent &Bytes) const {
  const auto Next = Directives.lower_bound(startOf(Bytes));
  return Next != Directives.end() && *Next < Files.Manager.getComposedLoc(Bytes.File, Bytes.End);
}

bool Expansions::isQuoted(const Extent &Token) const { return Quoted.contains(startOf(Token)); }

bool Expansions::isFrozen(const Extent &Token) const { return Frozen.contains(startOf(Token)); }

void Expansions::LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                                  SrcMgr::CharacteristicKind, FileID, SourceLocation) {
  // __FILE__ is the file's name alone, so that no folder of this machine reaches a half.
  const OptionalFileEntryRef Entry = Files.Manager.getFileEntryRefForID(File);
  if (Entry && Reason == LexedFileChangeReason::EnterFile)
    Language.MacroPrefixMap[llvm::sys::path::parent_path(realPath(*Entry)).str() + "/"] = "";
}

void Expansions::PragmaDirective(SourceLocation Place, PragmaIntroducerKind) {
  static const llvm::Regex Lasting(
      R"(^(#|%:|_Pragma)[^a-z]*(pragma[^a-z]+)?(pack|push_macro|pop_macro))");
  const SourceManager &Manager = Files.Manager;
  const auto [File, Offset] = Manager.getDecomposedSpellingLoc(Place);
  if (Lasting.match(Manager.getBufferData(File).substr(Offset).split('\n').first))
    Directives.insert(Manager.getExpansionLoc(Place));
}

void Expansions::MacroDefined(const Token &Name, const MacroDirective *) {
  Directives.insert(Name.getLocation());
}

void Expansions::MacroUndefined(const Token &Name, const MacroDefinition &,
                                const MacroDirective *) {
  Directives.insert(Name.getLocation());
}

void Expansions::InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool,
                                    CharSourceRange, OptionalFileEntryRef, StringRef, StringRef,
                                    const Module *, bool, SrcMgr::CharacteristicKind) {
  Directives.insert(Hash);
}

void Expansions::MacroExpands(const Token &Name, const MacroDefinition &Macro, SourceRange Range,
                              const MacroArgs *Arguments) {
  const MacroInfo *Info = Macro.getMacroInfo();
  if (!Info || !Files.isUsers(Name.getLocation()))
    return;
  // A macro in an argument is expanded while its tokens still have their places in the file.
  const Extent Bytes = Files.extent(Range);
  if (Bytes.File == Outermost.File && Outermost.Start <= Bytes.Start && Bytes.Start < Outermost.End)
    Outermost.End = std::max(Outermost.End, Bytes.End);
  else
    Outermost = Bytes;
  if (Arguments && Name.getIdentifierInfo()->getName() != "assert")
    noteQuoted(Name, *Info, *Arguments);
  if (isVersion(Name, *Info, Files))
    Positionals.push_back({Name.getLocation(), startOf(Outermost),
                           Reader.getSpelling(Info->tokens().front()), true, false});
  if (!Info->isBuiltinMacro() || isFromAssert(Name.getLocation(), Files))
    return;
  if (const std::optional<std::string> Value = valueOf(Name))
    Positionals.push_back({Name.getLocation(), startOf(Outermost), *Value, true, false});
}

void Expansions::noteQuoted(const Token &Name, const MacroInfo &Macro, const MacroArgs &Arguments) {
  const ArrayRef<Token> Body = Macro.tokens();
  for (size_t Index = 0; Index < Body.size(); ++Index) {
    // In `, ## __VA_ARGS__` nothing is pasted.
    const bool AfterComma = Index > 1 && Body[Index - 2].is(tok::comma);
    const bool Follows = Index > 0 && (Body[Index - 1].is(tok::hash) ||
                                       (Body[Index - 1].is(tok::hashhash) && !AfterComma));
    const bool Precedes = Index + 1 < Body.size() && Body[Index + 1].is(tok::hashhash);
    if (!Follows && !Precedes)
      continue;
    const int Number = Macro.getParameterNum(Body[Index].getIdentifierInfo());
    if (Number < 0 || static_cast<unsigned>(Number) >= Arguments.getNumMacroArguments())
      continue;
    const Token *Argument = Arguments.getUnexpArgument(Number);
    const bool IsPasted = Precedes || Body[Index - 1].is(tok::hashhash) ||
                          (Index > 1 && Body[Index - 2].is(tok::hashhash));
    const bool IsKnown =
        !IsPasted &&
        addQuotation(Name, {Body[Index - 1].getLocation(), Body[Index].getLocation()}, Argument);
    for (const Token *Each = Argument; Each->isNot(tok::eof); ++Each) {
      const SourceLocation Place = Files.Manager.getSpellingLoc(Each->getLocation());
      Quoted.insert(Place);
      if (!IsKnown)
        Frozen.insert(Place);
      else if (Files.isUsers(Place))
        Quotations.back().Quotes.push_back(Place);
    }
  }
}

/// Notes the string that `#x` gives, if the user wrote every macro that leads to it.
bool Expansions::addQuotation(const Token &Name, SourceRange Operator, const Token *Argument) {
  const auto IsUsers = [&](const Extent &Step) { return Files.inclusion(Step.File).has_value(); };
  if (!Files.isUsers(Operator.getBegin()) || !llvm::all_of(pathTo(Name.getLocation()), IsUsers))
    return false;
  const std::string Text = Reader.getSpelling(MacroArgs::StringifyArgument(
      Argument, Reader, /*Charify=*/false, SourceLocation(), SourceLocation()));
  if (!json::isUTF8(Text))
    return false;
  Quotations.push_back(
      {Name.getLocation(), startOf(Outermost), Text, false, false, Files.extent(Operator)});
  return true;
}

/// The names of the macros that bring a token here, from the outermost, and then the token.
std::vector<Extent> Expansions::pathTo(SourceLocation Token) const {
  const SourceManager &Manager = Files.Manager;
  std::vector<Extent> Path;
  for (;; Token = Manager.getImmediateExpansionRange(Token).getBegin()) {
    while (Manager.isMacroArgExpansion(Token))
      Token = Manager.getImmediateSpellingLoc(Token);
    Path.insert(Path.begin(), Files.extent(Manager.getSpellingLoc(Token)));
    if (Token.isFileID())
      return Path;
  }
}

std::optional<std::string> Expansions::valueOf(const Token &Name) const {
  const SourceManager &Manager = Files.Manager;
  const StringRef Word = Name.getIdentifierInfo()->getName();
  if (Word == "__COUNTER__")
    return std::to_string(Reader.getCounterValue());
  const SourceLocation Last = Manager.getExpansionRange(Name.getLocation()).getEnd();
  if (Word == "__LINE__")
    return std::to_string(Manager.getPresumedLoc(Last).getLine());
  if (!llvm::is_contained({"__FILE__", "__FILE_NAME__", "__BASE_FILE__", "__INCLUDE_LEVEL__"},
                          Word))
    return std::nullopt;
  const PresumedLoc Here = Manager.getPresumedLoc(Name.getLocation());
  PresumedLoc Top = Here;
  unsigned Level = 0;
  for (; Top.getIncludeLoc().isValid(); ++Level)
    Top = Manager.getPresumedLoc(Top.getIncludeLoc());
  if (Word == "__INCLUDE_LEVEL__")
    return std::to_string(Level);
  if (Word == "__FILE_NAME__")
    return stringLiteral(llvm::sys::path::filename(Here.getFilename()));
  SmallString<256> Path((Word == "__FILE__" ? Here : Top).getFilename());
  Preprocessor::processPathForFileMacro(Path, Language, Reader.getTargetInfo());
  return stringLiteral(Path);
}

void Expansions::addPositional(const Expr *Value, const ASTContext &Context) {
  const SourceLocation Token = Value->getBeginLoc();
  if (isFromAssert(Token, Files))
    return;
  std::string Text;
  if (const auto *Name = dyn_cast<PredefinedExpr>(Value)) {
    Text = stringLiteral(Name->getFunctionName()->getBytes());
  } else {
    const APValue Result = cast<SourceLocExpr>(Value)->EvaluateInContext(Context, nullptr);
    if (Result.isInt()) {
      Text = llvm::toString(Result.getInt(), /*Radix=*/10) + "u";
    } else {
      const auto *String = cast<StringLiteral>(Result.getLValueBase().get<const Expr *>());
      Text = "((const char *)" + stringLiteral(String->getBytes()) + ")";
    }
  }
  Positionals.push_back(
      {Token, Files.Manager.getExpansionLoc(Token), Text, false, isa<SourceLocExpr>(Value)});
}

json::Array Expansions::describe(const std::vector<Positional> &Uses) const {
  json::Array List;
  for (const Positional &Each : Uses) {
    if (!Files.isUsers(Each.Expansion))
      continue;
    std::vector<Extent> Steps = pathTo(Each.Token);
    if (Each.Operator)
      Steps.push_back(*Each.Operator);
    const Extent Token = Steps.back();
    const auto [File, Offset] = Files.Manager.getDecomposedLoc(Each.Expansion);
    json::Array Path, Includers, Quotes;
    for (const Extent &Step : Steps)
      Path.push_back(isFrozen(Step) ? nullptr : Files.range(Step));
    for (SourceLocation At = Files.Manager.getIncludeLoc(File); Files.isUsers(At);
         At = Files.Manager.getIncludeLoc(Files.extent(At).File))
      Includers.push_back(Files.range(Files.extent(At)));
    for (const SourceLocation Place : Each.Quotes)
      Quotes.push_back(Files.range(Files.extent(Place)));
    List.push_back(
        json::Object{{"name", validText(Files.text(Token))},
                     {"token", isQuoted(Token) ? nullptr : Files.range(Token)},
                     {"expansion", Files.range(Extent{File, Offset, Offset})},
                     {"path", std::move(Path)},
                     {"includers", std::move(Includers)},
                     {"quotes", std::move(Quotes)},
                     {"location", Files.location(Each.Expansion)},
                     {"value", Each.Value},
                     {"is_called", Each.IsCalled},
                     {"only_in_names", Each.IsMacro && !MakeLiterals.contains(Each.Expansion)}});
  }
  return List;
}

} // namespace frontend
