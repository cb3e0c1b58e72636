// What an object of memory stands for in the source.
#pragma once

#include "Request.h"
#include "domain/Operation.h"

namespace engine {

struct Variable {
  enum class Storage : uint8_t { Local, Parameter, Global, Heap, Temporary };

  Storage storage = Storage::Temporary;
  std::string name;
  SiteId site = 0;
  uint32_t size = 0;
  bool carried = false;               // stands for a register, so it is written before it is read
  mutable bool partlyWritten = false; // it was read where only some paths had written it
  std::vector<Range> scalars = {};    // in optimised IR: the members of a struct in no array
};

} // namespace engine
