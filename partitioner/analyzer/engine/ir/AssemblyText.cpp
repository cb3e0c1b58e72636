#include "ir/AssemblyText.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace engine {

namespace {

using AsmForm = AsmOperand::Form;

/// Registers above these are the frame's, the stack's and the return address.
constexpr unsigned LastWideRegister = 28, LastNarrowRegister = 12;

std::vector<AsmOperand> parseOperands(llvm::StringRef Text);

AsmOperand parseOperand(llvm::StringRef Text) {
  const std::string Whole = Text.str();
  if (const bool WritesBack = Text.consume_back("!");
      Text.consume_front("[") && Text.consume_back("]"))
    return {.Is = AsmForm::Address, .Parts = parseOperands(Text), .WritesBack = WritesBack};
  Text = Whole;
  Text.consume_front("#");
  static const llvm::Regex Given(R"(^\$(([0-9]{1,2})|\{([0-9]{1,2})(:([wxc]))?\})$)");
  if (llvm::SmallVector<llvm::StringRef> Parts; Given.match(Text, &Parts))
    return {.Is = AsmForm::Given,
            .Index = unsigned(std::stoi((Parts[2] + Parts[3]).str())),
            .Width = Parts[5] == "w"   ? 32U
                     : Parts[5] == "x" ? 64U
                                       : 0U};
  if (uint64_t Bits = 0; !Text.getAsInteger(0, Bits))
    return {.Is = AsmForm::Number, .Number = int64_t(Bits)};
  if (int64_t Number = 0; !Text.getAsInteger(0, Number))
    return {.Is = AsmForm::Number, .Number = Number};
  if (Text == "xzr" || Text == "wzr")
    return {.Is = AsmForm::Zero, .Width = Text == "xzr" ? 64U : 32U};
  if (const std::optional<AsmOperand> Named = namedRegister(Text.str()))
    return *Named;
  const llvm::StringRef Word = Text.take_while(llvm::isAlpha);
  if (Word.empty())
    throw Undecodable{"the assembly operand `" + Whole + "`"};
  return {.Word = Word.str(), .Parts = parseOperands(Text.drop_front(Word.size()))};
}

std::vector<AsmOperand> parseOperands(llvm::StringRef Text) {
  std::vector<AsmOperand> All;
  for (Text = Text.trim(); !Text.empty(); Text = Text.trim()) {
    const size_t Comma = Text.find(',', Text.starts_with("[") ? Text.find(']') : 0);
    All.push_back(parseOperand(Text.take_front(Comma).trim()));
    Text = Comma == llvm::StringRef::npos ? "" : Text.drop_front(Comma + 1);
  }
  return All;
}

} // namespace

std::optional<AsmOperand> namedRegister(const std::string &Name) {
  unsigned Index = 0;
  if (Name.empty() || !llvm::StringRef("xwr").contains(Name[0]) ||
      llvm::StringRef(Name).drop_front().getAsInteger(10, Index) ||
      Index > (Name[0] == 'r' ? LastNarrowRegister : LastWideRegister))
    return std::nullopt;
  return AsmOperand{.Is = AsmForm::Named, .Index = Index, .Width = Name[0] == 'x' ? 64U : 32U};
}

std::vector<AsmInstruction> parseAssembly(const std::string &Text) {
  static const llvm::Regex Comment(R"(/\*([^*]|\*+[^*/])*\*+/|(//|@)[^)"
                                   "\n]*");
  std::string Code = llvm::StringRef(Text).lower();
  while (Comment.match(Code))
    Code = Comment.sub(" ", Code);
  llvm::SmallVector<llvm::StringRef> Lines;
  llvm::SplitString(Code, Lines, "\n;");
  std::vector<AsmInstruction> All;
  for (const llvm::StringRef Line : Lines)
    if (const auto [Mnemonic, Rest] = llvm::getToken(Line);
        !Mnemonic.empty() && (Mnemonic != ".syntax" || Rest.trim() != "unified"))
      All.push_back({Mnemonic.str(), parseOperands(Rest)});
  return All;
}

} // namespace engine
