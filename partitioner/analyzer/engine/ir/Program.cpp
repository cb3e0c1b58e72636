#include "ir/Module.h"
#include "ir/Relevance.h"

#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"

#include <stdexcept>

namespace engine {

using llvm::dyn_cast;
using llvm::isa;

namespace {

/// Replaces the last value, which is 64 bits wide, by its two halves.
void halveLast(std::vector<std::optional<Value>> &Values) {
  const std::optional<Value> Whole = Values.back();
  Values.pop_back();
  for (const unsigned Shift : {0, 32})
    if (!Whole)
      Values.emplace_back();
    else if (Whole->known())
      Values.emplace_back(Value::of(uint32_t(Whole->Bits >> Shift)));
    else
      Values.emplace_back(Value::unknown(32, {Address | PerCall}));
}

std::unique_ptr<llvm::Module> readModule(const std::string &Path, llvm::LLVMContext &Context) {
  llvm::SMDiagnostic Error;
  std::unique_ptr<llvm::Module> Module = llvm::parseIRFile(Path, Error, Context);
  if (!Module)
    throw std::runtime_error(Path + ": " + Error.getMessage().str());
  return Module;
}

} // namespace

Program::Program(const Request &Req, Memory &Mem, Domain &Dom) : IR(new Ir{*this, Req, Mem, Dom}) {
  IR->Module = readModule(Req.Bitcode, IR->Context);
  if (IR->layout().isBigEndian())
    throw std::runtime_error("big-endian targets are not supported");
  Dom.PointerWidth = IR->layout().getPointerSizeInBits();
  Dom.Symbolic = Dom.Regions.Strict = Req.Mode.ChecksBounds;
  if (!Req.Library.empty())
    IR->linkLibrary();
  IR->prepare();
  if (Dom.Symbolic)
    IR->Relevant = findRelevant(*IR->Module, Req);
  IR->addGlobals();
}

Program::~Program() = default;

Function *Program::find(const std::string &Name) {
  const llvm::Function *Fn = IR->Module->getFunction(Name);
  return Fn ? IR->Mem[IR->Objects[Fn]].Fn : nullptr;
}

void Program::lower(Function &Fn) {
  if (Fn.Lowered)
    return;
  Fn.Lowered = true;
  lowerFunction(*IR, *IR->Module->getFunction(Fn.Name), Fn);
}

Function &Program::copyOf(Function &Fn, SiteId Site) {
  Function &Copy = Functions.emplace_back();
  Copy.Name = Fn.Name;
  Copy.Site = Site;
  Copy.Defined = true;
  Copy.InLibrary = Fn.InLibrary;
  Copy.Suspect = Fn.Suspect;
  Copy.CopyOf = &Fn.original();
  return Copy;
}

Function &Program::deeper(Function &Fn) {
  if (!Fn.Deeper)
    Fn.Deeper = &copyOf(Fn, Fn.Site);
  return *Fn.Deeper;
}

Function &Program::calledAt(Function &Fn, SiteId Call) {
  Function *&Own = IR->AtSites[{&Fn, Call}];
  if (!Own)
    Own = &copyOf(Fn, Call);
  return *Own;
}

void Program::Ir::linkLibrary() {
  std::unique_ptr<llvm::Module> Library = readModule(Req.Library, Context);
  for (llvm::Function &Fn : *Library) {
    if (!Fn.isDeclaration())
      Fn.addFnAttr(OfLibrary);
    // What the spec says of a name must not apply to these.
    if (Fn.hasLocalLinkage())
      Fn.setName("libc." + Fn.getName());
  }
  if (llvm::NamedMDNode *Flags = Library->getModuleFlagsMetadata())
    Flags->eraseFromParent();
  if (llvm::Linker::linkModules(*Module, std::move(Library), llvm::Linker::LinkOnlyNeeded))
    throw std::runtime_error("the C library cannot be linked with the program");
}

SiteId Program::siteAt(const SourcePosition &Position, const std::string &Fn) {
  auto [Entry, Added] = IR->SiteIds.try_emplace({Position.File, Position.Line, Position.Column, Fn},
                                                SiteId(Sites.size()));
  if (Added)
    Sites.push_back({Position.File, Position.Line, Position.Column, Fn});
  return Entry->second;
}

void Program::Ir::addGlobals() {
  for (llvm::Function &Source : *Module) {
    Function &Fn = Prog.Functions.emplace_back();
    Fn.Name = Source.getName();
    Fn.Defined = !Source.isDeclaration();
    Fn.InLibrary = Source.hasFnAttribute(OfLibrary);
    // In optimised code it may be the compiler's own finding.
    for (const llvm::Argument &Each : Source.args())
      if (Req.Mode.ChecksBounds && Fn.Defined && Each.hasNoAliasAttr() && !Each.hasStructRetAttr())
        Fn.Restricted.push_back(Each.getArgNo());
    if (const llvm::DISubprogram *Debug = Source.getSubprogram())
      Fn.Site = site(pathOf(Debug->getFile()), Debug->getLine(), 0, Debug);
    Object &Obj = Mem.addGlobal(nullptr);
    Obj.Fn = &Fn;
    Obj.Constant = true;
    Objects[&Source] = Obj.Id;
  }
  Mem.endFunctions();
  for (llvm::GlobalVariable &Source : Module->globals()) {
    Objects[&Source] = Mem.addGlobal(&Prog.Globals.emplace_back()).Id;
    Types[Objects[&Source]] = Source.getValueType();
  }

  auto Var = Prog.Globals.begin();
  for (llvm::GlobalVariable &Source : Module->globals()) {
    Variable &Global = *Var++;
    Object &Obj = Mem[Objects[&Source]];
    Global.Kind = Variable::Storage::Global;
    Global.Name = Source.getName();
    Obj.Constant = Source.isConstant();
    Obj.External = !Source.hasInitializer();
    if (Obj.External || Source.getName().starts_with("llvm."))
      continue;
    const uint64_t Size = layout().getTypeAllocSize(Source.getValueType());
    if (Size > uint64_t(Memory::LargestObject)) {
      Obj.External = Obj.Unsized = true;
      continue;
    }
    Global.Size = uint32_t(Size);
    Obj.Cells.assign(Size, Cell::of(0));
    initialise(Obj, Source.getInitializer(), 0);

    llvm::SmallVector<llvm::DIGlobalVariableExpression *> Debug;
    Source.getDebugInfo(Debug);
    for (const auto *Expression : Debug) {
      Global.Site = site(Expression->getVariable());
      Global.RowAt = std::bind_front(rowIn, Expression->getVariable()->getType());
      if (const PointerLayout *Layout = pointersIn(Expression->getVariable()->getType()))
        Global.Typed = {{0, int64_t(Size), Layout}};
      Prog.GlobalSecrets.push_back({Obj.Id, secretsOf(Expression->getVariable(), Size)});
    }
  }
}

void Program::Ir::initialise(Object &Obj, const llvm::Constant *Constant, uint64_t Offset) {
  if (Constant->isNullValue())
    return;
  std::vector<std::optional<Value>> Values;
  evaluate(Constant, Values);
  auto V = Values.begin();
  for (const Slot &S : shape(Constant->getType())) {
    Value Content = (V++)->value_or(Value::of(0));
    if (Content.Rgn && Dom.Symbolic)
      Content = inMember(Content);
    for (unsigned I = 0; I < bytesIn(S.Width); I++)
      Obj.Cells[Offset + S.Offset + I] = Content.cell(I);
  }
}

/// An initialiser gives an address as an offset, which has lost the member that the source named.
Value Program::Ir::inMember(const Value &Ptr) {
  Region Rgn = Dom.Regions.resolve(Ptr.pointer());
  Target &Tgt = Rgn.Targets[0];
  int64_t Base = 0;
  for (auto *Record = llvm::dyn_cast_or_null<llvm::StructType>(Types.lookup(Tgt.Obj));
       Record && !Record->isLiteral() && Base < Tgt.Offset && Tgt.Offset < Tgt.High;) {
    const llvm::StructLayout *Fields = layout().getStructLayout(Record);
    const unsigned Index = Fields->getElementContainingOffset(Tgt.Offset - Base);
    llvm::Type *Member = Record->getElementType(Index);
    Base += int64_t(Fields->getElementOffset(Index));
    Tgt.Low = Base;
    Tgt.High = Base + int64_t(layout().getTypeAllocSize(Member));
    Record = dyn_cast<llvm::StructType>(Member);
  }
  return Dom.pointerTo(Dom.Regions.intern(std::move(Rgn)));
}

llvm::Type *Program::Ir::halvesIn(llvm::Type *Aggregate) const {
  if (Dom.PointerWidth != 32 || !Aggregate->isArrayTy() ||
      !Aggregate->getArrayElementType()->isIntegerTy(64))
    return nullptr;
  return llvm::ArrayType::get(llvm::Type::getInt32Ty(Aggregate->getContext()), 2);
}

SlotList Program::Ir::shape(llvm::Type *Type) const {
  SlotList Slots;
  auto Append = [&](const SlotList &Part, uint64_t Offset) {
    for (const Slot &S : Part)
      Slots.push_back({0, S.Width, unsigned(S.Offset + Offset)});
  };
  if (auto *Record = dyn_cast<llvm::StructType>(Type)) {
    for (unsigned I = 0; I < Record->getNumElements(); I++)
      Append(shape(Record->getElementType(I)),
             layout().getStructLayout(Record)->getElementOffset(I));
  } else if (Type->isArrayTy() || isa<llvm::FixedVectorType>(Type)) {
    llvm::Type *Halves = halvesIn(Type), *Element = Halves ? Halves : Type->getContainedType(0);
    const SlotList Each = shape(Element);
    const uint64_t Count = Type->isArrayTy()
                               ? Type->getArrayNumElements()
                               : llvm::cast<llvm::FixedVectorType>(Type)->getNumElements();
    for (uint64_t I = 0; I < Count; I++)
      Append(Each, I * layout().getTypeAllocSize(Element));
  } else if (Type->isSized() && !Type->isVectorTy()) {
    const auto Width = unsigned(layout().getTypeSizeInBits(Type));
    for (unsigned At = 0; At < Width; At += 64)
      Slots.push_back({0, std::min(Width - At, 64U), At / 8});
  }
  return Slots;
}

/// A pointer such as `(void *)-1` is a number, and no address.
static const llvm::ConstantInt *sentinelIn(const llvm::ConstantExpr *Expression) {
  const auto *Number = Expression && Expression->getOpcode() == llvm::Instruction::IntToPtr
                           ? dyn_cast<llvm::ConstantInt>(Expression->getOperand(0))
                           : nullptr;
  return Number && Number->getValue().isSignedIntN(13) ? Number : nullptr;
}

void Program::Ir::evaluate(const llvm::Constant *Constant,
                           std::vector<std::optional<Value>> &Into) {
  llvm::Type *Type = Constant->getType();
  auto All = [&](const std::optional<Value> &V) { Into.insert(Into.end(), shape(Type).size(), V); };
  auto Split = [&](const llvm::APInt &Num) {
    for (unsigned Word = 0; Word < Num.getNumWords(); Word++)
      Into.emplace_back(Value::of(Num.getRawData()[Word]));
  };
  const auto *Expression = dyn_cast<llvm::ConstantExpr>(Constant);
  if (isa<llvm::UndefValue>(Constant)) {
    All(std::nullopt);
  } else if (Constant->isNullValue()) {
    All(Value::of(0));
  } else if ((Type->isAggregateType() || Type->isVectorTy()) && !Expression) {
    for (unsigned I = 0; const llvm::Constant *Element = Constant->getAggregateElement(I); I++) {
      evaluate(Element, Into);
      if (halvesIn(Type))
        halveLast(Into);
    }
  } else if (const auto *Integer = dyn_cast<llvm::ConstantInt>(Constant)) {
    Split(Integer->getValue());
  } else if (const auto *Real = dyn_cast<llvm::ConstantFP>(Constant)) {
    Split(Real->getValueAPF().bitcastToAPInt());
  } else if (const llvm::ConstantInt *Small = sentinelIn(Expression)) {
    Split(Small->getValue().zextOrTrunc(layout().getPointerSizeInBits()));
  } else {
    if (Expression && Expression->getOpcode() == llvm::Instruction::PtrToInt)
      Constant = Expression->getOperand(0);
    llvm::APInt Offset(layout().getIndexSizeInBits(0), 0);
    const llvm::Value *Base =
        Constant->getType()->isPointerTy()
            ? Constant->stripAndAccumulateConstantOffsets(layout(), Offset, true)
            : nullptr;
    const auto *Global = llvm::dyn_cast_or_null<llvm::GlobalValue>(Base);
    const ObjectId Obj = Global ? Objects.lookup(Global->getAliaseeObject()) : 0;
    const bool Sized = Obj && Global->getValueType()->isSized();
    const auto Size = int64_t(Sized ? layout().getTypeAllocSize(Global->getValueType()) : 0);
    if (Obj && shape(Type).size() == 1)
      All(Dom.pointerTo({Dom.Regions.to(Obj, Size).Rgn, Offset.getSExtValue()}));
    else
      for (const Slot &S : shape(Type))
        Into.emplace_back(Value::unknown(S.Width, {Address | PerCall}));
  }
}

} // namespace engine
