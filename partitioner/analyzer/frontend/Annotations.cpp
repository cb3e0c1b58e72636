#include "Annotations.h"

#include "Hazards.h"

#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace frontend {
namespace {

enum Subject : uint8_t { OnFunction = 1, OnParameter = 2, OnObject = 4, OnType = 8 };

struct Usage {
  unsigned Subjects;
  const char *Advice;
};

Usage usageOf(StringRef Name) {
  return llvm::StringSwitch<Usage>(Name)
      .Cases("entry", "random", "host", "ta", "timing_ok", {OnFunction, "a function"})
      .Cases("in", "chosen", "out", "new", "handle", "len", {OnParameter, "a parameter"})
      .Case("release", {OnFunction | OnParameter, "a parameter or a function"})
      .Case("secret", {OnParameter | OnObject, "a global, a field, a local or a parameter"})
      .Case("public", {OnType | OnParameter, "a handle's type"})
      .Default({0, "nothing"});
}

unsigned subjectOf(const Decl *Declaration) {
  if (isa<FunctionDecl>(Declaration))
    return OnFunction;
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(Declaration)) {
    const auto *Owner = dyn_cast<FunctionDecl>(Parameter->getDeclContext());
    return Owner && llvm::is_contained(Owner->parameters(), Parameter) ? OnParameter : 0;
  }
  if (isa<VarDecl, FieldDecl>(Declaration))
    return OnObject;
  return isa<TypedefNameDecl, RecordDecl>(Declaration) ? OnType : 0;
}

std::optional<StringRef> splitName(const AnnotateAttr *Mark) {
  StringRef Name = Mark->getAnnotation();
  return Name.consume_front("split.") ? std::optional(Name) : std::nullopt;
}

std::optional<int64_t> numberOf(const Expr *Argument, const ASTContext &Context) {
  Expr::EvalResult Result;
  if (!Argument->EvaluateAsInt(Result, Context))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

} // namespace

void addAnnotations(json::Array &List, const Decl *Declaration, const Sources &Files) {
  for (const auto *Mark : Declaration->specific_attrs<AnnotateAttr>()) {
    const std::optional<StringRef> Name = splitName(Mark);
    if (!Name)
      continue;
    json::Object Entry{{"name", Name->str()}, {"location", Files.location(Mark->getLocation())}};
    for (const Expr *Argument : Mark->args()) {
      if (const auto *Text = dyn_cast<StringLiteral>(Argument->IgnoreParenImpCasts()))
        Entry["text"] = validText(Text->getBytes());
      else
        Entry["number"] = numberOf(Argument, Declaration->getASTContext());
    }
    const auto Same = [&](const json::Value &Other) {
      json::Object Moved = *Other.getAsObject();
      Moved["location"] = Entry["location"];
      return Moved == Entry;
    };
    if (llvm::none_of(List, Same))
      List.push_back(std::move(Entry));
  }
}

void reportError(ASTContext &Context, SourceLocation Place, const Twine &Text) {
  DiagnosticsEngine &Engine = Context.getDiagnostics();
  Engine.Report(Place, Engine.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << Text.str();
}

void AnnotationChecker::check(const Decl *Declaration) {
  const auto *Variable = dyn_cast<VarDecl>(Declaration);
  for (const Attr *Attribute : Declaration->attrs())
    if (waiverIn(Attribute) && !(Variable && Variable->isLocalVarDecl()))
      reportError(Context, Attribute->getLocation(),
                  "`SPLIT_BOUNDS_OK` means nothing here: it belongs before one statement");
  for (const auto *Mark : Declaration->specific_attrs<AnnotateAttr>()) {
    const std::optional<StringRef> Name = splitName(Mark);
    if (!Name)
      continue;
    const SourceLocation Place = Mark->getLocation();
    Attached.insert(Files.Manager.getImmediateExpansionRange(Place).getBegin());
    const Usage Allowed = usageOf(*Name);
    if (!(Allowed.Subjects & subjectOf(Declaration)))
      reportError(Context, Place,
                  "`SPLIT_" + Name->upper() + "` means nothing here: it belongs on " +
                      Allowed.Advice);
    else if (*Name == "len" && Mark->args_size() == 2 &&
             numberOf(Mark->args_begin()[1], Context).value_or(-1) < 0)
      reportError(Context, Place, "the maximum of `SPLIT_LEN` must be an integer, 0 or more");
  }
}

void AnnotationChecker::checkAllAttached(ArrayRef<SourceLocation> Marks) {
  // A macro's argument is expanded before it is used, if at all, so compare spellings.
  std::set<SourceLocation> Written;
  for (const SourceLocation Place : Attached)
    Written.insert(Files.Manager.getFileLoc(Place));
  for (const SourceLocation Place : Marks)
    if (!Written.contains(Files.Manager.getFileLoc(Place)))
      reportError(Context, Place,
                  "this annotation is attached to nothing: put it at the start of the definition "
                  "or of an earlier declaration, or for a tag after `struct`");
}

} // namespace frontend
