#include "Sources.h"

#include "clang/Lex/Lexer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace frontend {

std::string validText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

std::string realPath(FileEntryRef File) {
  SmallString<256> Path;
  if (llvm::sys::fs::real_path(File.getName(), Path))
    return validText(File.getName());
  return validText(Path);
}

void Sources::enter(FileID File, std::string Path) {
  // Debug information uses the presumed name, so this makes it agree with the model.
  Manager.AddLineNote(Manager.getLocForStartOfFile(File), /*LineNo=*/2,
                      static_cast<int>(Manager.getLineTableFilenameID(Path)),
                      /*IsFileEntry=*/false, /*IsFileExit=*/false, SrcMgr::C_User);
  Indices[File] = static_cast<int>(Inclusions.size());
  Inclusions.emplace_back(File, std::move(Path));
}

std::optional<int> Sources::inclusion(FileID File) const {
  const auto Found = Indices.find(File);
  return Found == Indices.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<int> Sources::inclusion(SourceLocation Place) const {
  if (Place.isInvalid())
    return std::nullopt;
  return inclusion(Manager.getFileID(Manager.getExpansionLoc(Place)));
}

unsigned Sources::depth(FileID File) const {
  unsigned Depth = 0;
  for (SourceLocation At = Manager.getIncludeLoc(File); At.isValid();
       At = Manager.getIncludeLoc(Manager.getFileID(At)))
    ++Depth;
  return Depth;
}

Extent Sources::extent(SourceRange Tokens) const {
  SourceLocation First = Manager.getExpansionLoc(Tokens.getBegin());
  SourceLocation Last = Manager.getExpansionRange(Tokens.getEnd()).getEnd();
  while (Manager.getFileID(First) != Manager.getFileID(Last)) {
    SourceLocation &Deeper =
        depth(Manager.getFileID(First)) > depth(Manager.getFileID(Last)) ? First : Last;
    const SourceLocation Outer = Manager.getIncludeLoc(Manager.getFileID(Deeper));
    if (Outer.isValid())
      Deeper = Manager.getExpansionLoc(Outer);
    else
      Last = First;
  }
  return {Manager.getFileID(First), Manager.getFileOffset(First),
          Manager.getFileOffset(Last) + Lexer::MeasureTokenLength(Last, Manager, Language)};
}

std::optional<Extent> Sources::exact(SourceRange Tokens) const {
  const CharSourceRange Bytes =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Tokens), Manager, Language);
  if (Bytes.isInvalid())
    return std::nullopt;
  const auto [File, Start] = Manager.getDecomposedLoc(Bytes.getBegin());
  return Extent{File, Start, Manager.getFileOffset(Bytes.getEnd())};
}

std::optional<Extent> Sources::spelled(SourceLocation Token) const {
  while (Manager.isMacroArgExpansion(Token))
    Token = Manager.getImmediateSpellingLoc(Token);
  return Token.isFileID() ? std::optional(extent(Token)) : std::nullopt;
}

Extent Sources::withSemicolon(SourceRange Tokens) const {
  Extent Bytes = extent(Tokens);
  const StringRef Buffer = Manager.getBufferData(Bytes.File);
  Lexer Raw(Manager.getLocForStartOfFile(Bytes.File), Language, Buffer.begin(),
            Buffer.begin() + Bytes.End, Buffer.end());
  Token Next;
  Raw.LexFromRawLexer(Next);
  if (Next.is(tok::semi))
    Bytes.End = Manager.getFileOffset(Next.getEndLoc());
  return Bytes;
}

StringRef Sources::text(const Extent &Bytes) const {
  return Manager.getBufferData(Bytes.File).slice(Bytes.Start, Bytes.End);
}

json::Value Sources::location(SourceLocation Place) const {
  const PresumedLoc Presumed = Manager.getPresumedLoc(Place);
  if (Presumed.isInvalid())
    return json::Object{{"file", ""}, {"line", 0}};
  return json::Object{{"file", validText(Presumed.getFilename())},
                      {"line", Presumed.getLine()},
                      {"column", Presumed.getColumn()}};
}

json::Value Sources::location(FileID File, unsigned Offset) const {
  return location(Manager.getComposedLoc(File, Offset));
}

json::Value Sources::range(const std::optional<Extent> &Bytes) const {
  const std::optional<int> Index = Bytes ? inclusion(Bytes->File) : std::nullopt;
  if (!Bytes || !Index)
    return nullptr;
  return json::Array{Inclusions[*Index].second, Bytes->Start, Bytes->End};
}

std::string Sources::describe(SourceLocation Place) const {
  const PresumedLoc Presumed = Manager.getPresumedLoc(Place);
  if (Presumed.isInvalid())
    return "<unknown>";
  return llvm::formatv("{0}:{1}:{2}", Presumed.getFilename(), Presumed.getLine(),
                       Presumed.getColumn());
}

} // namespace frontend
