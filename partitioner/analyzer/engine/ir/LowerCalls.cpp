#include "ir/Lowering.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/Regex.h"

namespace engine {

using llvm::dyn_cast;
namespace Intrinsic = llvm::Intrinsic;

namespace {

// NEON operations in which a lane of the result depends on that lane of the operands alone.
bool neonLaneWise(llvm::StringRef name) {
  static const llvm::Regex pattern(
      "^(sqr?dmul[hl]l?|sqrdml[as]h|[sup]mull?|[su]q(add|sub|neg|abs)|[su]r?h(add|sub)|[su]abd|abs|"
      "[su]m(in|ax)|[su]q?r?shl|sqshlu|[su]?q?r?shru?n|[su]qxtu?n|r?(add|sub)hn|vs[lr]i|cls)$");
  return pattern.match(name);
}

bool isBlank(const std::string &assembly) {
  static const llvm::Regex pattern("^([[:space:];]|/\\*([^*]|\\*+[^*/])*\\*+/|//[^\n]*(\n|$))*$");
  return pattern.match(assembly);
}

} // namespace

Slots Lowering::call(llvm::CallBase &call) {
  if (call.isInlineAsm())
    return assembly(call);
  if (auto *builtin = dyn_cast<llvm::IntrinsicInst>(&call))
    return intrinsic(*builtin);
  if (call.getCalledOperand()->getName() == KeepInMemory)
    return {};
  return plainCall(call, scalar(call.getCalledOperand()));
}

Slots Lowering::plainCall(llvm::CallBase &call, Register callee) {
  Call lowered{callee, operands(call.args()),
               eachLane(call.getType(), [&](size_t, unsigned) { return fresh(); })};
  lowered.hasBody = call.getCalledFunction() && !call.getCalledFunction()->isDeclaration();
  function.calls.push_back(lowered);
  emit(Code::Call, 0, 0, 0, int64_t(function.calls.size() - 1));
  return lowered.result;
}

// Empty assembly is a barrier for the compiler: each output is the input tied to it.
Slots Lowering::assembly(llvm::CallBase &call) {
  const auto *code = llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
  if (!isBlank(code->getAsmString())) {
    refuse("inline assembly");
    return mix(call.getType(), {}, false);
  }
  const auto constraints = code->ParseConstraints();
  std::map<int, unsigned> argumentOf;
  for (size_t i = 0; i < constraints.size(); i++)
    if (constraints[i].hasArg())
      argumentOf.emplace(int(i), unsigned(argumentOf.size()));

  std::vector<Register> outputs;
  unsigned index = 0;
  for (const auto &constraint : constraints) {
    if (constraint.Type != llvm::InlineAsm::isOutput)
      continue;
    if (constraint.isIndirect) {
      if (llvm::is_contained(constraint.Codes, "r"))
        refuse("an assembly operand that may be a register or memory");
      continue;
    }
    llvm::Type *type = call.getType();
    if (type->isStructTy())
      type = type->getStructElementType(index++);
    Slots tied;
    if (constraint.hasMatchingInput())
      tied = operand(call.getArgOperand(argumentOf[constraint.MatchingInput]));
    const Slots shape = ir.shape(type);
    for (size_t i = 0; i < shape.size(); i++)
      outputs.push_back(tied.size() == shape.size() && tied[i].width == shape[i].width
                            ? tied[i].reg
                            : emit(Code::Undefined, shape[i].width));
  }
  return eachLane(call.getType(), [&](size_t i, unsigned) { return outputs.at(i); });
}

Slots Lowering::intrinsic(llvm::IntrinsicInst &call) {
  llvm::Type *type = call.getType();
  llvm::StringRef name = call.getCalledFunction()->getName();
  switch (call.getIntrinsicID()) {
  case Intrinsic::dbg_declare:
    declare(llvm::cast<llvm::DbgDeclareInst>(call));
    return {};
  case Intrinsic::ptr_annotation: {
    llvm::StringRef text;
    llvm::getConstantStringInfo(call.getArgOperand(1), text);
    const Register field = scalar(call.getArgOperand(0));
    return {
        {text == "split.secret" ? emit(Code::View, pointerWidth, field) : field, pointerWidth, 0}};
  }
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::threadlocal_address:
    return operand(call.getArgOperand(0));
  case Intrinsic::objectsize:
    return eachLane(type, [&](size_t, unsigned width) {
      return number(
          llvm::cast<llvm::Constant>(call.getArgOperand(1))->isOneValue() ? 0 : maskOf(width));
    });
  case Intrinsic::is_constant:
  case Intrinsic::stacksave:
    return eachLane(type, [&](size_t, unsigned) { return number(0); });
  case Intrinsic::stackrestore:
    return {};
  case Intrinsic::vastart:
    refuse("a variable argument list");
    return {};
  case Intrinsic::memcpy:
  case Intrinsic::memcpy_inline:
  case Intrinsic::memmove:
  case Intrinsic::memset:
  case Intrinsic::memset_inline:
  case Intrinsic::prefetch:
  case Intrinsic::trap:
    return plainCall(call, scalar(call.getCalledOperand()));
  case Intrinsic::sqrt:
    return mix(type, operands(call.args()), true, Code::MixDividing);
  default:
    break;
  }
  if (call.isAssumeLikeIntrinsic())
    return mix(type, {}, false);
  if (std::optional<Slots> slots = integerIntrinsic(call))
    return *slots;

  bool laneWise =
      !name.starts_with("llvm.vector.") && !call.getCalledFunction()->isTargetIntrinsic();
  if (name.consume_front("llvm.aarch64.neon.")) {
    const llvm::StringRef operation = name.split('.').first;
    if (std::optional<Slots> slots = neonTransfer(call, operation))
      return *slots;
    if (operation.starts_with("tbl") || operation.starts_with("tbx"))
      return neonLookup(call, operation.starts_with("tbx"));
    laneWise = neonLaneWise(operation) && !name.contains(".lane");
  }
  const bool pointers =
      type->isPtrOrPtrVectorTy() || llvm::any_of(call.args(), [](auto &use) {
        return use->getType()->isPtrOrPtrVectorTy() || use->getType()->isMetadataTy();
      });
  if (pointers || !call.doesNotAccessMemory() || call.arg_empty()) {
    refuse("the builtin `" + call.getCalledFunction()->getName().str() + "`");
    return mix(type, {}, false);
  }
  return mix(type, operands(call.args()), laneWise);
}

// These are spelt out so that known values stay known and moved bytes stay recognisable.
std::optional<Slots> Lowering::integerIntrinsic(llvm::IntrinsicInst &call) {
  llvm::Type *type = call.getType();
  const Intrinsic::ID id = call.getIntrinsicID();
  if (!type->isIntOrIntVectorTy() || type->getScalarSizeInBits() > 64 ||
      !llvm::is_contained({Intrinsic::bswap, Intrinsic::fshl, Intrinsic::fshr, Intrinsic::abs,
                           Intrinsic::umin, Intrinsic::umax, Intrinsic::smin, Intrinsic::smax,
                           Intrinsic::usub_sat},
                          id))
    return std::nullopt;
  const std::vector<Slots> in = operands(call.args());
  return eachLane(type, [&](size_t lane, unsigned width) {
    auto op = [&](Code code, Register a, Register b) { return emit(code, width, a, b); };
    auto blend = [&](Register test, Register yes, Register no) {
      return emit(Code::Blend, width, test, yes, 0, no);
    };
    const Register a = in[0][lane].reg, zero = number(0);
    if (id == Intrinsic::bswap) {
      Register swapped = zero;
      for (unsigned at = 0; at < width; at += 8)
        swapped = op(Code::Or, op(Code::Shl, swapped, number(8)),
                     op(Code::And, op(Code::LShr, a, number(at)), number(0xff)));
      return swapped;
    }
    if (id == Intrinsic::abs)
      return blend(op(Code::SignedLess, a, zero), op(Code::Sub, zero, a), a);
    const Register b = in[1][lane].reg;
    if (id == Intrinsic::usub_sat)
      return blend(op(Code::Less, a, b), zero, op(Code::Sub, a, b));
    if (id == Intrinsic::fshl || id == Intrinsic::fshr) {
      const Register by = op(Code::And, in[2][lane].reg, number(width - 1));
      const Register rest = op(Code::Sub, number(width), by);
      const bool left = id == Intrinsic::fshl;
      return op(Code::Or, emit(Code::Shl, width, a, left ? by : rest, MayShiftAllOut),
                emit(Code::LShr, width, b, left ? rest : by, MayShiftAllOut));
    }
    const bool isSigned = id == Intrinsic::smin || id == Intrinsic::smax;
    const Register less = op(isSigned ? Code::SignedLess : Code::Less, a, b);
    return id == Intrinsic::umin || id == Intrinsic::smin ? blend(less, a, b) : blend(less, b, a);
  });
}

// ld2 to ld4 and st2 to st4, with their consecutive, replicating and single-lane forms.
std::optional<Slots> Lowering::neonTransfer(llvm::IntrinsicInst &call, llvm::StringRef name) {
  static const llvm::Regex pattern("^(ld|st)(1x)?([234])(r|lane)?$");
  llvm::SmallVector<llvm::StringRef> parts;
  if (!pattern.match(name, &parts))
    return std::nullopt;
  const bool loads = parts[1] == "ld", consecutive = !parts[2].empty();
  const auto vectors = unsigned(parts[3][0] - '0');
  const std::vector<Slots> in = operands(call.args());
  const Register base = in.back()[0].reg;
  const Slots lanes = loads ? ir.shape(call.getType()->getStructElementType(0)) : in[0];
  const auto *only =
      parts[4] == "lane" ? llvm::cast<llvm::ConstantInt>(call.getArgOperand(vectors)) : nullptr;

  std::vector<Register> loaded;
  for (unsigned vector = 0; vector < vectors; vector++)
    for (size_t lane = 0; lane < lanes.size(); lane++) {
      const size_t element = !parts[4].empty() ? vector
                             : consecutive     ? vector * lanes.size() + lane
                                               : lane * vectors + vector;
      const unsigned width = lanes[lane].width;
      const auto offset = int64_t(element * bytesIn(width));
      if (only && only->getZExtValue() != lane)
        loaded.push_back(in[vector][lane].reg);
      else if (loads)
        loaded.push_back(emit(Code::Load, width, base, 0, offset));
      else
        emit(Code::Store, width, base, in[vector][lane].reg, offset);
    }
  return eachLane(call.getType(), [&](size_t i, unsigned) { return loaded.at(i); });
}

// The table is in registers, so a secret index is no finding.
Slots Lowering::neonLookup(llvm::IntrinsicInst &call, bool keepsOld) {
  const std::vector<Slots> in = operands(call.args());
  Slots table;
  for (size_t i = keepsOld; i + 1 < in.size(); i++)
    table.insert(table.end(), in[i].begin(), in[i].end());
  const int64_t elements = list(table);
  return eachLane(call.getType(), [&](size_t lane, unsigned width) {
    return emit(Code::Pick, width, in.back()[lane].reg, keepsOld ? in[0][lane].reg : number(0),
                elements);
  });
}

} // namespace engine
