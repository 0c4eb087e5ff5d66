#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "gallium/lanepipe/context/units.h"
#include "gallium/lanepipe/state/variants.h"

namespace lp::driver {

/// Runs a context's compute shader on all threads, and waits for it: a barrier nearly always comes next.
class Dispatcher {
 public:
  Dispatcher(const Bindings& bound, VariantCache& cache, Queue& queue) : bound_(bound), cache_(cache), queue_(queue) {}

  void dispatch(const std::array<uint32_t, 3>& groups);

 private:
  void select_routine();
  StageData record();

  const Bindings& bound_;
  VariantCache& cache_;
  Queue& queue_;
  VariantKey key_;
  UnitKeys units_;
  std::shared_ptr<const Variant> variant_;
};

}  // namespace lp::driver
