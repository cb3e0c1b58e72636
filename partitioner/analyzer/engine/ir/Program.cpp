#include "ir/Module.h"

#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

#include <stdexcept>

namespace engine {

using llvm::dyn_cast;
using llvm::isa;

namespace {

// Some calling conventions leave the copying of a large struct to the call itself. This writes the
// copy out, so that what a function does to its parameter does not reach the caller's object.
void copyByValueArguments(llvm::Function &function) {
  llvm::Module &module = *function.getParent();
  const llvm::DataLayout &layout = module.getDataLayout();
  for (llvm::Argument &argument : function.args()) {
    if (!argument.hasByValAttr() || function.isDeclaration())
      continue;
    llvm::Type *type = argument.getParamByValType(), *pointer = argument.getType();
    llvm::Type *size = layout.getIntPtrType(pointer);
    const auto start = function.getEntryBlock().begin();
    auto *own = new llvm::AllocaInst(type, layout.getAllocaAddrSpace(), "", start);
    argument.replaceAllUsesWith(own);
    llvm::CallInst::Create(
        llvm::Intrinsic::getDeclaration(&module, llvm::Intrinsic::memcpy, {pointer, pointer, size}),
        {own, &argument, llvm::ConstantInt::get(size, layout.getTypeAllocSize(type)),
         llvm::ConstantInt::getFalse(module.getContext())},
        "", start);
  }
}

} // namespace

Program::Program(const Request &request, Memory &memory, Domain &domain)
    : ir(new Ir{*this, request, memory, domain}) {
  llvm::SMDiagnostic error;
  ir->module = llvm::parseIRFile(request.bitcode, error, ir->context);
  if (!ir->module)
    throw std::runtime_error(request.bitcode + ": " + error.getMessage().str());
  if (ir->layout().isBigEndian())
    throw std::runtime_error("big-endian targets are not supported");
  domain.pointerWidth = ir->layout().getPointerSizeInBits();
  ir->prepare();
  ir->addGlobals();
}

Program::~Program() = default;

Function *Program::find(const std::string &name) {
  const llvm::Function *function = ir->module->getFunction(name);
  return function ? ir->memory[ir->objects[function]].function : nullptr;
}

void Program::lower(Function &function) {
  if (function.lowered)
    return;
  function.lowered = true;
  lowerFunction(*ir, *ir->module->getFunction(function.name), function);
}

SiteId Program::siteAt(const Position &position, const std::string &function) {
  auto [entry, added] = ir->siteIds.try_emplace(
      {position.file, position.line, position.column, function}, SiteId(sites.size()));
  if (added)
    sites.push_back({position.file, position.line, position.column, function});
  return entry->second;
}

// Unoptimised NEON code goes through memory and through byte vectors at every step. This removes
// those temporaries, keeps the source's own variables, and leaves one return in each function.
void Program::Ir::prepare() {
  module->setIsNewDbgInfoFormat(false);
  const auto keep = module->getOrInsertFunction(KeepInMemory, llvm::Type::getVoidTy(context),
                                                llvm::PointerType::getUnqual(context));
  for (llvm::Function &function : *module) {
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    copyByValueArguments(function);
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      auto *declare = dyn_cast<llvm::DbgDeclareInst>(&instruction);
      if (!declare || !llvm::isa_and_nonnull<llvm::AllocaInst>(declare->getAddress()))
        continue;
      const llvm::DILocalVariable *variable = declare->getVariable();
      if (!variable->getName().starts_with("__") || !secretsOf(variable, 1).empty())
        llvm::CallInst::Create(keep, {declare->getAddress()}, "", declare->getIterator());
    }
  }
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  const char *passes =
      request.semantics.followsSource ? "sroa<preserve-cfg>,mergereturn" : "mergereturn";
  LLVMErrorRef failure = LLVMRunPasses(llvm::wrap(module.get()), passes, nullptr, options);
  LLVMDisposePassBuilderOptions(options);
  if (failure)
    throw std::runtime_error(llvm::toString(llvm::unwrap(failure)));
  module->setIsNewDbgInfoFormat(false);

  for (llvm::Function &function : *module) {
    std::vector<llvm::Instruction *> casts;
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (isa<llvm::BitCastInst>(instruction)) {
        if (auto *inner = dyn_cast<llvm::BitCastInst>(instruction.getOperand(0)))
          instruction.setOperand(0, inner->getOperand(0));
        casts.push_back(&instruction);
      }
    for (llvm::Instruction *cast : llvm::reverse(casts))
      if (cast->use_empty())
        cast->eraseFromParent();
  }
}

void Program::Ir::addGlobals() {
  for (llvm::Function &source : *module) {
    Function &function = program.functions.emplace_back();
    function.name = source.getName();
    function.defined = !source.isDeclaration();
    if (const llvm::DISubprogram *debug = source.getSubprogram())
      function.site = site(pathOf(debug->getFile()), debug->getLine(), 0, debug);
    Object &object = memory.addGlobal(nullptr);
    object.function = &function;
    object.constant = true;
    objects[&source] = object.id;
  }
  for (llvm::GlobalVariable &source : module->globals())
    objects[&source] = memory.addGlobal(&program.globals.emplace_back()).id;

  auto variable = program.globals.begin();
  for (llvm::GlobalVariable &source : module->globals()) {
    Variable &global = *variable++;
    Object &object = memory[objects[&source]];
    global.storage = Variable::Storage::Global;
    global.name = source.getName();
    object.constant = source.isConstant();
    object.external = !source.hasInitializer();
    if (object.external || source.getName().starts_with("llvm."))
      continue;
    const uint64_t size = layout().getTypeAllocSize(source.getValueType());
    if (size > uint64_t(Memory::LargestObject)) {
      object.external = object.unsized = true;
      continue;
    }
    global.size = uint32_t(size);
    object.cells.assign(size, Cell::of(0));
    initialise(object, source.getInitializer(), 0);

    llvm::SmallVector<llvm::DIGlobalVariableExpression *> debug;
    source.getDebugInfo(debug);
    for (const auto *expression : debug) {
      global.site = site(expression->getVariable());
      program.globalSecrets.push_back({object.id, secretsOf(expression->getVariable(), size)});
    }
  }
}

void Program::Ir::initialise(Object &object, const llvm::Constant *constant, uint64_t offset) {
  if (constant->isNullValue())
    return;
  std::vector<std::optional<Value>> values;
  evaluate(constant, values);
  auto value = values.begin();
  for (const Slot &slot : shape(constant->getType())) {
    const Value content = (value++)->value_or(Value::of(0));
    for (unsigned i = 0; i < bytesIn(slot.width); i++)
      object.cells[offset + slot.offset + i] = content.cell(i);
  }
}

Slots Program::Ir::shape(llvm::Type *type) const {
  Slots slots;
  auto append = [&](const Slots &part, uint64_t offset) {
    for (const Slot &slot : part)
      slots.push_back({0, slot.width, unsigned(slot.offset + offset)});
  };
  if (auto *record = dyn_cast<llvm::StructType>(type)) {
    for (unsigned i = 0; i < record->getNumElements(); i++)
      append(shape(record->getElementType(i)),
             layout().getStructLayout(record)->getElementOffset(i));
  } else if (type->isArrayTy() || isa<llvm::FixedVectorType>(type)) {
    llvm::Type *element = type->getContainedType(0);
    const Slots each = shape(element);
    const uint64_t count = type->isArrayTy()
                               ? type->getArrayNumElements()
                               : llvm::cast<llvm::FixedVectorType>(type)->getNumElements();
    for (uint64_t i = 0; i < count; i++)
      append(each, i * layout().getTypeAllocSize(element));
  } else if (type->isSized() && !type->isVectorTy()) {
    const auto width = unsigned(layout().getTypeSizeInBits(type));
    for (unsigned at = 0; at < width; at += 64)
      slots.push_back({0, std::min(width - at, 64U), at / 8});
  }
  return slots;
}

void Program::Ir::evaluate(const llvm::Constant *constant,
                           std::vector<std::optional<Value>> &into) {
  llvm::Type *type = constant->getType();
  auto all = [&](const std::optional<Value> &value) {
    into.insert(into.end(), shape(type).size(), value);
  };
  auto split = [&](const llvm::APInt &number) {
    for (unsigned word = 0; word < number.getNumWords(); word++)
      into.emplace_back(Value::of(number.getRawData()[word]));
  };
  const auto *expression = dyn_cast<llvm::ConstantExpr>(constant);
  if (isa<llvm::UndefValue>(constant)) {
    all(std::nullopt);
  } else if (constant->isNullValue()) {
    all(Value::of(0));
  } else if ((type->isAggregateType() || type->isVectorTy()) && !expression) {
    for (unsigned i = 0; const llvm::Constant *element = constant->getAggregateElement(i); i++)
      evaluate(element, into);
  } else if (const auto *integer = dyn_cast<llvm::ConstantInt>(constant)) {
    split(integer->getValue());
  } else if (const auto *real = dyn_cast<llvm::ConstantFP>(constant)) {
    split(real->getValueAPF().bitcastToAPInt());
  } else {
    if (expression && expression->getOpcode() == llvm::Instruction::PtrToInt)
      constant = expression->getOperand(0);
    llvm::APInt offset(layout().getIndexSizeInBits(0), 0);
    const llvm::Value *base =
        constant->getType()->isPointerTy()
            ? constant->stripAndAccumulateConstantOffsets(layout(), offset, true)
            : nullptr;
    const auto *global = llvm::dyn_cast_or_null<llvm::GlobalValue>(base);
    const ObjectId object = global ? objects.lookup(global->getAliaseeObject()) : 0;
    const bool sized = object && global->getValueType()->isSized();
    const auto size = int64_t(sized ? layout().getTypeAllocSize(global->getValueType()) : 0);
    if (object && shape(type).size() == 1)
      all(domain.pointerTo({domain.regions.to(object, size).region, offset.getSExtValue()}));
    else
      for (const Slot &slot : shape(type))
        into.emplace_back(Value::unknown(slot.width, {Address | PerCall}));
  }
}

} // namespace engine
