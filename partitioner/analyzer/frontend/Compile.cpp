#include "Compile.h"

#include "Contents.h"
#include "Declarations.h"
#include "Disguise.h"
#include "Disk.h"
#include "Explicit.h"
#include "Types.h"

#include "clang/AST/Attr.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/Tooling.h"

using namespace clang;

namespace frontend {
namespace {

class ErrorLog : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Report) override {
    if (Level < DiagnosticsEngine::Error)
      return;
    ++NumErrors;
    SmallString<128> Message;
    if (Report.hasSourceManager() && Report.getLocation().isValid()) {
      const SourceManager &Manager = Report.getSourceManager();
      const PresumedLoc Place = Manager.getPresumedLoc(Manager.getFileLoc(Report.getLocation()));
      if (Place.isValid())
        llvm::raw_svector_ostream(Message)
            << Place.getFilename() << ':' << Place.getLine() << ':' << Place.getColumn() << ": ";
      if (Manager.isInMainFile(Manager.getExpansionLoc(Report.getLocation())))
        Lines.insert(Manager.getExpansionLineNumber(Report.getLocation()));
    }
    Report.FormatDiagnostic(Message);
    if (First.empty())
      First = Message.str();
  }

  std::string First;
  std::set<unsigned> Lines; ///< Of the main file.
};

bool runClang(std::vector<std::string> Arguments, std::unique_ptr<FrontendAction> Action,
              ErrorLog &Errors) {
  Arguments.insert(Arguments.begin(), {CLANG_PATH, "-resource-dir=" RESOURCE_DIR, "-fsyntax-only",
                                       "-fno-caret-diagnostics"});
  const IntrusiveRefCntPtr<FileManager> Disk(new FileManager({}, watchedDisk()));
  tooling::ToolInvocation Invocation(std::move(Arguments), std::move(Action), Disk.get());
  Invocation.setDiagnosticConsumer(&Errors);
  return Invocation.run() && Errors.First.empty();
}

/// Sees each declaration before code generation does.
class Reader : public ASTConsumer {
public:
  Reader(CompilerInstance &Compiler, CompiledUnit &Result, const CompileOptions &Options)
      : Files(Compiler.getSourceManager(), Compiler.getLangOpts()), Text(new Layout(Files)),
        Macros(new Expansions(Files, Compiler.getPreprocessor(), Compiler.getLangOpts())),
        Result(Result), Options(Options) {
    Compiler.getPreprocessor().addPPCallbacks(std::unique_ptr<PPCallbacks>(Text));
    Compiler.getPreprocessor().addPPCallbacks(std::unique_ptr<PPCallbacks>(Macros));
    Compiler.getLangOpts().CommentOpts.ParseAllComments = true;
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *Declaration : Group) {
      if (!isa<FunctionDecl, VarDecl>(Declaration) || !Files.isUsers(Declaration->getLocation()))
        continue;
      stopFolding(Declaration);
      // A spec may name what nothing in the source does.
      Declaration->addAttr(UsedAttr::CreateImplicit(Declaration->getASTContext()));
      if (auto *Function = dyn_cast<FunctionDecl>(Declaration);
          Function && Function->doesThisDeclarationHaveABody())
        prepare(Function);
    }
    return true;
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Context.getDiagnostics().hasErrorOccurred())
      return;
    for (FunctionDecl *Function : Inlined) {
      Function->setImplicitlyInline(true);
      if (!Function->isInlineDefinitionExternallyVisible())
        Result.Inline.insert(symbolOf(Function));
      Function->setImplicitlyInline(false);
    }
    Forms.exchange();
    json::Object Facts = describeUnit(Context, Files, *Text, *Macros, Result.Inline);
    Forms.exchange();
    for (const char *List : {"functions", "globals"})
      for (const json::Value &Symbol : *Facts.getArray(List))
        if (Symbol.getAsObject()->getString("linkage") != "static")
          Result.Externals.emplace(Symbol.getAsObject()->getString("id").value_or(""));
    llvm::raw_string_ostream(Result.Facts) << json::Value(std::move(Facts));
  }

private:
  void prepare(FunctionDecl *Function) {
    if (!Options.KeepForcedInlining) {
      Function->dropAttr<AlwaysInlineAttr>();
      if (!Function->getASTContext().getDiagnostics().hasErrorOccurred())
        Forms.rewrite(Function);
    }
    Function->dropAttr<NoDebugAttr>();
    // Clang would emit no body for a C99 inline definition.
    if (Function->isInlined() && Function->isExternallyVisible()) {
      Function->setImplicitlyInline(false);
      Inlined.push_back(Function);
    }
    nameStaticLocals(Function);
    for (Decl *Inner : Function->decls())
      stopFolding(Inner);
  }

  /// Even at -O0 Clang replaces a read of a constant by its value, unless the constant is weak.
  void stopFolding(Decl *Declaration) {
    auto *Variable = dyn_cast<VarDecl>(Declaration);
    if (!Variable || !Variable->hasInit() ||
        !llvm::is_contained(Options.Unfolded, Variable->getName()))
      return;
    if (Variable->hasGlobalStorage())
      Result.Unfolded[symbolOf(Variable)] = Variable->isExternallyVisible() && !Variable->isWeak();
    Variable->addAttr(WeakAttr::CreateImplicit(Variable->getASTContext()));
  }

  /// Clang's own names for them depend on the order of emission, and it does not tell them.
  static void nameStaticLocals(FunctionDecl *Function) {
    llvm::StringMap<unsigned> Counts;
    for (Decl *Inner : Function->decls()) {
      auto *Local = dyn_cast<VarDecl>(Inner);
      if (!Local || !Local->isStaticLocal() || Local->hasAttr<AsmLabelAttr>())
        continue;
      std::string Name = symbolOf(Function) + "." + Local->getName().str();
      if (const unsigned Count = ++Counts[Name]; Count > 1)
        Name += "." + std::to_string(Count);
      Local->addAttr(
          AsmLabelAttr::CreateImplicit(Local->getASTContext(), Name, /*IsLiteralLabel=*/false));
    }
  }

  Sources Files;
  // The preprocessor owns these two.
  Layout *Text;
  Expansions *Macros;
  CompiledUnit &Result;
  const CompileOptions &Options;
  std::vector<FunctionDecl *> Inlined;
  ExplicitForms Forms;
};

class CompileAction : public EmitLLVMOnlyAction {
public:
  CompileAction(llvm::LLVMContext &Context, CompiledUnit &Result, const CompileOptions &Options)
      : EmitLLVMOnlyAction(&Context), Result(Result), Options(Options) {}

protected:
  bool BeginInvocation(CompilerInstance &Compiler) override {
    for (const auto &[File, Other] : Options.Replaced)
      Compiler.getPreprocessorOpts().addRemappedFile(File, Other);
    return EmitLLVMOnlyAction::BeginInvocation(Compiler);
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Compiler.getCodeGenOpts().DisableLLVMPasses = true;
    Disguise::putOn(Compiler.getPreprocessor(), Options.Builder);
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(std::make_unique<Reader>(Compiler, Result, Options));
    Consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(Compiler, File));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  void EndSourceFileAction() override {
    EmitLLVMOnlyAction::EndSourceFileAction();
    Result.Code = takeModule();
  }

private:
  CompiledUnit &Result;
  const CompileOptions &Options;
};

class ProbeAction : public ASTFrontendAction {
public:
  ProbeAction(json::Object &Answers, const ErrorLog &Errors, const BuildingCompiler &Builder)
      : Answers(Answers), Errors(Errors), Builder(Builder) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    Compiler.getFrontendOpts().SkipFunctionBodies = true;
    Disguise::putOn(Compiler.getPreprocessor(), Builder);
    Files.emplace(Compiler.getSourceManager(), Compiler.getLangOpts());
    Compiler.getPreprocessor().addPPCallbacks(std::make_unique<Layout>(*Files));
    return std::make_unique<ASTConsumer>();
  }

  void EndSourceFileAction() override {
    ASTContext &Context = getCompilerInstance().getASTContext();
    for (const Decl *Declaration : Context.getTranslationUnitDecl()->decls()) {
      const auto *Probe = dyn_cast<VarDecl>(Declaration);
      if (!Files || !Probe || Probe->isInvalidDecl() ||
          Errors.Lines.contains(Files->Manager.getExpansionLineNumber(Probe->getLocation())))
        continue;
      const std::string Name = Probe->getName().str();
      Expr::EvalResult Value;
      if (Types Describer(Context, *Files); Name.starts_with("__split_type_"))
        Answers[Name] = json::Array{Describer.describe(Probe->getType()->getPointeeType()),
                                    Describer.definitions()};
      else if (Name.starts_with("__split_text_") && Probe->hasInit())
        Answers[Name] =
            validText(cast<StringLiteral>(Probe->getInit()->IgnoreParenImpCasts())->getBytes());
      else if (Name.starts_with("__split_value_") && Probe->hasInit() &&
               Probe->getInit()->EvaluateAsInt(Value, Context))
        Answers[Name] = llvm::toString(Value.Val.getInt(), /*Radix=*/10);
    }
  }

private:
  json::Object &Answers;
  const ErrorLog &Errors;
  const BuildingCompiler &Builder;
  std::optional<Sources> Files;
};

} // namespace

llvm::Expected<CompiledUnit> compile(std::vector<std::string> Arguments, llvm::LLVMContext &Context,
                                     const CompileOptions &Options) {
  CompiledUnit Result;
  ErrorLog Errors;
  auto Action = std::make_unique<CompileAction>(Context, Result, Options);
  if (!runClang(std::move(Arguments), std::move(Action), Errors) || !Result.Code)
    return llvm::createStringError(Errors.First.empty() ? "Clang gave no code" : Errors.First);
  for (const auto &[Name, Strong] : Result.Unfolded)
    if (llvm::GlobalVariable *Variable = Result.Code->getNamedGlobal(Name)) {
      Variable->setConstant(false);
      if (Strong)
        Variable->setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
  return Result;
}

json::Object probe(std::vector<std::string> Arguments, const BuildingCompiler &Builder) {
  json::Object Answers;
  ErrorLog Errors;
  runClang(std::move(Arguments), std::make_unique<ProbeAction>(Answers, Errors, Builder), Errors);
  return Answers;
}

} // namespace frontend
