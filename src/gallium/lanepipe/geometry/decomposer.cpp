#include "gallium/lanepipe/geometry/decomposer.h"

#include <algorithm>
#include <cmath>

#include "gallium/lanepipe/geometry/assemble.h"

namespace lp::driver {

using pipe::Fill;
using Origin = TriangleKind::Origin;

bool fills_all(const pipe::Rasterizer& rasterizer) {
  return (rasterizer.cull_front || rasterizer.fill_front == Fill::solid) &&
         (rasterizer.cull_back || rasterizer.fill_back == Fill::solid);
}

Decomposer::Decomposer(const DrawState& draw, Vertices& vertices, PlainTriangles& out)
    : draw_(draw),
      state_(*draw.primitive),
      rasterizer_(state_.rasterizer),
      linkage_(*draw.code->linkage),
      sink_(draw.ordered ? draw.ordered->sink : nullptr),
      all_filled_(fills_all(rasterizer_) && !sink_),
      cull_planes_(~0U << (plane_user + linkage_.clip_distances)),
      vertices_(vertices),
      out_(out),
      clipper_(draw, vertices),
      widener_(draw, vertices, out.triangles) {
  out.triangles.reset(3);
  out.groups.clear();
}

void Decomposer::decompose(const Primitives& primitives) {
  const unsigned corners = primitives.corner_count;
  const bool has_destinations = linkage_.layer != no_row || linkage_.viewport != no_row;
  for (uint32_t index = 0; index < primitives.count; ++index) {
    if (corners == 3 && all_filled_ && !has_destinations) index = pass_uncut(primitives, index);
    if (index == primitives.count) break;
    const auto corner = [&](unsigned which) { return primitives.corners[which][index]; };
    parent_ = {corner(rasterizer_.provoke_first ? 0 : corners - 1), primitives.ids[index]};
    back_facing_ = false;
    if (has_destinations) choose_destination();
    if (primitives.flags[index] & Primitives::restarts_stipple) {
      restarts_stipple_ = true;
      widener_.restart_stipple();
    }
    if (corners == 3) {
      triangle({corner(0), corner(1), corner(2)}, primitives.flags[index]);
    } else if (corners == 2) {
      std::array ends{corner(0), corner(1)};
      const std::array codes{vertices_.outcode(ends[0]), vertices_.outcode(ends[1])};
      if ((codes[0] & codes[1] & cull_planes_) != 0) continue;
      // The guard planes come after those of the view, and cut only where a viewport reaches beyond them.
      if (clipper_.clip(ends, (codes[0] | codes[1]) & ~(cull_planes_ | (sink_ ? guard_planes : 0))))
        line(ends[0], ends[1]);
    } else if ((vertices_.outcode(corner(0)) & ~guard_planes) == 0) {
      point(corner(0));
    }
  }
}

/// What triangle() would do with the filled triangles from `index` on, until one needs cutting. Returns that one.
uint32_t Decomposer::pass_uncut(const Primitives& triangles, uint32_t index) {
  choose_kind(Origin::polygon);
  Primitives& out = out_.triangles;
  out.reserve(out.count + triangles.count - index);
  const unsigned provoking = rasterizer_.provoke_first ? 0 : 2;
  const uint32_t cutting = ~(view_planes | cull_planes_);
  uint32_t kept = out.count;
  for (const uint32_t end = triangles.count; index < end; ++index) {
    uint32_t of_all = ~0U;
    uint32_t of_any = 0;
#pragma GCC unroll 3
    for (unsigned corner = 0; corner < 3; ++corner) {
      const uint32_t vertex = triangles.corners[(provoking + corner) % 3][index];
      out.corners[corner][kept] = vertex;
      of_all &= vertices_.outcode(vertex);
      of_any |= vertices_.outcode(vertex);
    }
    if ((of_any & cutting) != 0 && of_all == 0) break;
    out.ids[kept] = triangles.ids[index];
    kept += of_all == 0 ? 1 : 0;
  }
  out.count = kept;
  return index;
}

void Decomposer::triangle(const std::array<uint32_t, 3>& corners, uint8_t flags) {
  const std::array codes{vertices_.outcode(corners[0]), vertices_.outcode(corners[1]), vertices_.outcode(corners[2])};
  if ((codes[0] & codes[1] & codes[2]) != 0) return;
  const uint32_t planes =
      (codes[0] | codes[1] | codes[2]) & ~((all_filled_ ? view_planes : guard_planes) | cull_planes_);
  if (all_filled_ && planes == 0) {
    choose_kind(Origin::polygon);
    return out_.triangles.add(rasterizer_.provoke_first ? corners : std::array{corners[2], corners[0], corners[1]},
                              parent_.id);
  }

  Polygon polygon;
  const bool reads_flags = linkage_.edge_flag != no_row && has_edge_flags(draw_.topology);
  for (const uint32_t vertex : corners) {
    const bool flagged = !reads_flags || vertices_.at(vertex, linkage_.edge_flag) != 0;
    polygon.corners[polygon.count] = {vertex, flagged && (flags >> polygon.count & 1) != 0};
    ++polygon.count;
  }
  if (!clipper_.clip(polygon, planes)) return;
  if (all_filled_) return fill(polygon);

  // A polygon with no area still has an outline. It faces back (GL 4.6, section 14.6.1).
  const double area = signed_area(polygon);
  back_facing_ = rasterizer_.front_ccw ? area <= 0 : area >= 0;
  if (back_facing_ ? rasterizer_.cull_back : rasterizer_.cull_front) return;
  const Fill mode = back_facing_ ? rasterizer_.fill_back : rasterizer_.fill_front;
  mode == Fill::solid ? fill(polygon) : outline(polygon, mode);
}

void Decomposer::fill(const Polygon& polygon) {
  if (sink_) return send_to_sink(std::span(polygon.corners).first(polygon.count));
  choose_kind(Origin::polygon);
  const uint32_t hub = with_flat_rows(polygon.corners[0].vertex);
  for (unsigned index = 2; index < polygon.count; ++index) {
    out_.triangles.add(std::array{hub, polygon.corners[index - 1].vertex, polygon.corners[index].vertex}, parent_.id);
  }
}

void Decomposer::outline(const Polygon& polygon, Fill mode) {
  if (rasterizer_.offset[static_cast<size_t>(mode)]) parent_.depth_offset = depth_offset(polygon);
  for (unsigned index = 0; index < polygon.count; ++index) {
    const Polygon::Corner& corner = polygon.corners[index];
    if (!corner.outline) continue;
    mode == Fill::line ? line(corner.vertex, polygon.corners[(index + 1) % polygon.count].vertex)
                       : point(corner.vertex);
  }
}

void Decomposer::line(uint32_t from, uint32_t to) {
  if (sink_) return send_to_sink(std::array<Polygon::Corner, 2>{{{from}, {to}}});
  choose_kind(back_facing_ ? Origin::back : Origin::front);
  widener_.line(from, to, parent_);
}

void Decomposer::point(uint32_t vertex) {
  if (sink_) return send_to_sink(std::array<Polygon::Corner, 1>{{{vertex}}});
  choose_kind(back_facing_ ? Origin::back : Origin::front);
  widener_.point(vertex, parent_);
}

/// A layer or viewport that does not exist means the first.
void Decomposer::choose_destination() {
  const auto choice = [&](Row row, size_t count) {
    const uint32_t asked = row == no_row ? 0 : vertices_.integer(parent_.provoking, row);
    return asked < count ? asked : 0;
  };
  kind_.layer = choice(linkage_.layer, state_.layers);
  kind_.viewport = static_cast<uint8_t>(choice(linkage_.viewport, pipe::max_viewports));
  clipper_.set_projection(state_.views[kind_.viewport].projection);
}

void Decomposer::choose_kind(Origin origin) {
  kind_.origin = origin;
  if (out_.groups.empty() || out_.groups.back().kind != kind_) out_.groups.push_back({kind_, out_.triangles.count});
}

/// A copy of a vertex that can provoke in place of the primitive's own.
uint32_t Decomposer::with_flat_rows(uint32_t vertex) {
  const uint32_t copy = vertices_.add(1);
  vertices_.place(copy) = vertices_.place(vertex);
  for (unsigned row = 0; row < linkage_.rows.size(); ++row) {
    const bool flat = linkage_.rows[row].interpolation == tgsi::Interpolation::flat;
    vertices_.at(copy, row) = vertices_.at(flat ? parent_.provoking : vertex, row);
  }
  return copy;
}

double Decomposer::signed_area(const Polygon& polygon) {
  int64_t sum = 0;
  for (unsigned index = 0; index < polygon.count; ++index) {
    const Place& here = vertices_.place(polygon.corners[index].vertex);
    const Place& next = vertices_.place(polygon.corners[(index + 1) % polygon.count].vertex);
    sum += int64_t{here.x} * next.y - int64_t{next.x} * here.y;
  }
  return static_cast<double>(sum);
}

/// GL 4.6, section 14.6.5. The slopes come from the polygon's normal, summed edge by edge.
float Decomposer::depth_offset(const Polygon& polygon) {
  double along_x = 0;
  double along_y = 0;
  float deepest = 0;
  for (unsigned index = 0; index < polygon.count; ++index) {
    const Place& here = vertices_.place(polygon.corners[index].vertex);
    const Place& next = vertices_.place(polygon.corners[(index + 1) % polygon.count].vertex);
    along_x += (double{here.z} + next.z) * (here.y - next.y);
    along_y += (double{here.z} + next.z) * (here.x - next.x);
    deepest = std::max(deepest, std::abs(here.z));
  }
  const double area = std::abs(signed_area(polygon));
  const double slope = area == 0 ? 0 : std::max(std::abs(along_x), std::abs(along_y)) / area * subpixels;
  const float unit =
      state_.depth_unit != 0 ? state_.depth_unit : std::ldexp(1.0F, std::ilogb(deepest + 0x1p-100F) - 23);
  const float offset = static_cast<float>(slope) * rasterizer_.offset_factor + unit * rasterizer_.offset_units;
  const float limit = rasterizer_.offset_clamp;
  return limit > 0 ? std::min(offset, limit) : limit < 0 ? std::max(offset, limit) : offset;
}

void Decomposer::send_to_sink(std::span<const Polygon::Corner> corners) {
  const std::vector<tgsi::Varying>& declared = draw_.code->last_stage->outputs;
  std::vector<pipe::Vec4> outputs(corners.size() * declared.size());
  std::vector<pipe::SinkVertex> sent;
  for (const Polygon::Corner& corner : corners) {
    const uint32_t vertex = with_flat_rows(corner.vertex);
    const std::span values = std::span(outputs).subspan(sent.size() * declared.size(), declared.size());
    for (size_t output = 0; output < declared.size(); ++output) {
      size_t source = output;
      if (back_facing_ && rasterizer_.two_sided_color && declared[output].semantic == tgsi::Semantic::color) {
        const auto back = std::ranges::find_if(declared, [&](const tgsi::Varying& other) {
          return other.semantic == tgsi::Semantic::back_color && other.index == declared[output].index;
        });
        if (back != declared.end()) source = back - declared.begin();
      }
      for (size_t axis = 0; axis < 4; ++axis)
        values[output][axis] = vertices_.at(vertex, linkage_.outputs[source][axis]);
    }
    const float w = vertices_.at(vertex, 3);
    const Projection& projection = state_.views[kind_.viewport].projection;
    const auto window = [&](unsigned axis) {
      return (vertices_.at(vertex, axis) / w * projection.scale[axis] + projection.translate[axis]) / subpixels;
    };
    sent.push_back({{window(0), window(1), vertices_.place(vertex).z + parent_.depth_offset, w}, values});
  }
  sink_->primitive(sent, std::exchange(restarts_stipple_, false));
}

}  // namespace lp::driver
