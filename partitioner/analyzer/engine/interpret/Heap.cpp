#include "interpret/Heap.h"

namespace engine {

void HeapModel::beginEntry() {
  Allocated.clear();
  Counts.clear();
  for (auto [Id, Flag] : Liveness)
    Mem[Flag].Cells = {Cell::of(0)};
}

ObjectId HeapModel::allocate(ContextId Context, SiteId Site, const Extent &Size, bool Zeroed) {
  ObjectId &Id = Allocations[{Context, Site}];
  if (!Id) {
    Variables.push_back({Variable::Storage::Heap, "the allocation", Site});
    Id = Mem.addGlobal(&Variables.back()).Id;
    Variables.push_back({Variable::Storage::Heap, "the allocation's lifetime", Site});
    Object &Flag = Mem.addGlobal(&Variables.back());
    Flag.Cells = {Cell::of(0)};
    Liveness[Id] = Flag.Id;
  }
  Object &Obj = Mem[Id];
  if (!Obj.Summary && mayBeLive(Id))
    makeSummary(Id);
  Memory::resize(Obj, Size.Most, Size.Exact);
  Allocated[Id] = Obj.Summary ? Allocated[Id] + Obj.size() : Obj.size();
  Counts[Id] = Obj.Summary ? Counts[Id] + 1 : 1;
  Mem.write(Mem[Liveness[Id]], 0, Cell::of(1));
  const Cell Initial = Zeroed ? Cell::of(0) : Cell{.State = Cell::Unwritten};
  for (int64_t I = 0; I < Obj.size(); I++)
    Mem.write(Obj, I, Obj.Summary ? Dom.join(Obj.Cells[I], Initial) : Initial);
  return Id;
}

void HeapModel::release(ObjectId Id) {
  if (Liveness.contains(Id) && !Mem[Id].Summary)
    Mem.write(Mem[Liveness[Id]], 0, Cell::of(0));
}

void HeapModel::makeSummary(ObjectId Id) {
  Mem[Id].Summary = true;
  Memos.forget();
}

std::vector<ObjectId> HeapModel::live() {
  std::vector<ObjectId> Ids;
  for (auto [Id, Flag] : Liveness)
    if (mayBeLive(Id))
      Ids.push_back(Id);
  return Ids;
}

int64_t HeapModel::bytes() const {
  int64_t Total = 0;
  for (auto [Id, Size] : Allocated)
    Total += Size;
  return Total;
}

int64_t HeapModel::count() const {
  int64_t Total = 0;
  for (auto [Id, Count] : Counts)
    Total += Count;
  return Total;
}

} // namespace engine
