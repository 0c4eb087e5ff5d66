#include "gallium/jit/ir/graph.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "gallium/jit/back_end.h"

namespace lp::jit {
namespace {

size_t hash(const Instr& instr) {
  constexpr uint64_t odd = 0x9e3779b97f4a7c15;
  uint64_t h = (instr.imm ^ uint64_t{static_cast<uint8_t>(instr.op)} << 40) * odd;
  h = (std::rotl(h, 32) + (instr.args[0] | uint64_t{instr.args[1]} << 20 | uint64_t{instr.args[2]} << 40)) * odd;
  return h >> 32;
}

}  // namespace

Graph::Graph(const Function& source, bool optimise)
    : function_{.name = source.name,
                .target = source.target,
                .lane_constants = source.lane_constants,
                .local_bytes = source.local_bytes * source.strands},
      optimise_(optimise),
      numbering_(std::bit_ceil(source.size() * source.strands)) {
  function_.code.reserve(source.size() * source.strands);
  links_.reserve(source.size() * source.strands);
}

Id Graph::add(Instr instr) {
  const OpInfo& op = info(instr.op);
  instr.type = type_of_letter(op.signature[0], instr.type);
  if (op.role != Role::leaf) {
    if (const Id simpler = simplify(*this, instr)) return simpler;
  }
  const auto& code = function_.code;
  const Shape shape = info(instr.op).shape;
  instr.per_lane = shape == Shape::inferred
                       ? code[instr.args[0]].per_lane || code[instr.args[1]].per_lane || code[instr.args[2]].per_lane
                       : shape == Shape::per_lane;
  if (const Id expansion = function_.target.isa == Isa::portable ? 0 : expand(*this, instr)) return expansion;
  if (op.role != Role::leaf && (!optimise_ || (!instr.is_movable() && !instr.invariant))) return append(instr);

  if (2 * code.size() > numbering_.size()) grow_numbering();
  Id& known = numbered(instr);
  if (!known || !in_scope(known)) known = instr.is_movable() ? place(instr) : append(instr);
  return known;
}

Id Graph::add(Op op, Id a, Id b, Id c) { return add({.op = op, .type = (*this)[b ? b : a].type, .args = {a, b, c}}); }

Id Graph::constant(Type type, uint64_t bits) {
  return add({.op = Op::constant, .type = type, .imm = bits & all_ones(type)});
}

Id Graph::lane_constant(Type type, const LaneConstant& elements) {
  return add({.op = Op::lane_constant, .type = type, .imm = function_.intern(elements)});
}

Id Graph::append(const Instr& instr) { return insert_after(tail_, region_, instr); }

void Graph::pass(Id place, Id phi, Id value) {
  // Until scheduling, `imm` chains a phi to its passes. A phi or a closer at `place` belongs to the region after it.
  const Id id =
      insert_after(place, links_[place].region, {.op = Op::pass, .args = {phi, value}, .imm = (*this)[phi].imm});
  function_.code[phi].imm = id;
}

void Graph::open(RegionKind kind, Id opener, Id before) {
  const uint32_t depth = regions_[region_].depth + 1;
  const uint32_t rare_depth = kind == RegionKind::rare_arm ? depth : regions_[region_].rare_depth;
  regions_.push_back({kind, true, region_, depth, rare_depth, opener, before});
  region_ = regions_.size() - 1;
  links_[tail_].region = region_;
  if (kind == RegionKind::loop) open_loops_.push_back(region_);
}

void Graph::close() {
  Region& region = regions_[region_];
  if (region.kind == RegionKind::loop) open_loops_.pop_back();
  region.is_open = false;
  region_ = region.parent;
}

Id Graph::insert_after(Id place, uint32_t region, const Instr& instr) {
  const Id id = function_.size();
  if (id > max_operations) refuse_size();
  function_.code.push_back(instr);
  links_.push_back({links_[place].next, region});
  links_[place].next = id;
  if (place == tail_) tail_ = id;
  return id;
}

Id Graph::place(const Instr& instr) {
  if (instr.role() == Role::leaf) {  // Leaves stay off the list, and are scheduled first.
    function_.code.push_back(instr);
    links_.emplace_back();
    return function_.size() - 1;
  }
  uint32_t depth = regions_[region_].rare_depth;
  for (const Id argument : instr.arguments()) depth = std::max(depth, regions_[links_[argument].region].depth);
  for (const uint32_t index : open_loops_) {
    Region& loop = regions_[index];
    if (loop.depth > depth) return loop.before = insert_after(loop.before, loop.parent, instr);
  }
  return append(instr);
}

Id& Graph::numbered(const Instr& instr) {
  const size_t mask = numbering_.size() - 1;
  size_t slot = hash(instr) & mask;
  while (numbering_[slot] && (*this)[numbering_[slot]] != instr) slot = (slot + 1) & mask;
  return numbering_[slot];
}

void Graph::grow_numbering() {
  for (const Id id : std::exchange(numbering_, std::vector<Id>(std::bit_ceil(4 * function_.size())))) {
    if (id) numbered((*this)[id]) = id;
  }
}

}  // namespace lp::jit
