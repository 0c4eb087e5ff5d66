#include "gallium/lanepipe/context/geometry_code.h"

#include <utility>

#include "gallium/lanepipe/geometry/cull.h"
#include "gallium/lanepipe/geometry/patch_routines.h"
#include "gallium/lanepipe/geometry/project.h"

namespace lp::driver {
namespace {

using Kind = VariantKey::Kind;

uint64_t id_of(const Shader* shader) { return shader ? shader->id() : 0; }

FetchKey fetch_key(const Bindings& bound, unsigned slot) {
  using Source = FetchKey::Source;
  if ((bound.enabled_arrays >> slot & 1) == 0) return {};
  const pipe::VertexArray& array = bound.arrays[slot];
  const Source source = array.divisor == 0   ? Source::per_vertex
                        : array.divisor == 1 ? Source::per_instance
                                             : Source::per_instances;
  return {source, array.buffer != nullptr, array.format};
}

const jit::Routine* routine_of(const std::shared_ptr<const Variant>& variant) {
  return variant ? variant->routine.get() : nullptr;
}

template <bool chooses_viewports>
const jit::Routine* project_routine() {
  static const jit::Routine* const routine = compile_project_routine(chooses_viewports).release();
  return routine;
}

}  // namespace

bool GeometrySelector::update(Changes changes) {
  const bool new_pipeline = changes.has(Change::pipeline);
  const auto is_stale = [&](Stage stage) { return new_pipeline || changes.has(of_stage(Change::units, stage)); };
  bool changed = false;
  if (new_pipeline) {
    changed |= select_linkage();
    changed |= select_cull();
  }
  if (is_stale(Stage::vertex) || changes.has(Change::vertex_formats)) changed |= select_vertex();
  if (is_stale(Stage::tess_control)) changed |= select_control();
  if (is_stale(Stage::tess_eval)) changed |= select_evaluation();
  if (is_stale(Stage::geometry)) changed |= select_geometry();
  return changed;
}

bool GeometrySelector::select_linkage() {
  LinkedShaders shaders = geometry_shaders(bound_);
  if (keys_.raster.shades) shaders.fragment = bound_.shader(Stage::fragment);
  key_.reset(Kind::linkage, keys_.geometry.linkage,
             std::array{shaders.vertex->id(), id_of(shaders.control), id_of(shaders.evaluation),
                        id_of(shaders.geometry), id_of(shaders.fragment)});
  return cache_.select(variants_.linkage, key_,
                       [&] { return Variant{.linkage = std::make_unique<Linkage>(keys_.geometry.linkage, shaders)}; });
}

bool GeometrySelector::select_vertex() {
  const std::shared_ptr<const Shader>& shader = bound_.stage(Stage::vertex).shader;
  fetches_.clear();
  for (const tgsi::Varying& input : shader->source().inputs) fetches_.push_back(fetch_key(bound_, input.index));
  // By what it stores, and not by the linkage: many fragment shaders ask the same of one vertex shader.
  const std::span rows = linkage().rows_after(Stage::vertex);
  key_.reset(Kind::vertex, shader->id()).add(std::span(fetches_)).add(units(Stage::vertex)).add(rows);
  return cache_.select(variants_.vertex, key_, [&] {
    return variant_of(shader, [&] { return compile_vertex_routine(*shader, rows, fetches_, units(Stage::vertex)); });
  });
}

bool GeometrySelector::select_control() {
  const Shader* evaluation = bound_.shader(Stage::tess_eval);
  if (!evaluation) return std::exchange(variants_.control, nullptr) != nullptr;
  const std::shared_ptr<const Shader>& shader = bound_.stage(Stage::tess_control).shader;
  key_.reset(Kind::control, linkage().id).add(units(Stage::tess_control));
  return cache_.select(variants_.control, key_, [&] {
    if (!shader) return Variant{compile_patch_copy_routine(*evaluation, linkage())};
    return variant_of(shader, [&] { return compile_control_routine(*shader, linkage(), units(Stage::tess_control)); });
  });
}

bool GeometrySelector::select_evaluation() {
  const std::shared_ptr<const Shader>& shader = bound_.stage(Stage::tess_eval).shader;
  if (!shader) return std::exchange(variants_.evaluation, nullptr) != nullptr;
  key_.reset(Kind::evaluation, linkage().id).add(units(Stage::tess_eval));
  return cache_.select(variants_.evaluation, key_, [&] {
    return variant_of(shader, [&] { return compile_evaluation_routine(*shader, linkage(), units(Stage::tess_eval)); });
  });
}

bool GeometrySelector::select_geometry() {
  const std::shared_ptr<const Shader>& shader = bound_.stage(Stage::geometry).shader;
  if (!shader) return std::exchange(variants_.geometry, nullptr) != nullptr;
  key_.reset(Kind::geometry, linkage().id).add(units(Stage::geometry));
  return cache_.select(variants_.geometry, key_, [&] {
    return variant_of(shader, [&] { return compile_geometry_routine(*shader, linkage(), units(Stage::geometry)); });
  });
}

bool GeometrySelector::select_cull() {
  const bool shades = keys_.raster.shades;
  return keys_.rasterises && cache_.select(variants_.cull, key_.reset(Kind::cull, shades),
                                           [&] { return Variant{compile_cull_routine(shades)}; });
}

GeometryCode GeometrySelector::code() const {
  const LinkedShaders shaders = geometry_shaders(bound_);
  return {.linkage = &linkage(),
          .last_stage = &shaders.last().source(),
          .vertex = routine_of(variants_.vertex),
          .control = routine_of(variants_.control),
          .evaluation = routine_of(variants_.evaluation),
          .geometry = routine_of(variants_.geometry),
          .project = linkage().viewport == no_row ? project_routine<false>() : project_routine<true>(),
          .cull = keys_.rasterises ? routine_of(variants_.cull) : nullptr,
          .tessellation = shaders.evaluation ? tessellation_mode(*shaders.evaluation) : TessellationMode{},
          .interpolates = keys_.raster.shades,
          .vertex_has_effects = shaders.vertex->info().has_side_effects()};
}

}  // namespace lp::driver
