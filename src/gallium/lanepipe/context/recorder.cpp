#include "gallium/lanepipe/context/recorder.h"

#include <algorithm>
#include <utility>

#include "gallium/lanepipe/context/units.h"
#include "gallium/lanepipe/context/values.h"
#include "gallium/lanepipe/schedule/pool.h"

namespace lp::driver {
namespace {

uint32_t targets_of(const PipelineKeys& keys) {
  return keys.rasterises ? keys.fragment.raster_targets | keys.fragment.shade_targets : 0;
}

}  // namespace

const PipelineKeys& Recorder::keys() {
  constexpr Changes only_data{Change::vertex_inputs, of_stage(Change::constants, Stage::vertex),
                              of_stage(Change::constants, Stage::fragment)};
  if ((changes_ | only_data) != only_data) {
    // An update that runs out of memory leaves everything to be selected and recorded again.
    const bool was_stale = std::exchange(code_is_stale_, true);
    const Changes changes = std::exchange(changes_, Changes::all());
    code_is_stale_ = code_.update(changes) || was_stale;
    changes_ = changes;
  }
  stale_ |= std::exchange(changes_, {});
  return code_.keys();
}

bool Recorder::has_new_units(Stage stage) const {
  const bool runs = stage == Stage::fragment ? code_.keys().raster.shades : bound_.shader(stage) != nullptr;
  return runs && (code_is_stale_ || stale_.has(of_stage(Change::units, stage)));
}

/// Ends the open scene if the draw cannot join it.
void Recorder::prepare_scene() {
  queue_.submit_if_due();
  if (!is_in_open_scene()) stale_ = Changes::all();
  if (stale_.has_any({Change::framebuffer, Change::resources})) targets_in_use_ = 0;
  for (const Stage stage : draw_stages) {
    if (has_new_units(stage)) prepare_units(bound_, stage, queue_);
  }
  for (const unsigned target : SetBits(targets_of(code_.keys()) & ~targets_in_use_)) {
    queue_.prepare_to_write(driver_texture(*bound_.target(target).texture));
  }
  if (is_in_open_scene()) return;
  scene_number_ = queue_.scene().number();
  stale_ = Changes::all();
  code_is_stale_ = true;
  targets_in_use_ = 0;
  for (StageRecorder& stage : stages_) stage.forget_buffers();
}

const DrawState& Recorder::record() {
  prepare_scene();
  const uint64_t scene_number = std::exchange(scene_number_, 0);  // A record that fails leaves nothing to build on.
  Arena& arena = queue_.scene().arena();
  const bool new_units = std::ranges::any_of(draw_stages, [&](Stage stage) { return has_new_units(stage); });
  if (code_is_stale_) record_code();
  if (stale_.has(Change::framebuffer)) record_targets();
  if (stale_.has(Change::fragment_values)) record_fragment_values();
  if (stale_.has(Change::counters)) record_counters();
  if (stale_.has(Change::vertex_inputs)) record_inputs();
  const unsigned viewports = code_.keys().geometry.viewports;
  if (stale_.has(Change::primitive_values) || draw_.primitive->views.size() < viewports) {
    draw_.primitive = arena.make<PrimitiveState>(primitive_state(bound_, viewports, arena));
    if (!draw_.primitive->bounds.empty()) queue_.scene().reach(draw_.primitive->bounds);
  }

  const auto data = [&](Stage stage) { return stages_[static_cast<size_t>(stage)].data(); };
  if (record_stage(Stage::vertex)) draw_.vertex_stage = data(Stage::vertex);
  const auto record_optional = [&](Stage stage, const StageData*& recorded) {
    if (bound_.shader(stage) && record_stage(stage)) recorded = arena.make<StageData>(data(stage));
  };
  record_optional(Stage::tess_control, draw_.control_stage);
  record_optional(Stage::tess_eval, draw_.evaluation_stage);
  record_optional(Stage::geometry, draw_.geometry_stage);
  const bool new_stage = fragment_.code->shade && record_stage(Stage::fragment);
  if (new_stage || code_is_stale_ || stale_.has_any({Change::framebuffer, Change::fragment_values, Change::counters})) {
    fragment_.stage = data(Stage::fragment);
    draw_.fragment = code_.keys().rasterises ? arena.make<FragmentState>(fragment_) : nullptr;
  }
  if (new_units || code_is_stale_ || stale_.has_any({Change::framebuffer, Change::resources})) use_targets();
  stale_ = {};
  code_is_stale_ = false;
  scene_number_ = scene_number;
  return draw_;
}

void Recorder::record_code() {
  Arena& arena = queue_.scene().arena();
  arena.make<CodeSelector::Variants>(code_.variants());
  draw_.code = arena.make<GeometryCode>(code_.geometry_code());
  fragment_.code = arena.make<FragmentCode>(code_.fragment_code());
  for (const LateRoutine* const routine : code_.late_routines()) {
    if (!routine || !routine->claim()) continue;
    queue_.scene().compile(*routine);
    pool().announce_work();
  }
}

void Recorder::record_targets() {
  Targets* const targets = queue_.scene().arena().make<Targets>();
  targets->samples = bound_.framebuffer.samples;
  for (unsigned target = 0; target < target_count; ++target) {
    if (const pipe::Surface& surface = bound_.target(target)) targets->images[target] = image_of(surface);
  }
  fragment_.targets = targets;
}

void Recorder::use_targets() {
  const PipelineKeys& keys = code_.keys();
  has_feedback_ = false;
  for (const unsigned target : SetBits(targets_of(keys))) {
    Texture& texture = driver_texture(*bound_.target(target).texture);
    queue_.use(texture, Use::write);
    has_feedback_ |= queue_.scene().uses(texture, Use::sample);
  }
  targets_in_use_ |= targets_of(keys);
}

/// Returns whether the stage's data has changed. New code may bring back a stage that missed some changes.
bool Recorder::record_stage(Stage stage) {
  const StageBindings& bound = bound_.stage(stage);
  StageRecorder& recorder = stages_[static_cast<size_t>(stage)];
  Arena& arena = queue_.scene().arena();
  const bool new_constants = code_is_stale_ || stale_.has(of_stage(Change::constants, stage));
  const bool new_units = has_new_units(stage);
  if (new_constants) recorder.record_constants(bound, arena);
  if (new_units) recorder.record_units(bound, queue_);
  return recorder.record_buffers(bound, queue_) || new_constants || new_units;
}

void Recorder::record_inputs() {
  const std::vector<tgsi::Varying>& declared = bound_.shader(Stage::vertex)->source().inputs;
  const std::span inputs = queue_.scene().arena().raw_array<VertexInput>(declared.size());
  for (size_t index = 0; index < inputs.size(); ++index) inputs[index] = vertex_input(bound_, declared[index].index);
  draw_.inputs = inputs.data();
  arrays_are_kept_ = false;
}

void Recorder::record_fragment_values() {
  Arena& arena = queue_.scene().arena();
  FragmentValues* const values = arena.make<FragmentValues>(fragment_values(bound_));
  if (bound_.rasterizer.polygon_stipple) values->stipple = arena.make<pipe::PolygonStipple>(bound_.stipple)->data();
  if (bound_.rasterizer.depth_clamp) {
    const std::span ranges = arena.raw_array<DepthRange>(pipe::max_viewports);
    for (size_t index = 0; index < ranges.size(); ++index) ranges[index] = depth_range(bound_, bound_.viewports[index]);
    values->depth_ranges = ranges.data();
  }
  fragment_.values = values;
}

void Recorder::record_counters() {
  Arena& arena = queue_.scene().arena();
  const auto keep = [&](const std::vector<std::shared_ptr<SampleCounter>>& bound) {
    const std::span counters = arena.raw_array<SampleCounter*>(bound.size());
    for (size_t index = 0; index < counters.size(); ++index)
      counters[index] = arena.make<std::shared_ptr<SampleCounter>>(bound[index])->get();
    return counters;
  };
  fragment_.counters = keep(bound_.counters);
  fragment_.invocation_counters = keep(bound_.invocation_counters);
}

bool Recorder::keep_arrays() {
  if (arrays_are_kept_) return true;
  bool all_kept = true;
  for (const unsigned slot : SetBits(bound_.enabled_arrays)) {
    if (const std::shared_ptr<pipe::Buffer>& buffer = bound_.arrays[slot].buffer) {
      queue_.use(driver_buffer(*buffer), Use::fetch);
    } else {
      all_kept = false;
    }
  }
  return arrays_are_kept_ = all_kept;
}

}  // namespace lp::driver
