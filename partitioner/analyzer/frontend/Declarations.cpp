#include "Declarations.h"

#include "Annotations.h"
#include "Body.h"

#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace frontend {
namespace {

bool isDefinition(const Decl *Declaration) {
  if (const auto *Function = dyn_cast<FunctionDecl>(Declaration))
    return Function->isThisDeclarationADefinition();
  const auto *Variable = dyn_cast<VarDecl>(Declaration);
  return Variable && Variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly;
}

/// The declaration that says most: the one with the body or the value, else the last.
const NamedDecl *fullest(const NamedDecl *Declaration) {
  const NamedDecl *Best = nullptr;
  if (const auto *Function = dyn_cast<FunctionDecl>(Declaration)) {
    Best = Function->getDefinition();
  } else {
    const auto *Variable = cast<VarDecl>(Declaration);
    Best = Variable->getDefinition();
    for (const VarDecl *Other : Variable->redecls())
      if (!Best && isDefinition(Other))
        Best = Other;
  }
  return Best ? Best : Declaration->getMostRecentDecl();
}

class UnitReader {
public:
  UnitReader(ASTContext &Context, const Sources &Files, Layout &Text, Expansions &Macros,
             const std::set<std::string> &Inline)
      : Context(Context), Files(Files), Text(Text), Macros(Macros), Inline(Inline),
        Describer(Context, Files), Checker(Context, Files) {}

  json::Object read() {
    for (Decl *Declaration : Context.getTranslationUnitDecl()->decls())
      if (!Declaration->isImplicit() && Files.isUsers(Declaration->getLocation()) &&
          !isa<ParmVarDecl, EmptyDecl>(Declaration))
        readDeclaration(Declaration);
    Checker.checkAllAttached(Text.Marks);

    json::Array Functions, Globals;
    for (const NamedDecl *Symbol : Symbols) {
      if (const auto *Function = dyn_cast<FunctionDecl>(Symbol))
        Functions.push_back(function(Function));
      else
        Globals.push_back(global(cast<VarDecl>(Symbol)));
    }
    json::Object Unit = Text.finish();
    Unit["positionals"] = Macros.positionals();
    Unit["promises"] = Macros.promises();
    Unit["quotations"] = Macros.quotations();
    return json::Object{{"functions", std::move(Functions)},
                        {"globals", std::move(Globals)},
                        {"types", std::move(NamedTypes)},
                        {"definitions", Describer.definitions()},
                        {"layout", std::move(Unit)}};
  }

private:
  void readDeclaration(Decl *Declaration) {
    const Contents &Inside = contents(Declaration);
    json::Array Names;
    for (const Decl *Inner : Inside.Declarations) {
      Checker.check(Inner);
      const auto *Named = dyn_cast<NamedDecl>(Inner);
      if (!Named || !Named->getIdentifier())
        continue;
      if (!symbolOf(Named).empty())
        Symbols.insert(fullest(Named));
      if (isa<TypeDecl, EnumConstantDecl>(Named) && Named->isDefinedOutsideFunctionOrMethod()) {
        Names.push_back(Named->getName().str());
        addNamedType(Named);
      }
    }
    for (const Contents::Reference &Each : Inside.References)
      addDependency(Each.Place, Each.Target);
    for (const Expr *Value : Inside.Positionals)
      Macros.addPositional(Value, Context);
    if (Declaration->hasAttr<ConstructorAttr>() || Declaration->hasAttr<DestructorAttr>())
      reportError(Context, Declaration->getLocation(),
                  "constructors and destructors are not supported: call this function from an "
                  "entry, or leave its file out");
    addItem(Declaration, std::move(Names));
  }

  void addDependency(SourceLocation Place, const NamedDecl *Target) {
    const std::string Symbol = symbolOf(Target);
    if (!Symbol.empty()) {
      Symbols.insert(fullest(Target));
      Text.mention(Place, Symbol);
      for (const Decl *Other : Target->redecls())
        if (!Other->isImplicit() && !Files.isUsers(Other->getLocation()))
          Text.need(Place, Other->getLocation());
    } else if (!Target->isImplicit() && !isa<VarDecl>(Target) &&
               Target->isDefinedOutsideFunctionOrMethod()) {
      Text.need(Place, Target->getLocation());
    }
  }

  void addItem(const Decl *Declaration, json::Array Names) {
    json::Object Item{{"names", std::move(Names)}, {"pragma", isa<FileScopeAsmDecl>(Declaration)}};
    const auto *Named = dyn_cast<NamedDecl>(Declaration);
    if (const std::string Symbol = Named ? symbolOf(Named) : ""; !Symbol.empty()) {
      const auto *Function = dyn_cast<FunctionDecl>(Named);
      Item["symbol"] = Symbol;
      Item["defines"] = isDefinition(Named);
      Item["has_body"] = Function && Function->doesThisDeclarationHaveABody();
      Item["may_be_unused"] = !Named->isExternallyVisible() && !Named->hasAttr<UnusedAttr>() &&
                              !(Function && Function->isInlined());
    }
    if (const std::optional<Extent> Declarator = declaratorOf(Declaration, Files))
      Item["declarator"] = json::Array{Declarator->Start, Declarator->End};
    Text.addItem(Files.extent(Declaration->getSourceRange()), Declaration->getLocation(),
                 std::move(Item));
  }

  void addNamedType(const NamedDecl *Named) {
    const auto *Type = dyn_cast<TypeDecl>(Named);
    if (!Type)
      return;
    const auto *Tag = dyn_cast<TagDecl>(Type);
    if (Tag && Tag->getDefinition() && Tag != Tag->getDefinition())
      return;
    const std::string Prefix = Tag ? Tag->getKindName().str() + " " : "";
    NamedTypes.push_back(json::Object{{"name", Prefix + Named->getName().str()},
                                      {"location", Files.location(Named->getLocation())},
                                      {"type", Describer.describe(Context.getTypeDeclType(Type))}});
  }

  const Contents &contents(const Decl *Declaration) {
    return Walked.try_emplace(Declaration, const_cast<Decl *>(Declaration)).first->second;
  }

  void addSymbol(json::Object &Result, const NamedDecl *Symbol) {
    const bool Defined = isDefinition(Symbol) && Files.isUsers(Symbol->getLocation());
    std::set<std::string> References;
    if (Defined)
      for (const Contents::Reference &Each : contents(Symbol).References)
        References.insert(symbolOf(Each.Target));
    References.erase("");
    Result["id"] = symbolOf(Symbol);
    Result["defined"] = Defined;
    Result["references"] = json::Array(References);
    if (!Symbol->isExternallyVisible())
      Result["linkage"] = "static";
    else if (Inline.contains(symbolOf(Symbol)))
      Result["linkage"] = "inline";
    else if (const auto *Weak = Symbol->getAttr<WeakAttr>(); Weak && !Weak->isImplicit())
      Result["linkage"] = "weak";
  }

  json::Array parameters(const FunctionDecl *Function) const {
    json::Array List;
    for (const ParmVarDecl *Parameter : Function->parameters()) {
      json::Object Entry = Describer.variable(Parameter);
      json::Array &Marks = *Entry.getArray("annotations");
      for (const FunctionDecl *Other : Function->redecls()) {
        if (Other->getNumParams() != Function->getNumParams())
          continue;
        const ParmVarDecl *Twin = Other->getParamDecl(List.size());
        addAnnotations(Marks, Twin, Files);
        // A header often gives the length of an array that the definition takes as a pointer.
        if (Twin->getOriginalType()->isConstantArrayType() &&
            !Entry.getObject("type")->get("count"))
          Entry["type"] = Describer.describe(Twin->getOriginalType());
      }
      if (Parameter->getSourceRange().isValid())
        Entry["range"] = Files.range(Files.extent(Parameter->getSourceRange()));
      List.push_back(std::move(Entry));
    }
    return List;
  }

  json::Array attributes(const FunctionDecl *Function) const {
    json::Array List;
    for (const Attr *Attribute : Function->attrs()) {
      if (Attribute->isImplicit() || !Attribute->isGNUAttribute() ||
          isa<AnnotateAttr, PureAttr, ConstAttr>(Attribute))
        continue;
      std::string Printed;
      llvm::raw_string_ostream Stream(Printed);
      Attribute->printPretty(Stream, Context.getPrintingPolicy());
      List.push_back(validText(StringRef(Printed).trim()));
    }
    return List;
  }

  /// Clang's own search goes back from the name, so a `;` in an annotation would stop it.
  std::optional<StringRef> commentAbove(const FunctionDecl *Function) const {
    const SourceLocation Name = Function->getLocation();
    if (!Files.isUsers(Name) || !(Files.spelled(Name) || Files.exact(Name)) ||
        Function->isLocalExternDecl() || Function->isImplicit())
      return std::nullopt;
    const Extent Bytes = Files.extent(Function->getSourceRange());
    const auto *Comments = Context.Comments.getCommentsInFile(Bytes.File);
    if (!Comments || Comments->begin()->first >= Bytes.Start)
      return std::nullopt;
    // A comment may follow an empty macro, such as `API`, with which the declaration begins.
    auto Before = std::prev(Comments->lower_bound(Bytes.Start));
    while (Before != Comments->begin() && Before->second->isTrailingComment())
      --Before;
    RawComment *Last = Before->second;
    const StringRef Gap =
        Files.text({Bytes.File, Context.Comments.getCommentEndOffset(Last), Bytes.Start});
    if (Last->isTrailingComment() || Gap.find_first_of(";{}#") != StringRef::npos)
      return std::nullopt;
    for (StringRef Rest = Gap.split('\n').second; Rest.contains('\n');
         Rest = Rest.split('\n').second)
      if (Rest.split('\n').first.trim().empty())
        return std::nullopt;
    return Last->getRawText(Files.Manager);
  }

  json::Object comments(const FunctionDecl *Function) const {
    json::Object ByFile;
    for (const FunctionDecl *Other : Function->redecls())
      if (const std::optional<StringRef> Comment = commentAbove(Other))
        ByFile[Files.Inclusions[Files.inclusion(Other->getLocation()).value_or(0)].second] =
            validText(*Comment);
    return ByFile;
  }

  json::Object function(const FunctionDecl *Function) {
    json::Array Marks;
    for (const FunctionDecl *Other : Function->redecls())
      addAnnotations(Marks, Other, Files);
    const bool Users = Files.isUsers(Function->getLocation());
    const SourceLocation Token = Function->getLocation();
    // A macro that begins with the name may go on to rewrite the parameters.
    const std::optional<Extent> Name =
        Token.isMacroID() && Lexer::isAtStartOfMacroExpansion(Token, Files.Manager, Files.Language)
            ? Files.extent(Token)
            : Files.exact(Token);
    const StringRef Written = Name && Users ? Files.text(*Name) : Function->getName();
    json::Object Result{
        {"name", Function->getName().str()},
        {"written_name", validText(Written.contains('(') ? Function->getName() : Written)},
        {"location", Files.location(Function->getLocation())},
        {"result", Describer.describe(Function->getReturnType())},
        {"parameters", parameters(Function)},
        {"annotations", std::move(Marks)},
        {"attributes", attributes(Function)},
        {"comments", comments(Function)},
        {"variadic", Function->isVariadic()},
        {"system", !Users},
        {"range", Files.range(Files.extent(Function->getSourceRange()))}};
    addSymbol(Result, Function);
    if (Users && Function->doesThisDeclarationHaveABody())
      describeBody(Result, Function, contents(Function), Files, Describer, Macros);
    return Result;
  }

  json::Object global(const VarDecl *Variable) {
    json::Object Result = Describer.variable(Variable);
    addSymbol(Result, Variable);
    Result["range"] = Files.range(Files.extent(Variable->getLocation()));
    Result["initialised"] = Variable->getAnyInitializer() != nullptr;
    if (Variable->isStaticLocal())
      if (const auto *Owner = dyn_cast<FunctionDecl>(Variable->getDeclContext()))
        Result["function"] = symbolOf(Owner);
    return Result;
  }

  ASTContext &Context;
  const Sources &Files;
  Layout &Text;
  Expansions &Macros;
  const std::set<std::string> &Inline;
  Types Describer;
  AnnotationChecker Checker;
  std::map<const Decl *, Contents> Walked;
  llvm::SetVector<const NamedDecl *> Symbols;
  json::Array NamedTypes;
};

} // namespace

json::Object describeUnit(ASTContext &Context, const Sources &Files, Layout &Text,
                          Expansions &Macros, const std::set<std::string> &Inline) {
  return UnitReader(Context, Files, Text, Macros, Inline).read();
}

} // namespace frontend
