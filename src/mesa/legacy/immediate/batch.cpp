#include "mesa/legacy/immediate/batch.h"

namespace lp::gl {
namespace {

constexpr size_t least_values = 1024;
/// More than this is given back when the batch is cleared.
constexpr size_t kept_values = size_t{1} << 18;

/// Zero for a topology whose primitives share vertices.
unsigned separate_vertex_count(pipe::Topology topology) {
  switch (topology) {
    case pipe::Topology::points: return 1;
    case pipe::Topology::lines: return 2;
    case pipe::Topology::triangles: return 3;
    case pipe::Topology::quads: return 4;
    default: return 0;
  }
}

}  // namespace

void Batch::reserve(size_t values) {
  if (values > values_.size()) values_.resize(std::max({values, 2 * values_.size(), least_values}));
}

void Batch::add_slot(unsigned slot, const pipe::Bits4& value, unsigned size) {
  const size_t wider = width_ + 1;
  reserve(vertex_count_ * wider);
  for (size_t vertex = vertex_count_; vertex-- > 0;) {
    pipe::Bits4* from = &values_[vertex * width_];
    pipe::Bits4* added = &values_[vertex * wider + width_];
    if (vertex != 0) std::copy_backward(from, from + width_, added);
    *added = value;
  }
  slots_ |= uint64_t{1} << slot;
  columns_[slot] = static_cast<uint8_t>(width_++);
  sizes_[slot] = 0;
  set(slot, value, size);
}

void Batch::begin(pipe::Topology topology) {
  topology_ = topology;
  first_vertex_ = vertex_count_;
}

void Batch::end(bool merge) {
  const unsigned corners = separate_vertex_count(topology_);
  if (corners != 0) vertex_count_ -= (vertex_count_ - first_vertex_) % corners;
  const uint32_t count = vertex_count_ - first_vertex_;
  if (count == 0) return;
  if (runs_.empty() || runs_.back().topology != topology_) {
    runs_.push_back({topology_, static_cast<uint32_t>(ranges_.size()), 0});
  }
  if (merge && corners != 0 && runs_.back().range_count != 0) {
    ranges_.back().count = vertex_count_ - ranges_.back().first;
    return;
  }
  ranges_.push_back({first_vertex_, count});
  ++runs_.back().range_count;
}

pipe::VertexArray Batch::array(unsigned slot) const {
  return {.format = {.count = sizes_[slot]},
          .stride = static_cast<uint32_t>(width_ * sizeof(pipe::Bits4)),
          .offset = reinterpret_cast<uintptr_t>(&values_[columns_[slot]])};
}

void Batch::clear() {
  slots_ = 1;
  width_ = 1;
  sizes_[0] = 0;
  vertex_count_ = 0;
  ranges_.clear();
  runs_.clear();
  if (values_.size() > kept_values) values_ = std::vector<pipe::Bits4>();
}

}  // namespace lp::gl
