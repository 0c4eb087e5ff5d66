#pragma once

#include <array>
#include <memory>

#include "gallium/lanepipe/context/geometry_code.h"

namespace lp::driver {

/// Finds or compiles the routines for a context's state.
class CodeSelector {
 public:
  /// What must be kept for as long as a draw may run.
  struct Variants {
    GeometrySelector::Variants geometry;
    std::shared_ptr<const Variant> raster;
    std::shared_ptr<const Variant> shade;
  };

  CodeSelector(const Bindings& bound, VariantCache& cache) : bound_(bound), cache_(cache) {}

  /// Returns whether geometry_code() or fragment_code() may be different now.
  bool update(Changes changes);

  const PipelineKeys& keys() const { return keys_; }
  Variants variants() const { return {geometry_.variants(), raster_, shade_}; }
  GeometryCode geometry_code() const { return geometry_.code(); }
  FragmentCode fragment_code() const;
  /// Those of fragment_code() that may not have been compiled yet, or null.
  std::array<const LateRoutine*, 2> late_routines() const;

 private:
  bool select_raster();
  bool select_shade();
  UnitKeys& units(Stage stage) { return units_[static_cast<size_t>(stage)]; }

  const Bindings& bound_;
  VariantCache& cache_;
  VariantKey key_;
  PipelineKeys keys_;
  UnitsByStage units_;
  GeometrySelector geometry_{bound_, keys_, units_, cache_};
  std::shared_ptr<const Variant> raster_;
  std::shared_ptr<const Variant> shade_;
};

}  // namespace lp::driver
