#include "Hazards.h"

#include "Annotations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace frontend {
namespace {

/// The buffers that come first among the arguments of a function whose third is their length.
unsigned buffersOf(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !Callee->getIdentifier() || Callee->isDefined() || Call->getNumArgs() != 3)
    return 0;
  StringRef Name = Callee->getName();
  Name.consume_front("__builtin_");
  return Name == "memset" ? 1 : llvm::is_contained({"memcpy", "memmove", "memcmp"}, Name) ? 2 : 0;
}

/// What a waiver covers of its statement. Nothing if that would be several statements.
std::optional<SourceRange> headOf(const Stmt *Statement) {
  const SourceLocation Begin = Statement->getBeginLoc();
  if (const auto *Choice = dyn_cast<IfStmt>(Statement))
    return SourceRange(Begin, Choice->getRParenLoc());
  if (const auto *Choice = dyn_cast<SwitchStmt>(Statement))
    return SourceRange(Begin, Choice->getRParenLoc());
  if (const auto *Loop = dyn_cast<WhileStmt>(Statement))
    return SourceRange(Begin, Loop->getRParenLoc());
  if (const auto *Loop = dyn_cast<ForStmt>(Statement))
    return SourceRange(Begin, Loop->getRParenLoc());
  // A macro such as `do { ... } while (0)` has one place for all that it does.
  if (isa<Expr, DeclStmt, ReturnStmt, AsmStmt>(Statement) ||
      (Begin.isMacroID() && Statement->getEndLoc().isMacroID()))
    return Statement->getSourceRange();
  return std::nullopt;
}

class HazardReader {
public:
  HazardReader(const FunctionDecl *Function, const Sources &Files, const Expansions &Macros)
      : Context(Function->getASTContext()), Files(Files), Macros(Macros) {
    findChanged(Function->getBody());
    visit(Function->getBody());
  }

  json::Array Hazards, Waivers;

private:
  /// An array of known size.
  struct Array {
    uint64_t Count, Element;
    std::optional<unsigned> Parameter;
  };

  void findChanged(const Stmt *Statement) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Statement))
      Changed.insert(Name->getDecl());
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Statement);
    if (Cast && isa<DeclRefExpr>(Cast->getSubExpr()->IgnoreParens()))
      return;
    for (const Stmt *Child : Statement->children())
      if (Child)
        findChanged(Child);
  }

  void visit(const Stmt *Statement) {
    if (const auto *Value = dyn_cast<Expr>(Statement))
      addHazards(Value);
    if (const auto *Marked = dyn_cast<AttributedStmt>(Statement))
      addWaiver(Marked->getAttrs(), Marked->getSubStmt());
    if (const auto *Declared = dyn_cast<DeclStmt>(Statement);
        Declared && (*Declared->decl_begin())->hasAttrs())
      addWaiver((*Declared->decl_begin())->getAttrs(), Declared);
    for (const Stmt *Child : Statement->children())
      if (Child)
        visit(Child);
  }

  void addWaiver(ArrayRef<const Attr *> Attributes, const Stmt *Statement) {
    for (const Attr *Attribute : Attributes) {
      const std::optional<StringRef> Why = waiverIn(Attribute);
      if (!Why)
        continue;
      const std::optional<SourceRange> Head = headOf(Statement);
      if (!Head)
        return reportError(Context, Attribute->getLocation(),
                           "`SPLIT_BOUNDS_OK` covers one statement: put it before the one with "
                           "the access");
      const Extent Bytes = Files.extent(*Head);
      Waivers.push_back(json::Object{{"location", Files.location(Attribute->getLocation())},
                                     {"why", validText(*Why)},
                                     {"begin", Files.location(Bytes.File, Bytes.Start)},
                                     {"end", Files.location(Bytes.File, Bytes.End - 1)}});
    }
  }

  void addHazards(const Expr *Value) {
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Value);
        Cast && Cast->getCastKind() == CK_LValueToRValue)
      addAccess(Cast->getSubExpr(), {Cast});
    if (const auto *Unary = dyn_cast<UnaryOperator>(Value);
        Unary && Unary->isIncrementDecrementOp())
      addAccess(Unary->getSubExpr(), {Unary});
    if (const auto *Call = dyn_cast<CallExpr>(Value))
      addCall(Call);
    const auto *Binary = dyn_cast<BinaryOperator>(Value);
    // Clang places the copy of a record where its source is.
    if (Binary && Binary->isAssignmentOp() && Binary->getType()->isRecordType())
      addAccess(Binary->getLHS(), {Binary, Binary->getRHS()->IgnoreParenImpCasts()});
    else if (Binary && Binary->isAssignmentOp())
      addAccess(Binary->getLHS(), {Binary});
    if (Binary)
      addArithmetic(Binary);
  }

  void add(const Expr *Text, ArrayRef<const Expr *> Placed, json::Array Checks) {
    const SourceRange Tokens = Text->getSourceRange();
    json::Value Bytes = Files.range(Files.exact(Tokens).value_or(Files.extent(Tokens)));
    json::Array Sites;
    for (const Expr *Each : Placed)
      Sites.push_back(Files.location(Each->getExprLoc()));
    if (!Bytes.getAsNull())
      Hazards.push_back(json::Array{std::move(Bytes), std::move(Sites), std::move(Checks)});
  }

  void addAccess(const Expr *Place, ArrayRef<const Expr *> Placed) {
    Place = Place->IgnoreParens();
    if (isa<DeclRefExpr>(Place))
      return;
    json::Array Checks;
    addSubscripts(Checks, Place);
    add(Place, Placed, std::move(Checks));
  }

  /// Those on the way from a named object, or from a pointer, to an element or a member.
  void addSubscripts(json::Array &Checks, const Expr *Place) {
    Place = Place->IgnoreParens();
    if (const auto *Member = dyn_cast<MemberExpr>(Place); Member && !Member->isArrow())
      return addSubscripts(Checks, Member->getBase());
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Place);
    if (!Element)
      return;
    const Expr *Base = Element->getBase()->IgnoreParenImpCasts();
    if (Base->getType()->isArrayType())
      addSubscripts(Checks, Base);
    if (const std::optional<Array> Whole = arrayOf(Base); Whole && !isConstant(Element->getIdx()))
      addCheck(Checks, Element->getRBracketLoc(), Element->getIdx(),
               json::Object{{"kind", "index"},
                            {"count", Whole->Count},
                            {"element", Whole->Element},
                            {"parameter", Whole->Parameter}});
  }

  void addArithmetic(const BinaryOperator *Binary) {
    const auto *Compound = dyn_cast<CompoundAssignOperator>(Binary);
    const BinaryOperatorKind Code =
        Compound ? BinaryOperator::getOpForCompoundAssignment(Binary->getOpcode())
                 : Binary->getOpcode();
    const Expr *Operand = Binary->getRHS();
    const bool Shifts = BinaryOperator::isShiftOp(Code);
    if ((!Shifts && Code != BO_Div && Code != BO_Rem) || !Binary->getType()->isIntegerType())
      return;
    const QualType Type = Compound ? Compound->getComputationResultType() : Binary->getType();
    json::Array Checks;
    if (isConstant(Operand))
      return;
    if (Shifts)
      addCheck(Checks, Binary->getOperatorLoc(), Operand,
               json::Object{{"kind", "shift"}, {"count", Context.getIntWidth(Type)}});
    else if (const auto *Plain = Operand->getType()->getAs<BuiltinType>())
      addCheck(Checks, Binary->getOperatorLoc(), Operand,
               json::Object{{"kind", "divisor"},
                            {"type", Plain->getName(Context.getPrintingPolicy()).str()}});
    add(Binary, {Binary}, std::move(Checks));
  }

  void addCall(const CallExpr *Call) {
    json::Array Checks;
    for (unsigned I = 0; I < buffersOf(Call); I++)
      addBuffer(Checks, Call, Call->getArg(I));
    add(Call, {Call}, std::move(Checks));
  }

  /// An argument such as `array`, `array + offset` or `&array[offset]`.
  void addBuffer(json::Array &Checks, const CallExpr *Call, const Expr *Start) {
    std::vector<const Expr *> Offsets;
    Start = Start->IgnoreParenImpCasts();
    const auto *Address = dyn_cast<UnaryOperator>(Start);
    if (Address && Address->getOpcode() == UO_AddrOf) {
      const auto *Element = dyn_cast<ArraySubscriptExpr>(Address->getSubExpr()->IgnoreParens());
      if (!Element)
        return addSubscripts(Checks, Address->getSubExpr());
      Offsets.push_back(Element->getIdx());
      Start = Element->getBase()->IgnoreParenImpCasts();
    }
    for (const BinaryOperator *Sum = nullptr; (Sum = dyn_cast<BinaryOperator>(Start)) &&
                                              Sum->getOpcode() == BO_Add &&
                                              Sum->getLHS()->getType()->isPointerType();) {
      Offsets.insert(Offsets.begin(), Sum->getRHS());
      Start = Sum->getLHS()->IgnoreParenImpCasts();
    }
    if (Start->getType()->isArrayType())
      addSubscripts(Checks, Start);
    // A copy may go on from one row of an array into the next.
    const std::optional<Array> Whole = arrayOf(Start);
    if (!Whole || isa<ArraySubscriptExpr>(Start) ||
        (isConstant(Call->getArg(2)) && Offsets.empty()))
      return;
    // The guard computes an offset again, so nothing may change it in between.
    json::Array Ranges;
    for (const Expr *Offset : Offsets) {
      const std::optional<Extent> Bytes = editable(Offset);
      if (!Bytes || llvm::any_of(Call->arguments(),
                                 [&](const Expr *Each) { return Each->HasSideEffects(Context); }))
        return;
      Ranges.push_back(Files.range(Bytes));
    }
    addCheck(Checks, Call->getRParenLoc(), Call->getArg(2),
             json::Object{{"kind", "length"},
                          {"count", Whole->Count},
                          {"element", Whole->Element},
                          {"parameter", Whole->Parameter},
                          {"offsets", std::move(Ranges)}});
  }

  /// `Operator` is the token that uses the operand. If a macro spells that, the macro may use the
  /// operand in other ways too.
  void addCheck(json::Array &Checks, SourceLocation Operator, const Expr *Operand,
                json::Object Check) const {
    const std::optional<Extent> Token = Files.spelled(Operator), Bytes = editable(Operand);
    if (!Token || Macros.isQuoted(*Token) || !Bytes)
      return;
    Check["operand"] = Files.range(Bytes);
    Check["location"] = Files.location(Bytes->File, Bytes->Start);
    Checks.push_back(std::move(Check));
  }

  /// The text of an integer that fits in a guard.
  std::optional<Extent> editable(const Expr *Value) const {
    const std::optional<Extent> Bytes = Files.exact(Value->getSourceRange());
    const QualType Type = Value->getType();
    return Bytes && Files.inclusion(Bytes->File) && Type->isIntegerType() &&
                   Context.getIntWidth(Type) <= 64 && !Files.text(*Bytes).contains('#')
               ? Bytes
               : std::nullopt;
  }

  std::optional<Array> arrayOf(const Expr *Base) const {
    const auto *Name = dyn_cast<DeclRefExpr>(Base);
    const auto *Parameter = Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
    const ConstantArrayType *Type =
        Context.getAsConstantArrayType(Parameter ? Parameter->getOriginalType() : Base->getType());
    // An array of one element may be the start of a longer one.
    if (!Type || Type->getZExtSize() <= 1 || (Parameter && Changed.contains(Parameter)))
      return std::nullopt;
    return Array{Type->getZExtSize(),
                 uint64_t(Context.getTypeSizeInChars(Type->getElementType()).getQuantity()),
                 Parameter ? std::optional(Parameter->getFunctionScopeIndex()) : std::nullopt};
  }

  bool isConstant(const Expr *Value) const { return Value->isIntegerConstantExpr(Context); }

  ASTContext &Context;
  const Sources &Files;
  const Expansions &Macros;
  llvm::DenseSet<const Decl *> Changed; ///< Named other than to be read.
};

} // namespace

std::optional<StringRef> waiverIn(const Attr *Attribute) {
  const auto *Mark = dyn_cast<SuppressAttr>(Attribute);
  if (!Mark || Mark->diagnosticIdentifiers_size() != 2 ||
      *Mark->diagnosticIdentifiers_begin() != "split.bounds_ok")
    return std::nullopt;
  return Mark->diagnosticIdentifiers_begin()[1];
}

void describeHazards(json::Object &Result, const FunctionDecl *Function, const Sources &Files,
                     const Expansions &Macros) {
  HazardReader Reader(Function, Files, Macros);
  Result["hazards"] = std::move(Reader.Hazards);
  Result["waivers"] = std::move(Reader.Waivers);
}

} // namespace frontend
