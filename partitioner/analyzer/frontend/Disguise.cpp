#include "Disguise.h"

#include "clang/Lex/MacroArgs.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

#include <mutex>

using namespace clang;

namespace frontend {
namespace {

constexpr llvm::StringLiteral Questions[] = {"__has_builtin", "__has_attribute"};

bool holdsFor(const std::string &Program, const std::string &Condition) {
  static std::mutex Lock;
  static std::map<std::string, bool> Answers;
  const std::lock_guard Held(Lock);
  const auto [Answer, IsNew] = Answers.try_emplace(Condition, false);
  int Descriptor = -1;
  SmallString<128> Path;
  if (IsNew && !llvm::sys::fs::createTemporaryFile("partitioner", "c", Descriptor, Path)) {
    const llvm::FileRemover Remover(Path);
    llvm::raw_fd_ostream(Descriptor, /*shouldClose=*/true)
        << "#if !" << Condition << "\n#error\n#endif\n";
    const std::optional<StringRef> Silent[] = {"", "", ""};
    Answer->second =
        llvm::sys::ExecuteAndWait(Program, {Program, "-E", Path}, std::nullopt, Silent) == 0;
  }
  return Answer->second;
}

} // namespace

void Disguise::putOn(Preprocessor &Reader, const BuildingCompiler &Builder) {
  if (!Builder.Program.empty())
    Reader.addPPCallbacks(std::make_unique<Disguise>(Reader, Builder));
}

Disguise::Disguise(Preprocessor &Reader, const BuildingCompiler &Builder)
    : Reader(Reader), Builder(Builder) {
  std::string Text = "#define __split_yes 1\n#define __split_no 0\n";
  for (const auto &[Name, Value] : Builder.Macros)
    if (Value)
      Text += llvm::formatv("#define __split_as{0} {1}\n", Name, *Value);
  // The first macro expands the argument. The second gives a name that MacroExpands defines.
  for (const StringRef Question : Questions)
    Text += llvm::formatv("#define __split_as{0}(x) __split_ask{0}(x)\n"
                          "#define __split_ask{0}(x) __split_answer{0}##x\n",
                          Question);
  Reader.setPredefines(Text + Reader.getPredefines());
}

MacroInfo *Disguise::definitionOf(const Twine &Name) const {
  return Reader.getMacroInfo(Reader.getIdentifierInfo(Name.str()));
}

void Disguise::define(IdentifierInfo *Name, MacroInfo *Definition) {
  const SourceManager &Manager = Reader.getSourceManager();
  const SourceLocation Place = Manager.getLocForStartOfFile(Reader.getPredefinesFileID());
  if (Definition)
    Reader.appendDefMacroDirective(Name, Definition, Place);
  else if (Reader.getMacroInfo(Name))
    Reader.appendMacroDirective(Name,
                                new (Reader.getPreprocessorAllocator()) UndefMacroDirective(Place));
}

void Disguise::exchange() {
  if (Shelved.empty()) {
    std::vector<StringRef> Names(std::begin(Questions), std::end(Questions));
    llvm::append_range(Names, llvm::make_first_range(Builder.Macros));
    for (const StringRef Name : Names)
      Shelved.emplace_back(Reader.getIdentifierInfo(Name), definitionOf("__split_as" + Name));
  }
  for (auto &[Name, Definition] : Shelved)
    define(Name, std::exchange(Definition, Reader.getMacroInfo(Name)));
  IsOn = !IsOn;
}

void Disguise::LexedFileChanged(FileID File, LexedFileChangeReason, SrcMgr::CharacteristicKind Kind,
                                FileID, SourceLocation) {
  // The source is entered before the predefined macros are, but is read after them.
  const bool IsFile = Reader.getSourceManager().getFileEntryRefForID(File).has_value();
  HasBegun |= !IsFile;
  if (HasBegun && IsOn != (IsFile && !SrcMgr::isSystem(Kind)))
    exchange();
}

void Disguise::MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                            const MacroArgs *Arguments) {
  StringRef Question = Name.getIdentifierInfo()->getName();
  if (!Arguments || !Question.consume_front("__split_ask"))
    return;
  const IdentifierInfo *Subject = Arguments->getUnexpArgument(0)->getIdentifierInfo();
  if (!Subject)
    return;
  // Clang passes over an attribute that it does not know, but cannot read such a builtin.
  const bool CanRead = Question != "__has_builtin" || Subject->getBuiltinID() ||
                       Subject->getTokenID() != tok::identifier;
  const bool Has =
      CanRead && holdsFor(Builder.Program, (Question + "(" + Subject->getName() + ")").str());
  define(Reader.getIdentifierInfo(("__split_answer" + Question + Subject->getName()).str()),
         definitionOf(Has ? "__split_yes" : "__split_no"));
}

} // namespace frontend
