#pragma once

#include <array>
#include <cstdint>

#include "gallium/lanepipe/context/code.h"
#include "gallium/lanepipe/context/stage_recorder.h"

namespace lp::driver {

/// Keeps a copy of a context's state in the open scene, and renews the parts of it that have changed.
class Recorder {
 public:
  Recorder(const Bindings& bound, VariantCache& cache, Queue& queue)
      : bound_(bound), queue_(queue), code_(bound, cache) {}

  void note(Changes changes) { changes_ |= changes; }

  /// Brings the code up to date, and says what it will do.
  const PipelineKeys& keys();
  /// The state for a draw into the scene that is open afterwards, but for the fields that the call itself gives.
  const DrawState& record();
  /// Makes the scene keep the vertex buffers. Returns false if some array is in the application's memory instead.
  bool keep_arrays();
  /// The draws sample what they write to, so each needs a scene of its own.
  bool has_feedback() const { return has_feedback_; }

 private:
  bool is_in_open_scene() const { return queue_.is_open(scene_number_); }
  bool has_new_units(Stage stage) const;
  void prepare_scene();
  void record_code();
  void record_targets();
  void use_targets();
  bool record_stage(Stage stage);
  void record_inputs();
  void record_fragment_values();
  void record_counters();

  const Bindings& bound_;
  Queue& queue_;
  CodeSelector code_;
  Changes changes_ = Changes::all();  ///< Since the code was selected,
  Changes stale_;                     ///< and from the last record until then.
  bool code_is_stale_ = true;

  uint64_t scene_number_ = 0;
  std::array<StageRecorder, draw_stages.size()> stages_;
  DrawState draw_;
  FragmentState fragment_;
  uint32_t targets_in_use_ = 0;
  bool has_feedback_ = false;
  bool arrays_are_kept_ = false;
};

}  // namespace lp::driver
