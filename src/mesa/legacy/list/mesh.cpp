#include "mesa/legacy/list/mesh.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "mesa/draw/draw.h"
#include "mesa/feedback/feedback.h"
#include "mesa/legacy/fixed/state.h"
#include "mesa/query/query.h"
#include "mesa/state_tracker/tracker.h"
#include "util/bits.h"
#include "util/hash.h"
#include "util/options.h"

namespace lp::gl {
namespace {

using pipe::Topology;

constexpr uint32_t least_bounded_vertices = 8;
/// Testing a section takes as long as transforming a few of its triangles.
constexpr uint32_t section_indices = 3 * 64;
constexpr pipe::Bits4 default_value{0, 0, 0, std::bit_cast<uint32_t>(1.0F)};

/// How many components it takes to give a value.
uint8_t needed_components(const pipe::Bits4& value) {
  uint8_t count = 4;
  while (count > 1 && value[count - 1] == default_value[count - 1]) --count;
  return count;
}

bool is_polygonal(Topology topology) { return topology >= Topology::triangles && topology <= Topology::polygon; }

/// Splits polygons as the driver does when the last vertex provokes. `add` takes positions within the primitive.
template <typename Add>
void triangulate(Topology topology, uint32_t count, const Add& add) {
  const auto quad = [&](uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    add(a, b, d);
    add(b, c, d);
  };
  for (uint32_t i = 0; i + 2 < count; ++i) {
    const bool has_quad = i + 3 < count;
    if (topology == Topology::triangles && i % 3 == 0) add(i, i + 1, i + 2);
    if (topology == Topology::triangle_strip) add(i + i % 2, i + 1 - i % 2, i + 2);
    if (topology == Topology::triangle_fan) add(0, i + 1, i + 2);
    if (topology == Topology::quads && i % 4 == 0 && has_quad) quad(i, i + 1, i + 2, i + 3);
    if (topology == Topology::quad_strip && i % 2 == 0 && has_quad) quad(i + 2, i, i + 1, i + 3);
    if (topology == Topology::polygon) add(i + 1, i + 2, 0);
  }
}

/// Whether filled polygons that are out of view can be left out. Queries and transform feedback see them before they
/// are clipped.
bool can_cull(const Context& ctx, const Mesh& mesh) {
  return !mesh.sections.empty() && ctx.tracker.pipeline.fixed_vertex && !ctx.feedback.object->active &&
         ctx.queries.geometry_counters == 0;
}

/// The sections that may be in view, with neighbours joined.
std::vector<pipe::DrawRange> ranges_in_view(const Mesh& mesh, const ViewSides& view) {
  std::vector<pipe::DrawRange> ranges;
  pipe::DrawRange rest = mesh.merged.ranges.front();
  for (const Bounds& section : mesh.sections) {
    const uint32_t count = std::min(rest.count, section_indices);
    if (!view.shut_out(section)) {
      if (ranges.empty() || ranges.back().first + ranges.back().count != rest.first) ranges.push_back({rest.first});
      ranges.back().count += count;
    }
    rest = {rest.first + count, rest.count - count};
  }
  return ranges;
}

void draw_what_is_in_view(Context& ctx, const Mesh& mesh) {
  const ViewSides view(ctx.fixed.projection.top * ctx.fixed.modelview.top);
  if (view.shut_out(mesh.bounds)) return;
  if (mesh.sections.size() == 1) return draw_prepared(ctx, mesh.arrays, mesh.slots, mesh.merged.draws);
  const std::vector<pipe::DrawRange> ranges = ranges_in_view(mesh, view);
  pipe::Draw draw = mesh.merged.draws.front();
  draw.ranges = ranges;
  if (!ranges.empty()) draw_prepared(ctx, mesh.arrays, mesh.slots, {&draw, 1});
}

}  // namespace

void draw_mesh(Context& ctx, const Mesh& mesh) {
  if (!prepare_draw(ctx)) return;
  const bool merges = ctx.tracker.polygons_are_triangles && !debug(Debug::no_merge);
  if (merges && can_cull(ctx, mesh)) return draw_what_is_in_view(ctx, mesh);
  draw_prepared(ctx, mesh.arrays, mesh.slots, (merges ? mesh.merged : mesh.exact).draws);
}

MeshBuilder::MeshBuilder(uint32_t slots) : slots_(slots), width_(std::popcount(slots)), table_(16) {}

void MeshBuilder::begin(Topology topology) {
  primitives_.push_back({topology, {.first = static_cast<uint32_t>(indices_.size())}});
}

uint32_t& MeshBuilder::find(std::span<const pipe::Bits4> values) {
  for (size_t place = hash_bytes(values.data(), values.size_bytes());; ++place) {
    uint32_t& entry = table_[place & (table_.size() - 1)];
    if (entry == 0 || std::memcmp(vertex(entry - 1).data(), values.data(), values.size_bytes()) == 0) return entry;
  }
}

void MeshBuilder::grow_table() {
  table_.assign(4 * table_.size(), 0);
  for (uint32_t index = 0; index < vertex_count(); ++index) find(vertex(index)) = index + 1;
}

void MeshBuilder::add_vertex(const AttributeValues& values) {
  if (values_.empty()) first_ = values;
  AttributeValues row;
  unsigned column = 0;
  for (const unsigned slot : SetBits(slots_)) {
    row[column++] = values[slot];
    if (values[slot] != first_[slot]) varying_ |= 1U << slot;
  }
  if (2 * size_t{vertex_count()} >= table_.size()) grow_table();
  uint32_t& entry = find({row.data(), width_});
  if (entry == 0) {
    values_.insert(values_.end(), row.begin(), row.begin() + width_);
    entry = vertex_count();
  }
  indices_.push_back(entry - 1);
  ++primitives_.back().range.count;
}

std::vector<MeshBuilder::Primitive> MeshBuilder::merge_polygons() {
  if (primitives_.size() == 1 && primitives_[0].topology == Topology::triangles) return primitives_;
  std::vector<Primitive> merged;
  for (const Primitive& primitive : primitives_) {
    if (!is_polygonal(primitive.topology)) {
      merged.push_back(primitive);
      continue;
    }
    if (merged.empty() || merged.back().topology != Topology::triangles) {
      merged.push_back({Topology::triangles, {.first = static_cast<uint32_t>(indices_.size())}});
    }
    triangulate(primitive.topology, primitive.range.count, [&](uint32_t a, uint32_t b, uint32_t c) {
      for (const uint32_t corner : {a, b, c}) indices_.push_back(indices_[primitive.range.first + corner]);
      merged.back().range.count += 3;
    });
  }
  return merged;
}

/// Lays out the mesh's arrays, and returns their bytes.
std::vector<std::byte> MeshBuilder::pack_vertices(Mesh& mesh) const {
  std::vector<unsigned> columns;
  uint32_t stride = 0;
  for (const unsigned slot : SetBits(mesh.slots)) {
    const unsigned column = columns.emplace_back(std::popcount(slots_ & ((1U << slot) - 1)));
    // Most meshes have three, and each other size costs another variant of the vertex routine.
    uint8_t count = slot == slot_generic0 || slot == slot_normal ? 3 : 2;
    for (uint32_t i = 0; i < vertex_count(); ++i) count = std::max(count, needed_components(vertex(i)[column]));
    mesh.arrays.push_back({.format = {.count = count}, .offset = stride});
    stride += mesh.arrays.back().format.bytes();
  }
  std::vector<std::byte> bytes(size_t{stride} * vertex_count());
  for (size_t index = 0; index < columns.size(); ++index) {
    pipe::VertexArray& array = mesh.arrays[index];
    array.stride = stride;
    for (uint32_t i = 0; i < vertex_count(); ++i) {
      std::memcpy(&bytes[size_t{i} * stride + array.offset], &vertex(i)[columns[index]], array.format.bytes());
    }
  }
  return bytes;
}

void MeshBuilder::bound(pipe::DrawRange triangles, Mesh& mesh) const {
  mesh.sections.resize(divide_up(triangles.count, section_indices));
  for (uint32_t index = 0; index < triangles.count; ++index) {
    const auto position = std::bit_cast<pipe::Vec4>(vertex(indices_[triangles.first + index])[0]);
    mesh.sections[index / section_indices].add(position);
    mesh.bounds.add(position);
  }
}

void MeshBuilder::describe(std::span<const Primitive> primitives, pipe::Draw draw, Mesh::Draws& out) {
  out.ranges.reserve(primitives.size());
  for (const Primitive& primitive : primitives) {
    if (primitive.range.count == 0) continue;
    const pipe::DrawRange& range = out.ranges.emplace_back(primitive.range);
    if (out.draws.empty() || out.draws.back().topology != primitive.topology) {
      draw.topology = primitive.topology;
      draw.ranges = {&range, 0};
      out.draws.push_back(draw);
    }
    out.draws.back().ranges = {out.draws.back().ranges.data(), &range + 1};
  }
}

std::unique_ptr<Mesh> MeshBuilder::finish(Context& ctx) {
  auto mesh = std::make_unique<Mesh>();
  mesh->slots = slots_ & ~constant_slots();
  const std::vector<std::byte> vertices = pack_vertices(*mesh);
  const std::vector<Primitive> merged = merge_polygons();

  if (vertex_count() >= least_bounded_vertices && merged.size() == 1 && merged[0].topology == Topology::triangles)
    bound(merged[0].range, *mesh);

  const bool is_small = vertex_count() <= UINT16_MAX;
  const std::vector<uint16_t> short_indices(indices_.begin(), is_small ? indices_.end() : indices_.begin());
  const auto indices = is_small ? std::as_bytes(std::span(short_indices)) : std::as_bytes(std::span(indices_));
  const std::shared_ptr<pipe::Buffer> buffer = ctx.screen.create_buffer(vertices.size() + indices.size());
  ctx.pipe->write(*buffer, 0, vertices);
  ctx.pipe->write(*buffer, vertices.size(), indices);
  for (pipe::VertexArray& array : mesh->arrays) array.buffer = buffer;

  const pipe::Draw draw{.index_bytes = static_cast<uint8_t>(is_small ? 2 : 4),
                        .index_buffer = buffer.get(),
                        .index_offset = vertices.size()};
  describe(primitives_, draw, mesh->exact);
  describe(merged, draw, mesh->merged);
  return mesh;
}

}  // namespace lp::gl
