#pragma once

#include <array>
#include <memory>
#include <vector>

#include "gallium/lanepipe/context/pipeline_keys.h"
#include "gallium/lanepipe/geometry/shader_routines.h"
#include "gallium/lanepipe/state/variants.h"

namespace lp::driver {

/// Finds or compiles the routines for a context's state.
class CodeSelector {
 public:
  /// What must be kept for as long as a draw may run.
  struct Variants {
    std::shared_ptr<const Variant> linkage;
    std::shared_ptr<const Variant> vertex;
    std::shared_ptr<const Variant> geometry;
    std::shared_ptr<const Variant> cull;
    std::shared_ptr<const Variant> raster;
    std::shared_ptr<const Variant> shade;
  };

  /// Returns whether geometry_code() or fragment_code() may be different now.
  bool update(const Bindings& bound, Changes changes);

  const PipelineKeys& keys() const { return keys_; }
  const Variants& variants() const { return variants_; }
  GeometryCode geometry_code(const Bindings& bound) const;
  FragmentCode fragment_code() const;

 private:
  bool update_sampler_keys(const Bindings& bound, DrawStage stage);
  bool select_linkage(const Bindings& bound);
  bool select_vertex(const Bindings& bound);
  bool select_geometry(const Bindings& bound);
  bool select_fixed_routines();
  bool select_shade(const Bindings& bound);
  std::span<const SamplerKey> samplers(DrawStage stage) const { return samplers_[static_cast<size_t>(stage)]; }
  const Linkage& linkage() const { return *variants_.linkage->linkage; }

  VariantCache cache_;
  VariantKey key_;
  PipelineKeys keys_;
  std::array<std::vector<SamplerKey>, draw_stages.size()> samplers_;
  std::vector<FetchKey> fetches_;
  Variants variants_;
};

}  // namespace lp::driver
