#include "Body.h"

#include "Divergence.h"
#include "Effects.h"
#include "Forms.h"
#include "Hazards.h"
#include "Jumps.h"

#include "clang/AST/Attr.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/MapVector.h"

#include "llvm/Support/SaveAndRestore.h"
#include <map>
#include <set>

using namespace clang;

namespace frontend {
namespace {

/// A statement that is nested deeper is kept whole, as a loop is, so it is only never cut.
constexpr unsigned DeepestStatement = 48;

const char *kindOf(const Stmt *Statement) {
  if (const auto *Attributed = dyn_cast<AttributedStmt>(Statement))
    return kindOf(Attributed->getSubStmt());
  if (isa<CompoundStmt>(Statement))
    return "block";
  if (isa<IfStmt>(Statement))
    return "if";
  if (isa<ForStmt, WhileStmt, DoStmt>(Statement))
    return "loop";
  if (isa<SwitchStmt>(Statement))
    return "switch";
  if (isa<DeclStmt>(Statement))
    return "declaration";
  if (isa<ReturnStmt>(Statement))
    return "return";
  if (isa<GotoStmt, IndirectGotoStmt>(Statement))
    return "goto";
  if (isa<LabelStmt>(Statement))
    return "label";
  if (isa<NullStmt>(Statement))
    return "empty";
  return isa<AsmStmt>(Statement) ? "asm" : "expression";
}

bool declaresOther(const Stmt *Statement) {
  const auto *Declaration = dyn_cast<DeclStmt>(Statement);
  return Declaration && llvm::any_of(Declaration->decls(), [](const Decl *Declared) {
           const auto *Variable = dyn_cast<VarDecl>(Declared);
           return !Variable || !Variable->hasLocalStorage();
         });
}

bool isComma(const Expr *Value) {
  const auto *Binary = dyn_cast<BinaryOperator>(Value);
  return Binary && Binary->isCommaOp();
}

const ValueDecl *variableIn(const Expr *Value) {
  Value = Value->IgnoreParenLValueCasts();
  if (const auto *Store = dyn_cast<BinaryOperator>(Value); Store && Store->getOpcode() == BO_Assign)
    Value = Store->getLHS()->IgnoreParens();
  const auto *Name = dyn_cast<DeclRefExpr>(Value);
  return Name && !Name->getType().isVolatileQualified() ? Name->getDecl() : nullptr;
}

/// Whether `Choice` has the form `if (x != 0) return x;`, with `Exit` as its return.
bool guardsNonZero(const IfStmt *Choice, const ReturnStmt *Exit, const ASTContext &Context) {
  const Stmt *Arm = Choice->getThen();
  if (const auto *Block = dyn_cast<CompoundStmt>(Arm); Block && Block->size() == 1)
    Arm = Block->body_front();
  const auto *Returned = dyn_cast<DeclRefExpr>(Exit->getRetValue()->IgnoreParenLValueCasts());
  if (Arm != Exit || !Returned)
    return false;
  const Expr *Tested = Choice->getCond()->IgnoreParens();
  if (const auto *Test = dyn_cast<BinaryOperator>(Tested);
      Test && llvm::is_contained({BO_NE, BO_LT, BO_GT}, Test->getOpcode())) {
    const std::optional<llvm::APSInt> Bound = Test->getRHS()->getIntegerConstantExpr(Context);
    if (!Bound || !Bound->isZero())
      return false;
    Tested = Test->getLHS();
  }
  return variableIn(Tested) == Returned->getDecl();
}

class BodyReader {
public:
  BodyReader(const FunctionDecl *Function, const Contents &Inside, const Sources &Files,
             const Types &Describer, const Expansions &Macros)
      : Context(Function->getASTContext()), Inside(Inside), Files(Files), Describer(Describer),
        Macros(Macros), Passed(jumpedOver(Function->getBody())) {
    for (const ParmVarDecl *Parameter : Function->parameters())
      Variables.insert({Parameter, Variables.size()});
  }

  json::Array locals() {
    json::Array List;
    for (const DeclStmt *Statement : Inside.DeclarationStatements)
      for (const Decl *Declared : Statement->decls())
        if (const auto *Local = dyn_cast<VarDecl>(Declared);
            Local && Local->hasLocalStorage() && Variables.insert({Local, Variables.size()}).second)
          List.push_back(local(Local, Statement));
    return List;
  }

  json::Array uses() {
    // A macro may use one token in several ways, and then only what they share is known.
    std::vector<Usage> Found;
    std::map<std::tuple<unsigned, FileID, unsigned>, size_t> Seen;
    for (const Contents::Reference &Each : Inside.References) {
      const std::optional<unsigned> Index = indexOf(Each.Target);
      if (!Index)
        continue;
      const Usage Use = usage(Each, *Index);
      const auto [Known, IsNew] =
          Seen.try_emplace({*Index, Use.Bytes.File, Use.Bytes.Start}, Found.size());
      if (IsNew) {
        Named.emplace_back(Each.Place, *Index);
        Found.push_back(Use);
      }
      Usage &First = Found[Known->second];
      First.IsAddressed &= Use.IsAddressed;
      if (First.Context != Use.Context)
        First.Context = "other";
    }
    json::Array List;
    for (const Usage &Use : Found)
      List.push_back(json::Array{Use.Variable, Files.range(Use.Bytes), Use.InMacro, Use.Context,
                                 Use.IsAddressed});
    return List;
  }

  json::Array mentions() const {
    json::Array List;
    for (const Contents::Reference &Each : Inside.References)
      if (const std::string Symbol = symbolOf(Each.Target); !Symbol.empty())
        List.push_back(json::Array{Files.range(Files.extent(Each.Place)), Symbol});
    return List;
  }

  /// Why a copy under another name, in another place, would not mean the same.
  json::Value notCopyable(const Extent &Body) const {
    for (const Expr *Value : Inside.Positionals) {
      const auto *Builtin = dyn_cast<SourceLocExpr>(Value);
      const bool IsName = Builtin ? Builtin->getIdentKind() == SourceLocIdentKind::Function
                                  : !isFromAssert(Value->getBeginLoc(), Files);
      // Wherever the word can be replaced, a copy gets the original's name.
      const Extent Word = Files.extent(Files.Manager.getSpellingLoc(Value->getBeginLoc()));
      if (IsName && (!Files.inclusion(Word.File) || Macros.isFrozen(Word)))
        return "it uses its own name through `##`, a system header or a -D flag";
    }
    for (const Decl *Declared : Inside.Declarations) {
      if (Declared->hasAttr<CleanupAttr>())
        return "a local has a `cleanup` function";
      if (Declared->hasAttr<MaxFieldAlignmentAttr>())
        return "it defines a type under `#pragma pack`";
      if (isa<LabelDecl>(Declared))
        return "it declares a `__label__`";
    }
    if (Inside.AsksAlignment)
      return "it asks for the alignment of a variable";
    if (Files.text(Body).starts_with("<%") || Files.text(Body).ends_with("%>"))
      return "its braces are digraphs";
    for (const CallExpr *Call : Inside.Calls)
      if (const FunctionDecl *Callee = Call->getDirectCallee();
          Callee && Callee->hasAttr<ReturnsTwiceAttr>())
        return "it calls a function that returns twice";
    if (Macros.hasDirective(Body))
      return "it holds a #define, an #undef, an #include or a #pragma that lasts";
    return nullptr;
  }

  json::Array calls() const {
    json::Array List;
    for (const CallExpr *Call : Inside.Calls) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      const std::string Symbol = Callee ? symbolOf(Callee) : "";
      if (Callee && Symbol.empty())
        continue;
      json::Object Entry{{"location", Files.location(Call->getExprLoc())},
                         {"range", Files.range(widened(Call->getSourceRange()))}};
      if (Callee) {
        Entry["callee"] = Symbol;
        const std::optional<Extent> Name =
            Files.exact(Call->getCallee()->IgnoreParenImpCasts()->getSourceRange());
        Entry["name"] = Name && !Macros.isQuoted(*Name) ? Files.range(Name) : nullptr;
      }
      addArguments(Entry, Call);
      if (Callee && (Entry["name"] == nullptr || !Entry.get("close")))
        addRespelling(Entry, Call);
      List.push_back(std::move(Entry));
    }
    return List;
  }

  json::Array accesses() const {
    json::Array List;
    for (const Stmt *Access : Inside.Accesses)
      List.push_back(
          json::Array{Files.range(Files.extent(Access->getSourceRange())), mayStore(Access)});
    return List;
  }

  json::Array failures() const {
    json::Array List;
    for (const Stmt *Jump : Inside.Jumps) {
      const auto *Exit = dyn_cast<ReturnStmt>(Jump);
      if (!Exit)
        continue;
      bool Fails = false;
      if (const Expr *Value = Exit->getRetValue()) {
        Expr::EvalResult Constant;
        Fails = Value->EvaluateAsInt(Constant, Context)
                    ? !Constant.Val.getInt().isZero()
                    : llvm::any_of(Inside.Choices, [&](const IfStmt *Choice) {
                        return guardsNonZero(Choice, Exit, Context);
                      });
      }
      List.push_back(json::Array{Files.range(Files.withSemicolon(Exit->getSourceRange())), Fails});
    }
    return List;
  }

  json::Array statements(const CompoundStmt *Block) {
    struct Run {
      const Stmt *First;
      Extent Bytes;
      bool Merged, DeclaresOther;
    };
    const Extent Whole = Files.extent(Block->getSourceRange());
    std::vector<Run> Runs;
    for (const Stmt *Statement : Block->body()) {
      const Extent Bytes = within(Whole, Statement);
      if (Runs.empty() || Runs.back().Bytes.End <= Bytes.Start) {
        Runs.push_back({Statement, Bytes, false, declaresOther(Statement)});
        continue;
      }
      Run &Last = Runs.back();
      Last.Bytes.End = std::max(Last.Bytes.End, Bytes.End);
      Last.Merged |= !isa<NullStmt>(Statement);
      Last.DeclaresOther |= declaresOther(Statement);
    }
    json::Array List;
    for (const Run &Each : Runs) {
      json::Object Entry = statement(Each.First, Each.Bytes, Each.Merged);
      Entry["declares_other"] = Each.DeclaresOther;
      List.push_back(std::move(Entry));
    }
    return List;
  }

  std::optional<unsigned> indexOf(const NamedDecl *Variable) const {
    const auto *Found = Variables.find(Variable);
    return Found == Variables.end() ? std::nullopt : std::optional(Found->second);
  }

private:
  struct Usage {
    unsigned Variable;
    Extent Bytes;
    bool InMacro, IsAddressed;
    StringRef Context;
  };

  /// A token that can be replaced without changing anything else.
  std::optional<Extent> replaceable(SourceLocation Place) const {
    const std::optional<Extent> Token = Place.isValid() ? Files.spelled(Place) : std::nullopt;
    return Token && !Macros.isQuoted(*Token) ? Token : std::nullopt;
  }

  Usage usage(const Contents::Reference &Reference, unsigned Variable) const {
    const Contents::Setting Around = Inside.Settings.lookup(Reference.Name);
    const std::optional<Extent> Token = Files.spelled(Reference.Place);
    if (!Token || Macros.isFrozen(*Token))
      return {Variable, Files.extent(Reference.Place), true, false, "other"};
    const std::optional<Extent> Before = replaceable(Around.Ampersand);
    const std::optional<Extent> After = replaceable(Around.Dot);
    StringRef Kind = Around.IsWhole ? "whole" : "other";
    if (Before && Before->File == Token->File && Before->End == Token->Start)
      Kind = "address";
    else if (After && After->File == Token->File && After->Start == Token->End)
      Kind = "member";
    return {Variable, *Token, false, Around.IsAddressed, Kind};
  }

  /// Whether the text of these tokens holds nothing else, and lies in no macro's argument.
  bool standsAlone(SourceRange Tokens) const {
    const std::optional<Extent> Bytes = Files.exact(Tokens);
    return Bytes && Bytes->holds(Files.extent(Tokens));
  }

  json::Value constant(const Expr *Value) const {
    const std::optional<llvm::APSInt> Number = Value->getIntegerConstantExpr(Context);
    const std::optional<int64_t> Small = Number ? Number->tryExtValue() : std::nullopt;
    return Small ? json::Value(*Small) : nullptr;
  }

  json::Object argument(const Expr *Value, bool IsConverted) const {
    json::Object Entry{{"range", Files.range(widened(Value->getSourceRange()))},
                       {"in_macro", !standsAlone(Value->getSourceRange())}};
    if (IsConverted) {
      Entry["constant"] = constant(Value);
      Entry["variable"] = indexOf(passedVariable(Value, Context));
    }
    return Entry;
  }

  void addForm(json::Object &Entry, const Stmt *Statement) const {
    if (const auto *Exit = dyn_cast<ReturnStmt>(Statement); Exit && Exit->getRetValue())
      Entry["constant"] = constant(Exit->getRetValue());
    const auto [Call, Target] = leadingCall(Statement);
    if (!Call || !standsAlone(Call->getSourceRange()))
      return;
    const char *Into = "nothing";
    if (Target)
      Into = indexOf(Target->getDecl()) && Target->getLocation().isFileID() ? "local" : "other";
    Entry["call_form"] = json::Array{Files.range(widened(Call->getSourceRange())), Into};
  }

  Extent widened(SourceRange Tokens) const {
    return Files.exact(Tokens).value_or(Files.extent(Tokens));
  }

  /// The extent of a statement in the file of its parent, which an #include may stand for.
  Extent within(const Extent &Parent, const Stmt *Statement) const {
    Extent Bytes = Files.withSemicolon(Statement->getSourceRange());
    while (Bytes.File != Parent.File && Files.Manager.getIncludeLoc(Bytes.File).isValid())
      Bytes = Files.extent(Files.Manager.getIncludeLoc(Bytes.File));
    return Bytes;
  }

  bool lies(SourceLocation Place, const Extent &Bytes) const {
    while (Place.isValid()) {
      const auto [File, Offset] = Files.Manager.getDecomposedExpansionLoc(Place);
      if (File == Bytes.File)
        return Bytes.Start <= Offset && Offset < Bytes.End;
      Place = Files.Manager.getIncludeLoc(File);
    }
    return false;
  }

  json::Object local(const VarDecl *Local, const DeclStmt *Statement) const {
    const std::optional<Extent> Declarator = declaratorOf(Local, Files);
    const bool InBlock = !llvm::is_contained(Inside.LoopHeads, Statement);
    const SourceRange Tokens = Statement->getSourceRange();
    json::Object Declaration{
        {"statement", Files.range(InBlock ? Files.withSemicolon(Tokens) : Files.extent(Tokens))},
        {"declarator", Files.range(Declarator)},
        {"in_block", InBlock},
        {"jumped_over", Passed.contains(Local)},
        {"variable_length", Local->getType()->isVariablyModifiedType()}};
    if (const Expr *Value = Local->getInit()) {
      Declaration["initialiser"] = Files.range(Files.extent(Value->getSourceRange()));
      Declaration["initialiser_form"] = initialiserForm(Value, Context);
      if (const auto *List = dyn_cast<InitListExpr>(Value))
        Declaration["given_bits"] = givenBits(List, Context);
    }
    json::Object Result = Describer.variable(Local);
    Result["range"] = Files.range(widened(Local->getLocation()));
    Result["declaration"] = std::move(Declaration);
    return Result;
  }

  void addArguments(json::Object &Entry, const CallExpr *Call) const {
    const std::optional<Extent> Close = replaceable(Call->getRParenLoc());
    if (!Close)
      return;
    // Without a prototype, the function itself converts what it is given.
    const FunctionDecl *Callee = Call->getDirectCallee();
    const bool IsConverted = Callee && Callee->hasWrittenPrototype();
    json::Array Arguments;
    for (const Expr *Argument : Call->arguments())
      Arguments.push_back(argument(Argument, IsConverted));
    Entry["close"] = Files.range(Close);
    Entry["arguments"] = std::move(Arguments);
  }

  /// An argument of a call that a macro spells, as text of the file or as a constant or a name.
  json::Value respelled(const Expr *Value, const Extent &Call) const {
    for (const Expr *Each : {Value, Value->IgnoreParenImpCasts()})
      if (const std::optional<Extent> Bytes = Files.exact(Each->getSourceRange());
          Bytes && Call.holds(*Bytes) && !isComma(Each))
        return Files.range(Bytes);
    if (const std::optional<int64_t> Number = constant(Value).getAsInteger();
        Number && *Number != INT64_MIN)
      return std::to_string(*Number);
    if (Value->isNullPointerConstant(Context, Expr::NPC_NeverValueDependent) ||
        Value->IgnoreParenImpCasts()->isNullPointerConstant(Context, Expr::NPC_NeverValueDependent))
      return "0";
    const ValueDecl *Variable = passedVariable(Value, Context);
    return indexOf(Variable) ? json::Value(Variable->getName().str()) : nullptr;
  }

  /// Where a macro expands to just a call, that call can be written out in its place.
  void addRespelling(json::Object &Entry, const CallExpr *Call) const {
    const std::optional<Extent> Bytes = Files.exact(Call->getSourceRange());
    if (!Bytes || !standsAlone(Call->getSourceRange()) ||
        !Call->getDirectCallee()->hasWrittenPrototype())
      return;
    json::Array Texts, Arguments;
    for (const Expr *Argument : Call->arguments()) {
      Texts.push_back(respelled(Argument, *Bytes));
      if (Texts.back() == nullptr)
        return;
      Arguments.push_back(argument(Argument, /*IsConverted=*/true));
    }
    Entry["respelled"] = std::move(Texts);
    Entry["arguments"] = std::move(Arguments);
  }

  void addContents(json::Object &Entry, const Extent &Bytes) const {
    std::set<unsigned> Declares, Names;
    std::set<StringRef> Jumps;
    for (const auto &[Variable, Index] : Variables)
      if (!isa<ParmVarDecl>(Variable) && lies(Variable->getLocation(), Bytes))
        Declares.insert(Index);
    for (const auto &[Place, Index] : Named)
      if (lies(Place, Bytes))
        Names.insert(Index);
    for (const Stmt *Jump : Inside.Jumps)
      if (lies(Jump->getBeginLoc(), Bytes))
        Jumps.insert(isa<AsmStmt>(Jump) ? "goto" : kindOf(Jump));
    Entry["declares"] = json::Array(Declares);
    Entry["names"] = json::Array(Names);
    Entry["jumps"] = json::Array(Jumps);
  }

  void addArms(json::Object &Entry, const IfStmt *Choice, const Extent &Bytes) {
    if (Choice->getIfLoc().isMacroID() || Choice->getRParenLoc().isMacroID() ||
        Choice->getElseLoc().isMacroID())
      return;
    json::Array Arms;
    for (const Stmt *Arm : {Choice->getThen(), Choice->getElse()})
      if (Arm)
        Arms.push_back(statement(Arm, within(Bytes, Arm), /*Merged=*/false));
    Entry["condition"] = Files.range(Files.extent(Choice->getCond()->getSourceRange()));
    Entry["children"] = std::move(Arms);
  }

  json::Object statement(const Stmt *Statement, const Extent &Bytes, bool Merged) {
    json::Object Entry{{"index", Count++},
                       {"kind", Merged ? "macro" : kindOf(Statement)},
                       {"begin", Files.location(Bytes.File, Bytes.Start)},
                       {"end", Files.location(Bytes.File, Bytes.End - 1)},
                       {"range", Files.range(Bytes)}};
    addContents(Entry, Bytes);
    if (Merged || Files.extent(Statement->getSourceRange()).File != Bytes.File)
      return Entry;
    if (const auto *Attributed = dyn_cast<AttributedStmt>(Statement))
      Statement = Attributed->getSubStmt();
    addForm(Entry, Statement);
    const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
    if (Nesting > DeepestStatement)
      return Entry;
    if (const auto *Choice = dyn_cast<IfStmt>(Statement))
      addArms(Entry, Choice, Bytes);
    else if (const auto *Block = dyn_cast<CompoundStmt>(Statement);
             Block && Block->getLBracLoc().isFileID() && Block->getRBracLoc().isFileID())
      Entry["children"] = statements(Block);
    return Entry;
  }

  ASTContext &Context;
  const Contents &Inside;
  const Sources &Files;
  const Types &Describer;
  const Expansions &Macros;
  const llvm::DenseSet<const VarDecl *> Passed;
  llvm::MapVector<const NamedDecl *, unsigned> Variables;
  std::vector<std::pair<SourceLocation, unsigned>> Named;
  unsigned Count = 0, Nesting = 0;
};

const TypeSourceInfo *writtenType(const Decl *Declaration) {
  if (const auto *Name = dyn_cast<TypedefNameDecl>(Declaration))
    return Name->getTypeSourceInfo();
  const auto *Declarator = dyn_cast<DeclaratorDecl>(Declaration);
  return Declarator ? Declarator->getTypeSourceInfo() : nullptr;
}

} // namespace

std::optional<Extent> declaratorOf(const Decl *Declaration, const Sources &Files) {
  const TypeSourceInfo *Written = writtenType(Declaration);
  if (!Written)
    return std::nullopt;
  SourceLocation First = Declaration->getLocation();
  for (TypeLoc Part = Written->getTypeLoc(); Part; Part = Part.getNextTypeLoc())
    if (Part.getAs<PointerTypeLoc>() || Part.getAs<ParenTypeLoc>())
      First = Part.getLocalSourceRange().getBegin();
  const SourceRange Tokens(First, Declaration->getEndLoc());
  const std::optional<Extent> Bytes = Files.exact(Tokens);
  return Bytes && Bytes->holds(Files.extent(Tokens)) ? Bytes : std::nullopt;
}

void describeBody(json::Object &Result, const FunctionDecl *Function, const Contents &Inside,
                  const Sources &Files, const Types &Describer, const Expansions &Macros) {
  BodyReader Reader(Function, Inside, Files, Describer, Macros);
  Result["locals"] = Reader.locals();
  Result["uses"] = Reader.uses();
  Result["calls"] = Reader.calls();
  Result["accesses"] = Reader.accesses();
  Result["failures"] = Reader.failures();
  Result["mentions"] = Reader.mentions();
  Result["reinterpreted"] = json::Array(Inside.Reinterpreted);
  Result["assigned"] = json::Array(Inside.Assigned);
  Result["compares_addresses"] = Inside.ComparesAddresses;
  describeEffects(Result, Function->getBody(), Files,
                  [&](const NamedDecl *Variable) { return Reader.indexOf(Variable); });
  Result["divergences"] = divergences(Function, Files);
  describeHazards(Result, Function, Files, Macros);
  const auto *Block = cast<CompoundStmt>(Function->getBody());
  if (Block->getLBracLoc().isFileID() && Block->getRBracLoc().isFileID())
    Result["body"] = Files.range(Files.extent(Block->getSourceRange()));
  Result["not_copyable"] = Reader.notCopyable(Files.extent(Block->getSourceRange()));
  Result["statements"] = Reader.statements(Block);
}

} // namespace frontend
