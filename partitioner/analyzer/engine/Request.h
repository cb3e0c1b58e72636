// What to analyse, as the Python caller writes it.
#pragma once

#include "Semantics.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace engine {

struct Position {
  std::string file;
  unsigned line = 0, column = 0;
};

struct Range {
  uint32_t begin = 0, end = 0;
};

struct Declaration {
  std::string name;
  Position at;
};

struct StatementRange {
  int index = 0;
  Position begin, end;
};

// Which way a parameter's bytes travel.
enum class Flow : uint8_t {
  In,
  Out,
  InOut,
  New,     // a handle that the entry makes
  Handle,  // one that an earlier call made
  Restore, // one of which only the stored bytes are there
};

// Where the spec pins a function.
enum class Side : uint8_t { Ta, Host };

// What a contract says of bytes. `Flow` gives them the labels of the call's inputs.
enum class ContractLabel : uint8_t { Flow, Public, Secret, Forged };

struct ParameterSpec {
  std::string name, kind;
  Flow flow = Flow::In;
  Position at;
  uint32_t size = 0;
  bool byValue = false, chosen = false, released = false, exported = false, consumed = false;
  std::optional<uint64_t> maximum; // of a scalar that is a length
  std::vector<Range> secret;
};

struct EntrySpec {
  std::string name, function;
  Position at;
  std::vector<ParameterSpec> parameters;
  std::optional<ParameterSpec> result;
  bool local = false;
  std::map<std::string, Side> pins;
};

struct KindSpec {
  std::string name;
  Position at;
  uint32_t size = 0;
  bool isPublic = false;
  std::vector<Range> secret, stored, scalars;
};

struct AccessSpec {
  unsigned parameter = 0;
  std::optional<uint64_t> size, count;
  ContractLabel label = ContractLabel::Flow;
  std::string kind;
};

struct Contract {
  Position at;
  std::vector<AccessSpec> reads, writes;
  ContractLabel result = ContractLabel::Flow;
  std::string twin;
  bool stateful = false;
};

struct DeclassificationSpec {
  std::string caller, callee, why;
  std::optional<uint64_t> parameter;
  Range bytes;
  bool exported = false;
};

struct Request {
  std::string bitcode;
  Semantics semantics;
  bool passive = false;
  bool memoise = true; // off only to test that memos change no verdict
  uint64_t stepLimit = 0, secondLimit = 0, mebibyteLimit = 0;
  std::vector<EntrySpec> entries;
  std::vector<KindSpec> kinds;
  std::vector<std::string> random, persistent;
  std::map<std::string, Contract> contracts;
  std::vector<Declaration> secrets, waivers;
  std::vector<DeclassificationSpec> declassifications;
  std::map<std::string, std::vector<StatementRange>> statements;
};

// Throws std::runtime_error if the file cannot be read.
Request readRequest(const std::string &path);

} // namespace engine
