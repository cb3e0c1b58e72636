// What to analyse, as partitioner/engine.py writes it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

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

struct ParameterSpec {
  std::string name, flow, kind;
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
  std::map<std::string, std::string> pins;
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
  std::string label, kind;
};

struct Contract {
  Position at;
  std::vector<AccessSpec> reads, writes;
  std::string result, twin;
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
  // Optimised IR is checked for timing alone, and a `select` in it is no branch.
  bool optimised = false;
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
