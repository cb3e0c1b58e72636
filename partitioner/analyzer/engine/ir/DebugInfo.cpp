// Source positions and SPLIT_SECRET declarations, from the debug information.
#include "ir/Module.h"

#include "llvm/IR/DebugInfo.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Path.h"

namespace engine {

namespace {

using llvm::dyn_cast_or_null;

bool isPointer(const llvm::DIType *Type) {
  Type = underlying(Type);
  return Type && Type->getTag() == llvm::dwarf::DW_TAG_pointer_type;
}

bool declares(const std::vector<DeclarationSpec> &Declarations, llvm::StringRef Name,
              const llvm::DIFile *File, unsigned Line) {
  return llvm::any_of(Declarations, [&](const DeclarationSpec &Declaration) {
    return Declaration.Name == Name && Declaration.At.Line == Line &&
           Declaration.At.File == pathOf(File);
  });
}

void addSecretFields(Program::Ir &IR, const llvm::DIType *Type, uint64_t Offset, uint64_t Size,
                     std::vector<SecretRange> &Into) {
  const auto *Composite = dyn_cast_or_null<llvm::DICompositeType>(underlying(Type));
  if (!Composite)
    return;
  if (Composite->getTag() == llvm::dwarf::DW_TAG_array_type) {
    const llvm::DIType *Element = underlying(Composite->getBaseType());
    const uint64_t Stride = Element ? Element->getSizeInBits() / 8 : 0;
    const size_t Before = Into.size();
    for (uint64_t At = 0; Stride && At < Size && (At == 0 || Into.size() > Before); At += Stride)
      addSecretFields(IR, Element, Offset + At, Stride, Into);
    return;
  }
  for (const llvm::DINode *Node : Composite->getElements()) {
    const auto *Field = llvm::dyn_cast<llvm::DIDerivedType>(Node);
    if (!Field || Field->getTag() != llvm::dwarf::DW_TAG_member)
      continue;
    const uint64_t Begin = Offset + Field->getOffsetInBits() / 8;
    const uint64_t End = Offset + (Field->getOffsetInBits() + Field->getSizeInBits() + 7) / 8;
    if (declares(IR.Req.Secrets, Field->getName(), Field->getFile(), Field->getLine()))
      Into.push_back({uint32_t(Begin), uint32_t(End), isPointer(Field->getBaseType()),
                      Field->getName().str(),
                      IR.site(pathOf(Field->getFile()), Field->getLine(), 0, nullptr)});
    else
      addSecretFields(IR, Field->getBaseType(), Begin, End - Begin, Into);
  }
}

} // namespace

const llvm::DIType *underlying(const llvm::DIType *Type) {
  while (const auto *Derived = dyn_cast_or_null<llvm::DIDerivedType>(Type)) {
    if (Derived->getTag() == llvm::dwarf::DW_TAG_pointer_type)
      break;
    Type = Derived->getBaseType();
  }
  return Type;
}

const llvm::DIVariable *variableAt(const llvm::Value &Address) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression *> Globals;
  if (const auto *Global = llvm::dyn_cast<llvm::GlobalVariable>(&Address))
    Global->getDebugInfo(Globals);
  if (!Globals.empty())
    return Globals.back()->getVariable();
  // NOLINTNEXTLINE(*-const-cast)
  const auto Declares = llvm::findDbgDeclares(const_cast<llvm::Value *>(&Address));
  return Declares.empty() ? nullptr : Declares.back()->getVariable();
}

bool isPadding(const llvm::DIType *Type, uint64_t Offset) {
  const auto *Composite = dyn_cast_or_null<llvm::DICompositeType>(underlying(Type));
  if (!Composite || Composite->getTag() == llvm::dwarf::DW_TAG_enumeration_type)
    return false;
  if (Composite->getTag() == llvm::dwarf::DW_TAG_array_type) {
    const llvm::DIType *Element = underlying(Composite->getBaseType());
    const uint64_t Stride = Element ? Element->getSizeInBits() / 8 : 0;
    return Stride && isPadding(Element, Offset % Stride);
  }
  return llvm::all_of(Composite->getElements(), [&](const llvm::DINode *Node) {
    const auto *Field = llvm::dyn_cast<llvm::DIDerivedType>(Node);
    if (!Field)
      return true;
    const uint64_t Begin = Field->getOffsetInBits() / 8;
    const uint64_t End = (Field->getOffsetInBits() + Field->getSizeInBits() + 7) / 8;
    return Offset < Begin || Offset >= End || isPadding(Field->getBaseType(), Offset - Begin);
  });
}

std::optional<Interval> rowIn(const llvm::DIType *Type, int64_t Offset) {
  Type = underlying(Type);
  const auto Size = int64_t(Type ? Type->getSizeInBits() / 8 : 0);
  if (Offset >= Size)
    return std::nullopt;
  const auto Within = [&](const llvm::DIType *Part, int64_t Begin) {
    const std::optional<Interval> Row = rowIn(Part, Offset - Begin);
    return Row ? std::optional(Interval{Row->Low + Begin, Row->High + Begin}) : Row;
  };
  const auto IsAggregate = [](const llvm::DIType *Each) {
    return llvm::isa<llvm::DICompositeType>(Each) && !Each->isVector() &&
           Each->getTag() != llvm::dwarf::DW_TAG_enumeration_type;
  };
  if (!IsAggregate(Type))
    return Interval{0, Size - 1};
  const auto *Composite = llvm::cast<llvm::DICompositeType>(Type);
  const llvm::DINodeArray Parts = Composite->getElements();
  if (Type->getTag() == llvm::dwarf::DW_TAG_array_type) {
    const llvm::DIType *Element = underlying(Composite->getBaseType());
    const auto Stride = int64_t(Element->getSizeInBits() / 8);
    if (IsAggregate(Element))
      return Within(Element, Offset - Offset % Stride);
    const auto *Count = llvm::dyn_cast_if_present<llvm::ConstantInt *>(
        llvm::cast<llvm::DISubrange>(Parts[Parts.size() - 1])->getCount());
    const int64_t Row = Count ? Count->getSExtValue() * Stride : Size;
    return Interval{Offset - Offset % Row, Offset - Offset % Row + Row - 1};
  }
  for (const llvm::DINode *Node : Parts)
    if (const auto *Field = llvm::dyn_cast<llvm::DIDerivedType>(Node)) {
      const auto Begin = int64_t(Field->getOffsetInBits() / 8);
      if (Begin <= Offset && Offset < Begin + int64_t(Field->getSizeInBits() / 8))
        return Within(Field->getBaseType(), Begin);
    }
  return std::nullopt;
}

std::vector<RowFinder> rowsBehind(const llvm::Function &Source) {
  std::vector<RowFinder> All;
  const llvm::DISubprogram *Debug = Source.getSubprogram();
  const auto Types = Debug ? Debug->getType()->getTypeArray() : llvm::DITypeRefArray();
  for (unsigned I = 1; I < Types.size(); I++) {
    const auto *Pointer = dyn_cast_or_null<llvm::DIDerivedType>(underlying(Types[I]));
    const llvm::DIType *Pointee = Pointer ? underlying(Pointer->getBaseType()) : nullptr;
    // A pointer to a scalar is to an array of them.
    All.push_back(dyn_cast_or_null<llvm::DICompositeType>(Pointee)
                      ? RowFinder(std::bind_front(rowIn, Pointee))
                      : nullptr);
  }
  return All;
}

std::string pathOf(const llvm::DIFile *File) {
  if (!File)
    return "";
  llvm::SmallString<128> Path;
  if (!llvm::sys::path::is_absolute(File->getFilename()))
    Path = File->getDirectory();
  llvm::sys::path::append(Path, File->getFilename());
  llvm::sys::path::remove_dots(Path, true);
  return Path.str().str();
}

SiteId Program::Ir::site(const std::string &File, unsigned Line, unsigned Column,
                         const llvm::DISubprogram *Fn) {
  const SiteId Id = Prog.siteAt({File, Line, Column}, Fn ? Fn->getName().str() : "");
  Prog.Sites[Id].Waived = Fn && declares(Req.Waivers, Fn->getName(), Fn->getFile(), Fn->getLine());
  Prog.Sites[Id].BoundsWaived = llvm::any_of(Req.BoundsWaivers, [&](const SourceSpan &Span) {
    return std::pair{Span.Begin.Line, Span.Begin.Column} <= std::pair{Line, Column} &&
           std::pair{Line, Column} <= std::pair{Span.End.Line, Span.End.Column} &&
           Span.Begin.File == File;
  });
  return Id;
}

SiteId Program::Ir::site(const llvm::DILocation *Location) {
  return site(pathOf(Location->getFile()), Location->getLine(), Location->getColumn(),
              Location->getScope()->getSubprogram());
}

SiteId Program::Ir::site(const llvm::DIVariable *Var) {
  const auto *Scope = dyn_cast_or_null<llvm::DILocalScope>(Var->getScope());
  return site(pathOf(Var->getFile()), Var->getLine(), 0, Scope ? Scope->getSubprogram() : nullptr);
}

std::vector<SecretRange> Program::Ir::secretsBehind(const llvm::DIVariable *Var) {
  std::vector<SecretRange> Ranges;
  const auto *Type = llvm::dyn_cast_or_null<llvm::DIDerivedType>(Var->getType());
  while (Type && Type->getTag() != llvm::dwarf::DW_TAG_pointer_type)
    Type = llvm::dyn_cast_or_null<llvm::DIDerivedType>(Type->getBaseType());
  if (Type && Type->getBaseType() && !Req.Secrets.empty())
    addSecretFields(*this, Type->getBaseType(), 0, Memory::LargestObject, Ranges);
  return Ranges;
}

const llvm::DIType *Program::Ir::declared(llvm::Type *Type) {
  auto *Record = llvm::dyn_cast<llvm::StructType>(Type);
  if (!Record || !Record->hasName())
    return nullptr;
  if (NamedTypes.empty()) {
    llvm::DebugInfoFinder Finder;
    Finder.processModule(*Module);
    for (const llvm::DIType *Each : Finder.types())
      if (Each->getTag() != llvm::dwarf::DW_TAG_member)
        NamedTypes.try_emplace(Each->getName(), Each);
  }
  return NamedTypes.lookup(Record->getName().split('.').second.split('.').first);
}

std::vector<SecretRange> Program::Ir::secretsOf(llvm::Type *Type) {
  std::vector<SecretRange> Ranges;
  if (const llvm::DIType *Found = Req.Secrets.empty() ? nullptr : declared(Type))
    addSecretFields(*this, Found, 0, layout().getTypeAllocSize(Type), Ranges);
  return Ranges;
}

std::vector<SecretRange> Program::Ir::secretsOf(const llvm::DIVariable *Var, uint64_t Size) {
  std::vector<SecretRange> Ranges;
  if (declares(Req.Secrets, Var->getName(), Var->getFile(), Var->getLine()))
    Ranges.push_back(
        {0, uint32_t(Size), isPointer(Var->getType()), Var->getName().str(), site(Var)});
  else if (!Req.Secrets.empty())
    addSecretFields(*this, Var->getType(), 0, Size, Ranges);
  return Ranges;
}

} // namespace engine
