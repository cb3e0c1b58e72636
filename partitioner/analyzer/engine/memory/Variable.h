// What an object of memory stands for in the source.
#pragma once

#include "Request.h"
#include "domain/Operation.h"

namespace engine {

struct Variable {
  enum class Storage : uint8_t { Local, Parameter, Global, Heap, Temporary };

  Storage Kind = Storage::Temporary;
  std::string Name;
  SiteId Site = 0;
  uint32_t Size = 0;
  bool Carried = false;                // stands for a register, so it is written before it is read
  mutable bool PartlyWritten = false;  // it was read where only some paths had written it
  std::vector<ByteRange> Scalars = {}; // in optimised IR: the members of a struct in no array
  mutable bool Scattered = false;      // it was written at an unknown index
};

} // namespace engine
