#include "gallium/lanepipe/context/code.h"

#include <utility>

#include "gallium/lanepipe/context/units.h"
#include "gallium/lanepipe/raster/raster.h"
#include "gallium/lanepipe/raster/shade.h"

namespace lp::driver {

using Kind = VariantKey::Kind;

bool CodeSelector::update(Changes changes) {
  bool changed = false;
  if (changes.has(Change::pipeline)) {
    const PipelineKeys old = std::exchange(keys_, PipelineKeys(bound_));
    changed = keys_.rasterises != old.rasterises || keys_.raster.shades != old.raster.shades ||
              keys_.fragment != old.fragment;
    changed |= select_raster();
  }
  for (const Stage stage : draw_stages) {
    const Change change = of_stage(Change::units, stage);
    if (changes.has(change) && !update_unit_keys(bound_, stage, units(stage))) changes.set(change, false);
  }
  changed |= geometry_.update(changes);
  if (changes.has_any({Change::pipeline, of_stage(Change::units, Stage::fragment)})) changed |= select_shade();
  return changed;
}

bool CodeSelector::select_raster() {
  return keys_.rasterises && cache_.select(raster_, key_.reset(Kind::raster, keys_.raster), [&] {
    return Variant{.late = std::make_unique<LateRoutine>([key = keys_.raster] { return compile_raster_routine(key); })};
  });
}

bool CodeSelector::select_shade() {
  if (!keys_.raster.shades) return false;
  const std::shared_ptr<const Shader>& shader = bound_.stage(Stage::fragment).shader;
  key_.reset(Kind::shade, shader->id(), keys_.shade).add(units(Stage::fragment));
  return cache_.select(shade_, key_, [&] {
    return late_variant_of(shader, [&shader = *shader, key = keys_.shade, units = units(Stage::fragment)] {
      return compile_shade_routine(shader, key, units);
    });
  });
}

FragmentCode CodeSelector::fragment_code() const {
  FragmentCode code = keys_.fragment;
  if (keys_.rasterises) code.raster = raster_->best_routine();
  if (keys_.raster.shades) code.shade = shade_->best_routine();
  return code;
}

std::array<const LateRoutine*, 2> CodeSelector::late_routines() const {
  return {keys_.raster.shades ? shade_->late.get() : nullptr, keys_.rasterises ? raster_->late.get() : nullptr};
}

}  // namespace lp::driver
