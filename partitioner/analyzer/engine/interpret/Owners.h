// Structs that own an array on the heap, as a big number owns its limbs.
//
// Once such a struct's pointer is the only one to an allocation, and its length is that of the
// allocation, the array is folded into the struct. The pointer's first cell then stands for every
// byte of the array, and its other cells are markers, which say whether the length still holds. No
// object or symbol is left, so paths that grew the array differently can be joined, and calls can
// be remembered. Nothing here is assumed: what does not fit stays an ordinary allocation.
//
// Loading the pointer gives a view, which points to a proxy: an object of one cell that is filled
// from the struct before each access and written through. Views end when their array is replaced.
#pragma once

#include "Request.h"
#include "domain/Domain.h"
#include "memory/Memory.h"

namespace engine {

class OwnerTable {
public:
  struct Folded {
    const Link &Members;
    Taint Pointer;
    /// The length member is the array's, and the pointer is null exactly if that is zero.
    bool Measured;

    int64_t lengthFrom(int64_t At) const {
      return At - int64_t(Members.Pointer) + Members.Length.value_or(ByteRange{}).Begin;
    }
    int64_t lengthSize() const {
      const ByteRange Length = Members.Length.value_or(ByteRange{});
      return Length.End - Length.Begin;
    }
  };

  OwnerTable(const Request &Req, Memory &Mem, Domain &Dom) : Req(Req), Mem(Mem), Dom(Dom) {}

  const Link &members(size_t Kind) const { return Req.Owners[Kind].InRecord; }
  bool isMarker(RegionId Id) const {
    return Id && std::ranges::count(Dom.Regions[Id].Targets, FoldedObject, &Target::Obj);
  }
  bool isView(RegionId Id) const {
    return !Proxies.empty() && std::ranges::any_of(Dom.Regions[Id].Targets, [&](const Target &Tgt) {
      return Mem[Tgt.Obj].Owner.Obj != 0;
    });
  }
  bool mayPointIntoOwner(const Value &Ptr) const {
    return std::ranges::any_of(Dom.Regions[Ptr.Rgn].Targets,
                               [&](const Target &Tgt) { return Mem[Tgt.Obj].HoldsOwners; });
  }

  /// The array whose pointer is at this place, if it is folded on every path.
  std::optional<Folded> at(Object &Holder, int64_t At);
  /// The same for the place that a proxy stands for, which it fills the proxy from.
  std::optional<Folded> refresh(Object &Proxy);
  /// Whether this byte of an object is, on some path, a part of such a pointer.
  bool covers(Object &Holder, int64_t Offset);
  /// Whether that pointer is null on every path.
  bool isEmpty(Object &Holder, int64_t Offset);
  /// The owner that begins at this place, if any. This and the next only look, and log no read.
  const Link *recordAt(const Object &Holder, int64_t Offset) const;
  bool isContent(const Object &Holder, int64_t Offset) const {
    return Holder.HoldsOwners && Offset % width() == 0 && Offset + 1 < Holder.size() &&
           isMarker(Holder.Cells[Offset + 1].region());
  }
  /// The owner that a pointer is at.
  const Link *recordAt(const Value &Ptr) const;
  ObjectId proxyOf(BytePlace Place);
  /// The proxies of the arrays that have been put in an object since that time.
  std::vector<ObjectId> replacedSince(Object &Holder, Time Since);

  void fold(Object &Holder, int64_t At, size_t Kind, const Cell &Content, Taint Pointer);
  void setContent(BytePlace Place, Cell Content);
  /// Leaves a pointer that dangles.
  void release(BytePlace Place);
  /// Called before the program stores to a byte, which may be of a pointer or of its length.
  void overwrite(Object &Holder, int64_t Offset);

  /// Whether any array has been folded, so that allocations can no longer be counted.
  bool used() const { return !Proxies.empty(); }

private:
  int64_t width() const { return bytesIn(Dom.PointerWidth); }
  void mark(Object &Holder, int64_t At, size_t Kind, bool Measured, Taint Pointer);

  const Request &Req;
  Memory &Mem;
  Domain &Dom;
  std::map<BytePlace, ObjectId> Proxies;
};

} // namespace engine
