#include "gallium/lanepipe/context/dispatcher.h"

#include <algorithm>

#include "gallium/lanepipe/compute/routine.h"
#include "gallium/lanepipe/context/stage_recorder.h"
#include "gallium/lanepipe/schedule/pool.h"
#include "gallium/lanepipe/statistics.h"

namespace lp::driver {

void Dispatcher::select_routine() {
  const std::shared_ptr<const Shader>& shader = bound_.stage(Stage::compute).shader;
  update_unit_keys(bound_, Stage::compute, units_);
  cache_.select(variant_, key_.reset(VariantKey::Kind::compute, shader->id()).add(units_),
                [&] { return variant_of(shader, [&] { return compile_compute_routine(*shader, units_); }); });
}

/// Into a scene of its own, since a workgroup keeps to no tile.
StageData Dispatcher::record() {
  prepare_units(bound_, Stage::compute, queue_);
  queue_.submit();
  const StageBindings& bound = bound_.stage(Stage::compute);
  StageRecorder recorder;
  recorder.record_constants(bound, queue_.scene().arena());
  recorder.record_buffers(bound, queue_);
  recorder.record_units(bound, queue_);
  return recorder.data();
}

void Dispatcher::dispatch(const std::array<uint32_t, 3>& groups) {
  // Enough tasks to even out groups that differ in cost.
  constexpr uint64_t tasks_per_thread = 32;
  select_routine();
  const Grid grid{record(), groups};
  const uint64_t total = uint64_t{groups[0]} * groups[1] * groups[2];
  count(Counter::workgroups, total);
  const uint64_t per_task = std::max<uint64_t>(divide_up(total, tasks_per_thread * pool().thread_count()),
                                               groups_side_by_side(*variant_->shader, variant_->routine->lanes()));
  queue_.run_in_parallel(static_cast<uint32_t>(divide_up(total, per_task)), [&](uint32_t task) {
    run_groups(*variant_->routine, *variant_->shader, grid, task * per_task, std::min((task + 1) * per_task, total));
  });
}

}  // namespace lp::driver
