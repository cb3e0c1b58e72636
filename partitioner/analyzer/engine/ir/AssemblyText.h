// The text of inline assembly, as instructions and their operands.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace engine {

/// Why some assembly is not decoded, as the subject of "cannot be analysed".
struct Undecodable {
  std::string What;
};

struct AsmOperand {
  enum class Form : uint8_t { Given, Named, Zero, Number, Word, Address };

  Form Is = Form::Word;
  unsigned Index = 0; // of the statement's operand, or of the register that the text names
  unsigned Width = 0; // zero unless the text says it
  int64_t Number = 0;
  std::string Word = {};              // a condition, or a shift
  std::vector<AsmOperand> Parts = {}; // of an address, or the amount of a shift
  bool WritesBack = false;
};

struct AsmInstruction {
  std::string Mnemonic;
  std::vector<AsmOperand> Operands;
};

/// The text has LLVM's `$0` and `${0:w}`. Throws Undecodable.
std::vector<AsmInstruction> parseAssembly(const std::string &Text);
/// `x9`, `w9` or `r9`.
std::optional<AsmOperand> namedRegister(const std::string &Name);

} // namespace engine
