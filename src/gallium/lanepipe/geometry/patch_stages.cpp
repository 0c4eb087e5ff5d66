#include "gallium/lanepipe/geometry/patch_stages.h"

#include <algorithm>
#include <bit>

#include "gallium/lanepipe/geometry/patch_routines.h"

namespace lp::driver {
namespace {

using pipe::QueryKind;

pipe::TessellationLevels levels_in(const RowData* chunk, unsigned lane) {
  const auto row = [&](unsigned index) { return chunk[index].lanes[lane]; };
  constexpr unsigned outer = PatchLayout::outer_levels;
  constexpr unsigned inner = PatchLayout::inner_levels;
  return {{row(outer), row(outer + 1), row(outer + 2), row(outer + 3)}, {row(inner), row(inner + 1)}};
}

}  // namespace

void run_control_stage(const DrawState& draw, Vertices& vertices, const Primitives& inputs, Patches& out) {
  const GeometryCode& code = *draw.code;
  const PatchLayout& layout = code.linkage->patch;
  const size_t rows = layout.row_count;
  const unsigned lanes = code.control->lanes();
  out.rows.resize(rows * divide_up(inputs.count, chunk_vertices));
  out.kept.reserve(inputs.count);
  for (uint32_t first = 0; first < inputs.count; first += lanes) {
    RowData* const chunk = &out.rows[first / chunk_vertices * rows];
    ControlCall call{.in = vertices.data(),
                     .out = &chunk->lanes[first % chunk_vertices],
                     .count = std::min(lanes, inputs.count - first)};
    for (unsigned corner = 0; corner < inputs.corner_count; ++corner) {
      for (uint32_t lane = 0; lane < call.count; ++lane) {
        call.corners[corner][lane] = vertices.offset(inputs.corners[corner][first + lane]);
      }
    }
    std::copy_n(&inputs.ids[first], call.count, call.ids.begin());
    code.control->run_together(layout.has_control ? layout.vertices : 1, &draw, &call);

    for (uint32_t number = first; number < first + call.count; ++number) {
      const unsigned lane = number % chunk_vertices;
      chunk[PatchLayout::id].lanes[lane] = std::bit_cast<float>(inputs.ids[number]);
      if (const std::optional<Division> division = Division::of(code.tessellation, levels_in(chunk, lane))) {
        out.kept.push_back({*division, division->primitive_count(), inputs.ids[number], number});
      }
    }
  }
  if (draw.ordered && layout.has_control) draw.ordered->count(QueryKind::control_patches) += inputs.count;
}

void EvaluationStage::run(const DrawState& draw, const PatchWork& work, Vertices& vertices, Primitives& primitives,
                          FunctionRef<void()> next) {
  draw_ = &draw;
  vertices_ = &vertices;
  primitives_ = &primitives;
  waiting_ = 0;
  const Linkage& linkage = *draw.code->linkage;
  const Patches::Patch* patch = &work.patches->kept[work.first_patch];
  uint32_t first = work.first_primitive;
  for (uint32_t left = work.primitive_count; left != 0;) {
    vertices.reset(linkage.rows_after(tgsi::Stage::tess_eval).size());
    primitives.reset(draw.code->tessellation.corners());
    for (bool is_enough = false; !is_enough; ++patch, first = 0) {
      const uint32_t count = std::min(left, patch->primitive_count - first);
      add_patch(*patch, first, count);
      left -= count;
      is_enough = left == 0 || primitives.count >= Batch::max_primitives;
      const size_t chunk = patch->number / chunk_vertices;
      if (is_enough || patch[1].number / chunk_vertices != chunk) {
        evaluate(&work.patches->rows[chunk * linkage.patch.row_count]);
      }
    }
    next();
  }
}

void EvaluationStage::add_patch(const Patches::Patch& patch, uint32_t first, uint32_t count) {
  if (division_ != patch.division) tessellate(division_.emplace(patch.division), mesh_);
  const uint32_t before = waiting_;
  make_room(u_, before + mesh_.vertex_count);
  make_room(v_, before + mesh_.vertex_count);
  make_room(lanes_, before + mesh_.vertex_count);
  Primitives& out = *primitives_;
  out.reserve(out.count + count);
  count == mesh_.primitive_count ? add_whole_mesh(vertices_->count())
                                 : add_part_of_mesh(vertices_->count(), first, count);
  std::fill(&lanes_[before], &lanes_[waiting_], patch.number % chunk_vertices);
  std::fill_n(&out.ids[out.count], count, patch.id);
  std::fill_n(&out.flags[out.count], count, Primitives::outline | Primitives::restarts_stipple);
  out.count += count;
}

/// `first_vertex` is the number that the first of the waiting vertices will have.
void EvaluationStage::add_whole_mesh(uint32_t first_vertex) {
  const uint32_t shift = first_vertex + waiting_;
  std::copy_n(mesh_.u.begin(), mesh_.vertex_count, &u_[waiting_]);
  std::copy_n(mesh_.v.begin(), mesh_.vertex_count, &v_[waiting_]);
  waiting_ += mesh_.vertex_count;
  for (unsigned corner = 0; corner < primitives_->corner_count; ++corner) {
    const uint16_t* const from = mesh_.corners[corner].data();
    std::transform(from, from + mesh_.primitive_count, &primitives_->corners[corner][primitives_->count],
                   [shift](uint32_t vertex) { return vertex + shift; });
  }
}

/// Takes only the vertices that those primitives use.
void EvaluationStage::add_part_of_mesh(uint32_t first_vertex, uint32_t first, uint32_t count) {
  constexpr uint32_t unused = ~0U;
  renumbered_.assign(mesh_.vertex_count, unused);
  for (uint32_t index = 0; index < count; ++index) {
    for (unsigned corner = 0; corner < primitives_->corner_count; ++corner) {
      const uint32_t vertex = mesh_.corners[corner][first + index];
      if (renumbered_[vertex] == unused) {
        u_[waiting_] = mesh_.u[vertex];
        v_[waiting_] = mesh_.v[vertex];
        renumbered_[vertex] = first_vertex + waiting_++;
      }
      primitives_->corners[corner][primitives_->count + index] = renumbered_[vertex];
    }
  }
}

/// The last vertex is repeated to fill its chunk, since every vertex is projected.
void EvaluationStage::evaluate(const RowData* chunk) {
  const uint32_t count = std::exchange(waiting_, 0);
  std::fill_n(&u_[count], chunk_vertices, u_[count - 1]);
  std::fill_n(&v_[count], chunk_vertices, v_[count - 1]);
  std::fill_n(&lanes_[count], chunk_vertices, lanes_[count - 1]);
  const uint32_t first = vertices_->add(align_up(count, chunk_vertices));
  const EvaluationCall call{u_.data(), v_.data(), lanes_.data(), chunk->lanes.data(), &vertices_->at(first, 0), count};
  (*draw_->code->evaluation)(draw_, &call);
  if (draw_->ordered) draw_->ordered->count(QueryKind::evaluation_invocations) += count;
}

}  // namespace lp::driver
