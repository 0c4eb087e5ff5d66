#pragma once

#include <array>
#include <memory>
#include <vector>

#include "gallium/lanepipe/context/pipeline_keys.h"
#include "gallium/lanepipe/geometry/shader_routines.h"
#include "gallium/lanepipe/state/unit_keys.h"
#include "gallium/lanepipe/state/variants.h"

namespace lp::driver {

using UnitsByStage = std::array<UnitKeys, tgsi::stage_count>;

/// Finds or compiles the routines that run before the bins.
class GeometrySelector {
 public:
  struct Variants {
    std::shared_ptr<const Variant> linkage;
    std::shared_ptr<const Variant> vertex;
    std::shared_ptr<const Variant> control;
    std::shared_ptr<const Variant> evaluation;
    std::shared_ptr<const Variant> geometry;
    std::shared_ptr<const Variant> cull;
  };

  GeometrySelector(const Bindings& bound, const PipelineKeys& keys, const UnitsByStage& units, VariantCache& cache)
      : bound_(bound), keys_(keys), units_(units), cache_(cache) {}

  /// `changes` names only those units whose keys have changed. Returns whether code() may be different now.
  bool update(Changes changes);

  const Variants& variants() const { return variants_; }
  GeometryCode code() const;

 private:
  bool select_linkage();
  bool select_vertex();
  bool select_control();
  bool select_evaluation();
  bool select_geometry();
  bool select_cull();
  const UnitKeys& units(Stage stage) const { return units_[static_cast<size_t>(stage)]; }
  const Linkage& linkage() const { return *variants_.linkage->linkage; }

  const Bindings& bound_;
  const PipelineKeys& keys_;
  const UnitsByStage& units_;
  VariantCache& cache_;
  VariantKey key_;
  std::vector<FetchKey> fetches_;
  Variants variants_;
};

}  // namespace lp::driver
