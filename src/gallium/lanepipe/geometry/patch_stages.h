#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "gallium/lanepipe/geometry/state.h"
#include "gallium/lanepipe/geometry/vertices.h"
#include "util/function_ref.h"

/// Tessellation takes two batches. The first ends with the control shader, when it is known how many primitives each
/// patch makes. Those are then cut into batches of their own, for the evaluation shader and all that follows it.
namespace lp::driver {

/// What a control batch leaves.
struct Patches {
  struct Patch {
    Division division;
    uint32_t primitive_count = 0;
    uint32_t id = 0;
    uint32_t number = 0;  ///< Within the batch, which gives its chunk and lane.
  };

  std::vector<RowData> rows;  ///< Chunks of 16 patches, as PatchLayout says.
  std::vector<Patch> kept;    ///< Those that are not discarded.
};

/// What a batch of either kind works on.
struct PatchWork {
  std::shared_ptr<Patches> patches;  ///< The batch lets go of them when it has run.
  // An evaluation batch has no pieces, but these consecutive primitives.
  uint32_t first_patch = 0;
  uint32_t first_primitive = 0;  ///< Of that patch.
  uint32_t primitive_count = 0;
};

/// Runs the control shader on shaded vertices, or passes them on if there is none.
void run_control_stage(const DrawState& draw, Vertices& vertices, const Primitives& inputs, Patches& out);

/// Tessellates patches, and runs the evaluation shader.
class EvaluationStage {
 public:
  /// Calls `next` whenever `vertices` and `primitives` hold enough for a batch, and at the end.
  void run(const DrawState& draw, const PatchWork& work, Vertices& vertices, Primitives& primitives,
           FunctionRef<void()> next);

 private:
  void add_patch(const Patches::Patch& patch, uint32_t first, uint32_t count);
  void add_whole_mesh(uint32_t first_vertex);
  void add_part_of_mesh(uint32_t first_vertex, uint32_t first, uint32_t count);
  void evaluate(const RowData* chunk);

  const DrawState* draw_ = nullptr;
  Vertices* vertices_ = nullptr;
  Primitives* primitives_ = nullptr;
  std::optional<Division> division_;  ///< That of the mesh: neighbouring patches often have the same.
  Mesh mesh_;
  std::vector<uint32_t> renumbered_;

  // The vertices that wait for the shader, all of one chunk of patches
  uint32_t waiting_ = 0;
  std::vector<float> u_;
  std::vector<float> v_;
  std::vector<uint32_t> lanes_;
};

}  // namespace lp::driver
