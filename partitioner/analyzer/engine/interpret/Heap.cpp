#include "interpret/Heap.h"

namespace engine {

void Heap::beginEntry() {
  allocated.clear();
  for (auto [id, flag] : liveness)
    memory[flag].cells = {Cell::of(0)};
}

ObjectId Heap::allocate(ContextId context, SiteId site, const Extent &size, bool zeroed) {
  ObjectId &id = allocations[{context, site}];
  if (!id) {
    variables.push_back({Variable::Storage::Heap, "the allocation", site});
    id = memory.addGlobal(&variables.back()).id;
    variables.push_back({Variable::Storage::Heap, "the allocation's lifetime", site});
    Object &flag = memory.addGlobal(&variables.back());
    flag.cells = {Cell::of(0)};
    liveness[id] = flag.id;
  }
  Object &object = memory[id];
  if (!object.summary && mayBeLive(id))
    makeSummary(id);
  Memory::resize(object, size.most, size.exact);
  allocated[id] = object.summary ? allocated[id] + object.size() : object.size();
  memory.write(memory[liveness[id]], 0, Cell::of(1));
  const Cell initial = zeroed ? Cell::of(0) : Cell{.state = Cell::Unwritten};
  for (int64_t i = 0; i < object.size(); i++)
    memory.write(object, i, object.summary ? domain.join(object.cells[i], initial) : initial);
  return id;
}

void Heap::release(ObjectId id) {
  if (liveness.contains(id) && !memory[id].summary)
    memory.write(memory[liveness[id]], 0, Cell::of(0));
}

void Heap::makeSummary(ObjectId id) {
  memory[id].summary = true;
  memoiser.forget();
}

std::vector<ObjectId> Heap::live() {
  std::vector<ObjectId> ids;
  for (auto [id, flag] : liveness)
    if (mayBeLive(id))
      ids.push_back(id);
  return ids;
}

int64_t Heap::bytes() const {
  int64_t total = 0;
  for (auto [id, size] : allocated)
    total += size;
  return total;
}

} // namespace engine
