#include "Types.h"

#include "Annotations.h"

#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace frontend {
namespace {

constexpr unsigned MostFields = 10000, MostLevels = 64;

const char *categoryOf(QualType Type) {
  if (Type->isVoidType())
    return "void";
  if (Type->isArrayType())
    return "array";
  if (Type->isFunctionType())
    return "function";
  if (Type->isIncompleteType() || Type->isSizelessType())
    return "incomplete";
  if (Type->isBooleanType())
    return "bool";
  if (Type->isEnumeralType())
    return "enum";
  if (Type->isIntegerType())
    return "integer";
  if (Type->isVectorType())
    return "vector";
  if (Type->isFloatingType())
    return "float";
  if (Type->isPointerType())
    return "pointer";
  if (Type->isUnionType())
    return "union";
  return Type->isRecordType() ? "struct" : "incomplete";
}

/// Whether the type, as it is spelled, means the same outside the function that uses it.
bool isValidAtFileScope(QualType Type) {
  const clang::Type *Node = Type.getTypePtr();
  if (const auto *Name = dyn_cast<TypedefType>(Node))
    return Name->getDecl()->isDefinedOutsideFunctionOrMethod();
  if (const auto *Tag = dyn_cast<TagType>(Node))
    return Tag->getDecl()->getIdentifier() && Tag->getDecl()->isDefinedOutsideFunctionOrMethod();
  if (isa<ElaboratedType, ParenType, AdjustedType>(Node))
    return isValidAtFileScope(Node->getLocallyUnqualifiedSingleStepDesugaredType());
  if (const auto *Pointer = dyn_cast<PointerType>(Node))
    return isValidAtFileScope(Pointer->getPointeeType());
  if (const auto *Array = dyn_cast<ConstantArrayType>(Node))
    return isValidAtFileScope(Array->getElementType());
  if (const auto *Function = dyn_cast<FunctionProtoType>(Node))
    return isValidAtFileScope(Function->getReturnType()) &&
           llvm::all_of(Function->param_types(), isValidAtFileScope);
  return isa<BuiltinType>(Node);
}

} // namespace

Types::Types(ASTContext &Context, const Sources &Files)
    : Context(Context), Files(Files), Policy(Context.getLangOpts()) {
  Policy.AnonymousTagLocations = false;
}

json::Object Types::describe(QualType Type) const {
  Bulk Size;
  return describe(Type, Depth::Outside, Size);
}

json::Object Types::describe(QualType Type, Depth At, Bulk &Size) const {
  Qualifiers Outer;
  const QualType Bare = Context.getUnqualifiedArrayType(Type, Outer);
  const QualType Plain = Type->isAtomicType() ? Type.getAtomicUnqualifiedType() : Type;
  json::Object Result{{"category", categoryOf(Plain)},
                      {"spelling", Bare.getAsString(Policy)},
                      {"canonical", Bare.getCanonicalType().getAsString(Policy)}};
  if (const auto *Name = Type->getAs<TypedefType>())
    Result["name"] = Name->getDecl()->getName().str();
  else if (const TagDecl *Tag = Type->getAsTagDecl(); Tag && Tag->getIdentifier())
    Result["name"] = Tag->getName().str();
  if (!Type->isIncompleteType() && !Type->isFunctionType() && Type->isConstantSizeType()) {
    Result["size"] = Context.getTypeSizeInChars(Type).getQuantity();
    Result["align"] = Context.getTypeAlignInChars(Type).getQuantity();
  }
  if (Outer.hasConst())
    Result["const"] = true;
  if (Outer.hasVolatile())
    Result["volatile"] = true;
  if (Plain->isSignedIntegerOrEnumerationType())
    Result["signed"] = true;
  if (json::Array Marks = annotations(Type); !Marks.empty())
    Result["annotations"] = std::move(Marks);

  if (const ArrayType *Array = Context.getAsArrayType(Plain)) {
    Result["element"] = describe(Array->getElementType(), At, Size);
    if (const auto *Fixed = dyn_cast<ConstantArrayType>(Array))
      Result["count"] = Fixed->getZExtSize();
  } else if (const auto *Vector = Plain->getAs<VectorType>()) {
    Result["element"] = describe(Vector->getElementType(), At, Size);
    Result["count"] = Vector->getNumElements();
  } else if (Plain->isPointerType()) {
    Result["element"] =
        describe(Plain->getPointeeType(), At == Depth::Outside ? At : Depth::BehindField, Size);
  } else if (!Plain->isIncompleteType() &&
             (Plain->isEnumeralType() || (Plain->isRecordType() && At != Depth::BehindField))) {
    Result["definition"] = define(Plain->getAsTagDecl()->getDefinition(), Size);
  }
  Size.Levels++;
  return Result;
}

size_t Types::define(const TagDecl *Tag, Bulk &Size) const {
  if (!Defined.contains(Tag)) {
    Bulk Own;
    json::Array Values;
    if (const auto *Enum = dyn_cast<EnumDecl>(Tag))
      for (const EnumConstantDecl *Each : Enum->enumerators())
        Values.push_back(
            json::Array{Each->getName().str(), Each->getInitVal().extOrTrunc(64).getSExtValue()});
    const auto *Record = dyn_cast<RecordDecl>(Tag);
    Definitions.push_back(json::Object{{"fields", Record ? fields(Record, Own) : json::Array()},
                                       {"enumerators", std::move(Values)}});
    Defined[Tag] = {Definitions.size() - 1, Own};
    if (Own.Levels > MostLevels)
      reportError(Context, Tag->getLocation(),
                  "this type is nested more than " + Twine(MostLevels) +
                      " deep, which is the limit");
  }
  Size = Defined[Tag].second;
  return Defined[Tag].first;
}

json::Array Types::fields(const RecordDecl *Record, Bulk &Size) const {
  json::Array List;
  const ASTRecordLayout &Offsets = Context.getASTRecordLayout(Record);
  for (const FieldDecl *Field : Record->fields()) {
    if (Field->isUnnamedBitField())
      continue;
    Bulk Inner;
    const uint64_t Bit = Offsets.getFieldOffset(Field->getFieldIndex());
    json::Array Marks;
    addAnnotations(Marks, Field, Files);
    json::Object Entry{{"name", Field->getName().str()},
                       {"location", Files.location(Field->getLocation())},
                       {"type", describe(Field->getType(), Depth::InRecord, Inner)},
                       {"offset", Bit / Context.getCharWidth()},
                       {"annotations", std::move(Marks)}};
    if (Field->isBitField())
      Entry["bits"] = json::Array{Bit, Field->getBitWidthValue(Context)};
    List.push_back(std::move(Entry));
    Size.Fields = std::min<uint64_t>(Size.Fields + Inner.Fields + 1, MostFields + 1);
    Size.Levels = std::max(Size.Levels, Inner.Levels);
  }
  return List;
}

json::Array Types::annotations(QualType Type) const {
  json::Array List;
  for (const auto *Name = Type->getAs<TypedefType>(); Name;
       Name = Name->desugar()->getAs<TypedefType>())
    for (const Decl *Declaration : Name->getDecl()->redecls())
      addAnnotations(List, Declaration, Files);
  if (const RecordDecl *Record = Type->getAsRecordDecl())
    for (const Decl *Declaration : Record->redecls())
      addAnnotations(List, Declaration, Files);
  return List;
}

json::Value Types::aroundName(QualType Type) const {
  Qualifiers Outer;
  QualType Bare = Context.getUnqualifiedArrayType(Type, Outer);
  if (!isValidAtFileScope(Bare))
    Bare = Bare.getCanonicalType();
  if (!isValidAtFileScope(Bare))
    return nullptr;
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  (Outer.hasVolatile() ? Bare.withVolatile() : Bare).print(Stream, Policy, "@");
  const auto [Before, After] = StringRef(Text).split('@');
  return json::Array{Before.str(), After.str()};
}

json::Object Types::variable(const VarDecl *Variable) const {
  const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
  QualType Type = Variable->getType();
  if (Parameter && Parameter->getOriginalType()->isArrayType())
    Type = Parameter->getOriginalType();
  json::Array Marks;
  for (const VarDecl *Declaration : Variable->redecls())
    addAnnotations(Marks, Declaration, Files);
  Bulk Size;
  json::Object Described = describe(Type, Depth::Outside, Size);
  const auto *Owner = Parameter ? dyn_cast<FunctionDecl>(Parameter->getDeclContext()) : nullptr;
  const bool IsUsed = Owner ? Owner->isDefined() || Owner->isReferenced()
                            : Variable->isReferenced() || Variable->hasDefinition();
  if (IsUsed && Size.Fields > MostFields)
    reportError(Context, Variable->getLocation(),
                "the type of `" + Variable->getName() + "` has more than " + Twine(MostFields) +
                    " nested fields, which is the limit: use arrays");
  return json::Object{{"name", Variable->getName().str()},
                      {"location", Files.location(Variable->getLocation())},
                      {"type", std::move(Described)},
                      {"annotations", std::move(Marks)},
                      {"is_register", Variable->getStorageClass() == SC_Register},
                      {"around_name", aroundName(Variable->getType())},
                      {"alignment", Variable->getMaxAlignment() / Context.getCharWidth()}};
}

} // namespace frontend
