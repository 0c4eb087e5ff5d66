#include "gallium/lanepipe/context/geometry_code.h"

#include <utility>

#include "gallium/lanepipe/geometry/cull.h"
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
  if (is_stale(Stage::geometry)) changed |= select_geometry();
  return changed;
}

bool GeometrySelector::select_linkage() {
  const Shader* vertex = bound_.shader(Stage::vertex);
  const Shader* geometry = bound_.shader(Stage::geometry);
  const Shader* fragment = keys_.raster.shades ? bound_.shader(Stage::fragment) : nullptr;
  key_.reset(Kind::linkage, keys_.geometry.linkage, vertex->id(), id_of(geometry), id_of(fragment));
  return cache_.select(variants_.linkage, key_, [&] {
    return Variant{.linkage = std::make_unique<Linkage>(keys_.geometry.linkage, *vertex, geometry, fragment)};
  });
}

bool GeometrySelector::select_vertex() {
  const std::shared_ptr<const Shader>& shader = bound_.stage(Stage::vertex).shader;
  fetches_.clear();
  for (const tgsi::Varying& input : shader->source().inputs) fetches_.push_back(fetch_key(bound_, input.index));
  // By what it stores, and not by the linkage: many fragment shaders ask the same of one vertex shader.
  const std::span rows(bound_.shader(Stage::geometry) ? linkage().geometry_rows : linkage().rows);
  key_.reset(Kind::vertex, shader->id()).add(std::span(fetches_)).add(units(Stage::vertex)).add(rows);
  return cache_.select(variants_.vertex, key_, [&] {
    return variant_of(shader, [&] { return compile_vertex_routine(*shader, rows, fetches_, units(Stage::vertex)); });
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
  static const jit::Routine* const project = compile_project_routine().release();
  const Shader* geometry = bound_.shader(Stage::geometry);
  return {.linkage = &linkage(),
          .last_stage = &(geometry ? geometry : bound_.shader(Stage::vertex))->source(),
          .vertex = variants_.vertex->routine.get(),
          .geometry = geometry ? variants_.geometry->routine.get() : nullptr,
          .project = project,
          .cull = keys_.rasterises ? variants_.cull->routine.get() : nullptr,
          .interpolates = keys_.raster.shades};
}

}  // namespace lp::driver
