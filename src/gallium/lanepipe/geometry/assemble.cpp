#include "gallium/lanepipe/geometry/assemble.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "gallium/lanepipe/statistics.h"
#include "util/options.h"

namespace lp::driver {
namespace {

using pipe::Topology;

/// A topology makes `triangles` primitives from its first `size` elements, and as many again for each `step` more.
struct Shape {
  uint8_t size;
  uint8_t step;
  uint8_t corners;
  uint8_t triangles = 1;
};

constexpr Shape shape_of(Topology topology, unsigned patch_vertices = 1) {
  const auto patch = static_cast<uint8_t>(patch_vertices);
  if (topology == Topology::patches) return {patch, patch, patch};
  constexpr std::array<Shape, 14> shapes{{
      {1, 1, 1},     // points
      {2, 2, 2},     // lines
      {2, 1, 2},     // line_loop, and one more
      {2, 1, 2},     // line_strip
      {3, 3, 3},     // triangles
      {3, 1, 3},     // triangle_strip
      {3, 1, 3},     // triangle_fan
      {4, 4, 3, 2},  // quads
      {4, 2, 3, 2},  // quad_strip
      {3, 1, 3},     // polygon
      {4, 4, 2},     // lines_adjacency
      {4, 1, 2},     // line_strip_adjacency
      {6, 6, 3},     // triangles_adjacency
      {6, 2, 3},     // triangle_strip_adjacency
  }};
  return shapes[static_cast<size_t>(topology)];
}

bool has_adjacency(Topology topology) { return topology >= Topology::lines_adjacency; }

/// Joins the elements of one piece into primitives (GL 4.6, section 10.1 and table 13.2).
class Joiner {
 public:
  /// `elements` holds the vertices from element `first` on. `hub` is that of element 0, for fans and loops.
  Joiner(const DrawState& draw, const Piece& piece, const uint32_t* elements, uint32_t first, uint32_t hub,
         Primitives& out)
      : piece_(piece),
        elements_(elements - first),
        hub_(hub),
        provoke_first_(draw.primitive->rasterizer.provoke_first),
        keeps_adjacency_(draw.code->geometry != nullptr),
        out_(out) {}

  void join(Topology topology) {
    const uint32_t* const e = elements_;
    switch (topology) {
      case Topology::points: return each([&](uint32_t i) { return Made<1>{{e[i]}, i}; });
      case Topology::lines:
        return each([&](size_t i) { return Made<2>{{e[2 * i], e[2 * i + 1]}, static_cast<uint32_t>(i)}; });
      case Topology::line_loop:
      case Topology::line_strip:
        return each([&](uint32_t i) {
          return Made<2>{{e[i], i + 1 == piece_.element_count ? hub_ : e[i + 1]}, i, restart_if(i == 0)};
        });
      case Topology::triangles:
        return each([&](size_t i) {
          return Made<3>{{e[3 * i], e[3 * i + 1], e[3 * i + 2]}, static_cast<uint32_t>(i)};
        });
      case Topology::triangle_strip:
        return each([&](uint32_t i) { return strip_triangle(e[i], e[i + 1], e[i + 2], i); });
      case Topology::triangle_fan:
        return each([&](uint32_t i) {
          return provoke_first_ ? Made<3>{{e[i + 1], e[i + 2], hub_}, i} : Made<3>{{hub_, e[i + 1], e[i + 2]}, i};
        });
      case Topology::quads:
        return each([&](uint32_t i) {
          const uint32_t* const q = e + size_t{i} / 2 * 4;
          return half_quad({q[0], q[1], q[2], q[3]}, i);
        });
      case Topology::quad_strip:
        return each([&](uint32_t i) {
          const uint32_t* const q = e + size_t{i} / 2 * 2;
          return provoke_first_ ? half_quad({q[0], q[1], q[3], q[2]}, i) : half_quad({q[2], q[0], q[1], q[3]}, i);
        });
      case Topology::polygon: return each([&](uint32_t i) { return polygon_triangle(i); });
      case Topology::patches: return join_patches();
      default: return join_adjacent(topology);
    }
  }

 private:
  template <size_t size>
  struct Made {
    std::array<uint32_t, size> vertices;
    uint32_t id;
    uint8_t flags = Primitives::outline | Primitives::restarts_stipple;
  };

  static uint8_t restart_if(bool condition) { return condition ? Primitives::restarts_stipple : 0; }

  template <typename Make>
  void each(const Make& make) {
    constexpr size_t size = std::tuple_size_v<decltype(make(0).vertices)>;
    std::array<uint32_t*, size> corners{};
    for (size_t corner = 0; corner < size; ++corner) corners[corner] = &out_.corners[corner][out_.count];
    uint32_t* const ids = &out_.ids[out_.count];
    uint8_t* const flags = &out_.flags[out_.count];
    const Piece piece = piece_;
    for (uint32_t index = 0; index < piece.primitive_count; ++index) {
      const Made<size> made = make(piece.first_primitive + index);
#pragma GCC unroll 6
      for (size_t corner = 0; corner < size; ++corner) corners[corner][index] = made.vertices[corner];
      ids[index] = piece.first_id + made.id;
      flags[index] = made.flags;
    }
    out_.count += piece.primitive_count;
  }

  void join_patches() {
    const uint32_t* element = elements_ + size_t{piece_.first_primitive} * out_.corner_count;
    for (uint32_t index = 0; index < piece_.primitive_count; ++index, ++out_.count) {
      for (unsigned corner = 0; corner < out_.corner_count; ++corner) out_.corners[corner][out_.count] = *element++;
      out_.ids[out_.count] = piece_.first_id + piece_.first_primitive + index;
    }
  }

  Made<3> strip_triangle(uint32_t a, uint32_t b, uint32_t c, uint32_t i) const {
    if (i % 2 == 0) return {{a, b, c}, i};
    return provoke_first_ ? Made<3>{{a, c, b}, i} : Made<3>{{b, a, c}, i};
  }

  /// The diagonal goes through the provoking vertex, so that both halves have it.
  Made<3> half_quad(const std::array<uint32_t, 4>& q, uint32_t i) const {
    constexpr uint8_t restart = Primitives::restarts_stipple;
    if (provoke_first_) {
      return i % 2 == 0 ? Made<3>{{q[0], q[1], q[2]}, i / 2, 0b011 | restart}
                        : Made<3>{{q[0], q[2], q[3]}, i / 2, 0b110};
    }
    return i % 2 == 0 ? Made<3>{{q[0], q[1], q[3]}, i / 2, 0b101 | restart} : Made<3>{{q[1], q[2], q[3]}, i / 2, 0b011};
  }

  /// A polygon's first vertex provokes, under either convention.
  Made<3> polygon_triangle(uint32_t i) const {
    const unsigned opens = i == 0 ? 1 : 0;
    const unsigned closes = i + 3 == piece_.element_count ? 1 : 0;
    const auto flags = [&](unsigned edges) { return static_cast<uint8_t>(edges | restart_if(i == 0)); };
    if (provoke_first_) return {{hub_, elements_[i + 1], elements_[i + 2]}, 0, flags(opens | 2 | closes << 2)};
    return {{elements_[i + 1], elements_[i + 2], hub_}, 0, flags(1 | closes << 1 | opens << 2)};
  }

  Made<6> adjacent_strip_triangle(uint32_t i) const {
    const uint32_t* const e = elements_ + size_t{2} * i;
    const bool is_last = i + 1 == count_primitives(Topology::triangle_strip_adjacency, 0, piece_.element_count);
    const uint32_t before = i == 0 ? e[1] : e[-2];
    const uint32_t after = is_last ? e[5] : e[6];
    if (i % 2 == 0) return {{e[0], before, e[2], after, e[4], e[3]}, i};
    return provoke_first_ ? Made<6>{{e[0], e[3], e[4], after, e[2], before}, i}
                          : Made<6>{{e[2], before, e[0], e[3], e[4], after}, i};
  }

  void join_adjacent(Topology topology) {
    const size_t step = shape_of(topology).step;
    if (shape_of(topology).corners == 2) {
      const auto line = [&](uint32_t i) {
        const uint32_t* const e = elements_ + i * step;
        return Made<4>{{e[0], e[1], e[2], e[3]}, i, restart_if(i == 0 || step != 1)};
      };
      if (keeps_adjacency_) return each(line);
      return each([&](uint32_t i) {
        const Made<4> made = line(i);
        return Made<2>{{made.vertices[1], made.vertices[2]}, i, made.flags};
      });
    }
    const auto triangle = [&](uint32_t i) {
      if (topology == Topology::triangle_strip_adjacency) return adjacent_strip_triangle(i);
      const uint32_t* const e = elements_ + i * step;
      return Made<6>{{e[0], e[1], e[2], e[3], e[4], e[5]}, i};
    };
    if (keeps_adjacency_) return each(triangle);
    each([&](uint32_t i) {
      const Made<6> made = triangle(i);
      return Made<3>{{made.vertices[0], made.vertices[2], made.vertices[4]}, i};
    });
  }

  const Piece& piece_;
  const uint32_t* elements_;
  uint32_t hub_;
  bool provoke_first_;
  bool keeps_adjacency_;
  Primitives& out_;
};

}  // namespace

uint32_t count_primitives(Topology topology, unsigned patch_vertices, uint32_t elements) {
  const Shape shape = shape_of(topology, patch_vertices);
  if (elements < shape.size) return 0;
  return ((elements - shape.size) / shape.step + 1) * shape.triangles + (topology == Topology::line_loop ? 1 : 0);
}

uint32_t count_ids(Topology topology, uint32_t primitives) {
  return topology == Topology::polygon ? std::min(primitives, 1U) : primitives / shape_of(topology).triangles;
}

unsigned count_corners(Topology topology) { return shape_of(topology).corners; }

bool has_edge_flags(Topology topology) {
  return topology == Topology::triangles || topology == Topology::quads || topology == Topology::polygon;
}

void Assembler::assemble(const Batch& batch, Primitives& primitives) {
  const DrawState& draw = *batch.draw;
  const Topology topology = draw.topology;
  const Shape shape = shape_of(topology, draw.code->linkage->patch.input_vertices);
  const bool has_hub =
      topology == Topology::line_loop || topology == Topology::triangle_fan || topology == Topology::polygon;
  const uint32_t neighbours = topology == Topology::triangle_strip_adjacency ? 2 : 0;

  primitives.reset(draw.code->geometry && has_adjacency(topology) ? shape.size : shape.corners);
  primitives.reserve(Batch::max_primitives);
  vertex_count_ = 0;
  may_shade_gaps_ = !draw.code->vertex_has_effects && !debug(Debug::no_reuse);
  for (const Piece& piece : batch.pieces) {
    const uint32_t start = piece.first_primitive / shape.triangles * shape.step;
    const uint32_t last = (piece.first_primitive + piece.primitive_count - 1) / shape.triangles * shape.step;
    const uint32_t first = start - std::min(start, neighbours);
    const uint32_t count = std::min(shape.size + neighbours, piece.element_count - last) + last - first;
    make_room(elements_, count);
    make_room(vertex_ids_, vertex_count_ + count + 1);
    make_room(instance_ids_, vertex_count_ + count + 1);

    name_vertices(draw, piece, first, count, elements_.data());
    uint32_t hub = elements_[0];
    if (has_hub && first != 0) name_vertices(draw, piece, 0, 1, &hub);
    Joiner(draw, piece, elements_.data(), first, hub, primitives).join(topology);
  }
  std::fill_n(&vertex_ids_[vertex_count_], chunk_vertices, vertex_ids_[vertex_count_ - 1]);
  std::fill_n(&instance_ids_[vertex_count_], chunk_vertices, instance_ids_[vertex_count_ - 1]);
  count(Counter::vertices_shaded, vertex_count_);
}

void Assembler::name_vertices(const DrawState& draw, const Piece& piece, uint32_t first, uint32_t count,
                              uint32_t* out) {
  driver::count(Counter::vertices_named, count);
  const uint32_t before = vertex_count_;
  const std::byte* const indices = draw.indices + (size_t{piece.first_element} + first) * draw.index_bytes;
  switch (draw.index_bytes) {
    case 1: name_indexed<uint8_t>(indices, count, piece.base_vertex, out); break;
    case 2: name_indexed<uint16_t>(indices, count, piece.base_vertex, out); break;
    case 4: name_indexed<uint32_t>(indices, count, piece.base_vertex, out); break;
    default:
      std::iota(out, out + count, before);
      std::iota(&vertex_ids_[before], &vertex_ids_[before + count], piece.first_element + first);
      vertex_count_ += count;
  }
  std::fill(&instance_ids_[before], &instance_ids_[vertex_count_], piece.instance);
}

template <typename Index>
void Assembler::name_indexed(const std::byte* indices, uint32_t count, uint32_t base_vertex, uint32_t* out) {
  const auto index_at = [&](uint32_t element) {
    Index index = 0;
    std::memcpy(&index, indices + size_t{element} * sizeof index, sizeof index);
    return index;
  };
  // Where the indices keep close together, taking every vertex between them is quicker than telling them apart.
  Index lowest = index_at(0);
  Index highest = lowest;
  for (uint32_t element = 0; element < count; ++element) {
    lowest = std::min(lowest, index_at(element));
    highest = std::max(highest, index_at(element));
  }
  if (const uint32_t spread = highest - lowest; spread < count * 3 / 8 && may_shade_gaps_) {
    const uint32_t shift = vertex_count_ - lowest;
    for (uint32_t element = 0; element < count; ++element) out[element] = index_at(element) + shift;
    std::iota(&vertex_ids_[vertex_count_], &vertex_ids_[vertex_count_ + spread + 1], lowest + base_vertex);
    vertex_count_ += spread + 1;
    return;
  }

  if (serial_ > INT32_MAX) {
    recent_ = {};
    serial_ = 1;
  }
  uint32_t* const ids = &vertex_ids_[vertex_count_];
  const uint32_t first_vertex = vertex_count_;
  const uint32_t first_serial = serial_;  // Earlier vertices may belong to other instances.
  const uint64_t reusable = debug(Debug::no_reuse) ? 0 : INT32_MAX;
  uint32_t added = 0;
  // Whether an index has been seen is too random to predict, so this loop has no branches.
  for (uint32_t element = 0; element < count; ++element) {
    const uint32_t id = index_at(element) + base_vertex;
    uint64_t& slot = recent_[(id ^ id >> 11) % std::tuple_size_v<decltype(recent_)>];
    const uint64_t earliest = uint64_t{id} << 32 | first_serial;
    const uint64_t seen_as = slot - earliest;
    const uint32_t is_new = seen_as >= reusable ? 1 : 0;
    const uint32_t number = (added & -is_new) | (static_cast<uint32_t>(seen_as) & (is_new - 1));
    ids[added] = id;
    added += is_new;
    slot = earliest + number;
    out[element] = first_vertex + number;
  }
  serial_ += added;
  vertex_count_ += added;
}

}  // namespace lp::driver
