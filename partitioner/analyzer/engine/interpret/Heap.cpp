#include "interpret/Heap.h"

#include <utility>

namespace engine {

namespace {

/// Freeing one of the allocations that share the last object ends them all, which may refuse.
constexpr size_t InstancesApart = 9;
/// A thorough analysis has one for each iteration of the longest loop that it executes.
constexpr size_t MostInstancesApart = 4096;

} // namespace

void HeapModel::beginEntry() {
  for (auto &[Id, Each] : Fresh) {
    Each.Bytes = Each.Count = 0;
    Mem[Each.Live].Cells = {Cell::of(0)};
    Mem[Id].Cells.clear();
    Mem[Id].Summary = Mem[Id].Unsized = false;
    Dom.Summaries.erase(Id);
  }
}

Object &HeapModel::add(const char *Name, SiteId Site) {
  return Mem.addGlobal(&Variables.emplace_back(Variable::Storage::Heap, Name, Site));
}

ObjectId HeapModel::allocate(ContextId Context, SiteId Site, const Extent &Size, bool Zeroed,
                             bool Flat) {
  std::vector<ObjectId> &All = Instances[{Context, Site}];
  auto Free = std::ranges::find_if(All, [&](ObjectId Each) { return !mayBeLive(Each); });
  const size_t Apart = Dom.Thorough && !LoopsWidening ? MostInstancesApart : InstancesApart;
  if (Free == All.end() && All.size() < Apart) {
    Free = All.insert(Free, add("the allocation", Site).Id);
    Object &Flag = add("the allocation's lifetime", Site);
    Flag.Cells = {Cell::of(0)};
    Flag.IsLife = true;
    Fresh[*Free] = {Flag.Id, {Context, Site}};
  }
  Object &Obj = Mem[Free == All.end() ? All.back() : *Free];
  if (Free == All.end() && !std::exchange(Obj.Summary, true)) {
    Dom.Summaries.insert(Obj.Id);
    Memos.forget();
  }
  Obj.Unsized |= Flat;
  Memory::resize(Obj, Flat ? 1 : Size.Most, Size.exact());
  Allocation &Own = Fresh[Obj.Id];
  Own.Bytes = Obj.Summary ? Own.Bytes + Obj.size() : Obj.size();
  Own.Count = Obj.Summary ? Own.Count + 1 : 1;
  Mem.write(Mem[Own.Live], 0, Cell::of(1));
  const Cell Initial = Zeroed ? Cell::of(0) : Cell{.State = Cell::Unwritten};
  for (int64_t I = 0; I < Obj.size(); I++)
    Mem.write(Obj, I, Obj.Summary ? Dom.join(Obj.Cells[I], Initial) : Initial);
  return Obj.Id;
}

void HeapModel::release(ObjectId Id, SiteId Site) {
  if (isKept(Id))
    Uses[Id].Freed = Site;
  // Every pointer to it now dangles, so even an object that may still be live can be used again.
  else
    Mem.write(Mem[Fresh[Id].Live], 0, Cell::of(0));
}

void HeapModel::collect(ContextId Context, const std::vector<Value> &Result) {
  const auto IsReached = [&](ObjectId Id) {
    const auto Points = [&](RegionId Rgn) {
      return Rgn && std::ranges::count(Dom.Regions[Rgn].Targets, Id, &Target::Obj);
    };
    bool Reached = std::ranges::any_of(Result, Points, &Value::Rgn);
    Mem.eachObject(Mem.depth(), [&](const Object &Obj) {
      Reached |= Obj.HoldsPointers && std::ranges::any_of(Obj.Cells, Points, &Cell::region);
    });
    return Reached;
  };
  for (auto Each = Instances.lower_bound({Context, 0});
       Each != Instances.end() && Each->first.first == Context; ++Each)
    for (const ObjectId Id : Each->second)
      if (mayBeLive(Id) && !IsReached(Id))
        release(Id, 0);
}

ObjectId HeapModel::keptAs(ObjectId Id) {
  ObjectId &Twin = Kept[Fresh[Id].From];
  if (!Twin) {
    Twin = add("the allocation", Fresh[Id].From.second).Id;
    Mem[Twin].Summary = true;
    Dom.Summaries.insert(Twin);
    Uses[Twin] = {};
  }
  Mem[Twin].Unsized |= Mem[Id].Unsized;
  Mem[Twin].Var->takeTypes(*Mem[Id].Var, {0, Mem[Id].size() - 1}, 0);
  return Twin;
}

std::vector<SiteId> HeapModel::freedWhileShared() const {
  std::vector<SiteId> Sites;
  for (const auto &[Id, Each] : Uses)
    if (Each.Shared && Each.Freed)
      Sites.push_back(Each.Freed);
  return Sites;
}

int64_t HeapModel::bytes() const {
  int64_t Total = 0;
  for (const auto &[Id, Each] : Fresh)
    Total += Each.Bytes;
  return Total;
}

int64_t HeapModel::count() const {
  int64_t Total = 0;
  for (const auto &[Id, Each] : Fresh)
    Total += Each.Count;
  return Total;
}

} // namespace engine
