#include "gallium/lanepipe/context/code.h"

#include <bit>
#include <cstring>

#include "gallium/lanepipe/geometry/cull.h"
#include "gallium/lanepipe/geometry/project.h"
#include "gallium/lanepipe/raster/raster.h"
#include "gallium/lanepipe/raster/shade.h"
#include "gallium/lanepipe/resource/texture.h"
#include "util/threads.h"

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

bool same_work(const FragmentCode& a, const FragmentCode& b) {
  return a.raster_targets == b.raster_targets && a.shade_targets == b.shade_targets && a.is_late == b.is_late &&
         a.hides == b.hides;
}

Variant variant_of(const std::shared_ptr<const Shader>& shader, FunctionRef<std::unique_ptr<jit::Routine>()> compile) {
  Variant variant{.shader = shader};
  with_stack_for(shader->info().regions, [&] { variant.routine = compile(); });
  return variant;
}

}  // namespace

bool CodeSelector::update(const Bindings& bound, Changes changes) {
  const bool new_pipeline = changes.has(Change::pipeline);
  const auto has_new_samplers = [&](DrawStage stage) {
    return changes.has(of_stage(Change::samplers, stage)) && update_sampler_keys(bound, stage);
  };
  bool changed = false;
  if (new_pipeline) {
    const PipelineKeys old = std::exchange(keys_, PipelineKeys(bound));
    changed = keys_.rasterises != old.rasterises || keys_.raster.shades != old.raster.shades ||
              !same_work(keys_.fragment, old.fragment);
    changed |= select_linkage(bound);
    changed |= select_fixed_routines();
  }
  if (has_new_samplers(DrawStage::vertex) || new_pipeline || changes.has(Change::vertex_formats))
    changed |= select_vertex(bound);
  if (has_new_samplers(DrawStage::geometry) || new_pipeline) changed |= select_geometry(bound);
  if (has_new_samplers(DrawStage::fragment) || new_pipeline) changed |= select_shade(bound);
  return changed;
}

bool CodeSelector::update_sampler_keys(const Bindings& bound, DrawStage stage) {
  const Shader* shader = bound.shader(stage);
  const uint32_t units = shader ? shader->info().samplers : 0;
  std::vector<SamplerKey>& keys = samplers_[static_cast<size_t>(stage)];
  bool changed = keys.size() != std::bit_width(units);
  keys.resize(std::bit_width(units));
  for (unsigned unit = 0; unit < keys.size(); ++unit) {
    SamplerKey key;
    if (units >> unit & 1) {
      const auto& [view, state] = bound.stage(stage).samplers[unit];
      key = make_sampler_key(shader->source().samplers[unit], view, state,
                             view.texture ? &driver_texture(*view.texture).layout() : nullptr);
      key.on_demand = bound.samples_sparsely(stage, view);
    }
    changed |= std::exchange(keys[unit], key) != key;
  }
  return changed;
}

bool CodeSelector::select_linkage(const Bindings& bound) {
  const Shader* vertex = bound.shader(DrawStage::vertex);
  const Shader* geometry = bound.shader(DrawStage::geometry);
  const Shader* fragment = keys_.raster.shades ? bound.shader(DrawStage::fragment) : nullptr;
  key_.reset(Kind::linkage, keys_.linkage, vertex->id(), id_of(geometry), id_of(fragment));
  return cache_.select(variants_.linkage, key_, [&] {
    return Variant{.linkage = std::make_unique<Linkage>(keys_.linkage, *vertex, geometry, fragment)};
  });
}

bool CodeSelector::select_vertex(const Bindings& bound) {
  const std::shared_ptr<const Shader>& shader = bound.stage(DrawStage::vertex).shader;
  fetches_.clear();
  for (const tgsi::Varying& input : shader->source().inputs) fetches_.push_back(fetch_key(bound, input.index));
  // By what it stores, and not by the linkage: many fragment shaders ask the same of one vertex shader.
  const std::span rows(bound.shader(DrawStage::geometry) ? linkage().geometry_rows : linkage().rows);
  key_.reset(Kind::vertex, shader->id()).add(std::span(fetches_)).add(samplers(DrawStage::vertex)).add(rows);
  return cache_.select(variants_.vertex, key_, [&] {
    return variant_of(shader,
                      [&] { return compile_vertex_routine(*shader, rows, fetches_, samplers(DrawStage::vertex)); });
  });
}

bool CodeSelector::select_geometry(const Bindings& bound) {
  const std::shared_ptr<const Shader>& shader = bound.stage(DrawStage::geometry).shader;
  if (!shader) return std::exchange(variants_.geometry, nullptr) != nullptr;
  key_.reset(Kind::geometry, linkage().id).add(samplers(DrawStage::geometry));
  return cache_.select(variants_.geometry, key_, [&] {
    return variant_of(shader,
                      [&] { return compile_geometry_routine(*shader, linkage(), samplers(DrawStage::geometry)); });
  });
}

bool CodeSelector::select_fixed_routines() {
  if (!keys_.rasterises) return false;
  const RasterKey& raster = keys_.raster;
  const bool new_cull = cache_.select(variants_.cull, key_.reset(Kind::cull, raster.shades),
                                      [&] { return Variant{compile_cull_routine(raster.shades)}; });
  return cache_.select(variants_.raster, key_.reset(Kind::raster, raster), [&] {
    return Variant{compile_raster_routine(raster)};
  }) || new_cull;
}

bool CodeSelector::select_shade(const Bindings& bound) {
  if (!keys_.raster.shades) return false;
  const std::shared_ptr<const Shader>& shader = bound.stage(DrawStage::fragment).shader;
  key_.reset(Kind::shade, shader->id(), keys_.shade).add(samplers(DrawStage::fragment));
  return cache_.select(variants_.shade, key_, [&] {
    return variant_of(shader,
                      [&] { return compile_shade_routine(*shader, keys_.shade, samplers(DrawStage::fragment)); });
  });
}

GeometryCode CodeSelector::geometry_code(const Bindings& bound) const {
  static const jit::Routine* const project = compile_project_routine().release();
  const Shader* geometry = bound.shader(DrawStage::geometry);
  return {.linkage = &linkage(),
          .last_stage = &(geometry ? geometry : bound.shader(DrawStage::vertex))->source(),
          .vertex = variants_.vertex->routine.get(),
          .geometry = geometry ? variants_.geometry->routine.get() : nullptr,
          .project = project,
          .cull = keys_.rasterises ? variants_.cull->routine.get() : nullptr,
          .interpolates = keys_.raster.shades};
}

FragmentCode CodeSelector::fragment_code() const {
  FragmentCode code = keys_.fragment;
  if (keys_.rasterises) code.raster = variants_.raster->routine.get();
  if (keys_.raster.shades) code.shade = variants_.shade->routine.get();
  return code;
}

}  // namespace lp::driver
