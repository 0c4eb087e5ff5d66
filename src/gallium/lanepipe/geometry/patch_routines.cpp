#include "gallium/lanepipe/geometry/patch_routines.h"

#include <optional>

#include "gallium/lanepipe/geometry/row_access.h"
#include "gallium/lanepipe/state/stage_io.h"

namespace lp::driver {
namespace {

using namespace jit;
using tgsi::SystemValue;

CornerInputs control_inputs(Builder& b, Ptr call, const Linkage& linkage) {
  return {linkage.to_patches.inputs, b.load_invariant<Ptr>(call + offsetof(ControlCall, in)),
          call + offsetof(ControlCall, corners), linkage.patch.input_vertices};
}

/// Where a component lies in a chunk of patches. The offset is in bounds even if it lies nowhere.
struct PatchRow {
  PatchRow(Builder& b, const PatchLayout& layout, const RowTable& table, U32 index, unsigned component, U32 vertex) {
    const I32 first = row_offset(b, table, index, component);
    exists = first != PatchLayout::absent;
    offset = select(exists, first + I32(min(vertex, U32(layout.vertices - 1))) * int32_t{row_bytes}, I32(0));
  }

  Bool exists;
  I32 offset;
};

class ControlIo final : public StageIo {
 public:
  ControlIo(Builder& builder, Ptr draw, Ptr call, const Linkage& linkage, const UnitKeys& units)
      : StageIo(builder, builder.load_invariant<Ptr>(draw + offsetof(DrawState, control_stage)), units),
        call_(call),
        invocation_(b.argument<U32>(3)),
        layout_(linkage.patch),
        inputs_(control_inputs(b, call, linkage)),
        out_(field<Ptr>(call, offsetof(ControlCall, out))) {}

  F32 input(unsigned index, unsigned component, unsigned vertex) override {
    return inputs_.load(b, index, component, vertex);
  }
  std::optional<F32> load_input(U32 index, unsigned component, U32 vertex) override {
    return inputs_.load(b, index, component, vertex);
  }

  F32 load_output(U32 index, unsigned component, U32 vertex) override {
    const PatchRow row(b, layout_, layout_.control_outputs, index, component, vertex);
    return select(row.exists, load_own_lane(b, out_, row.offset), F32(0.0F));
  }

  void store_output(U32 index, unsigned component, U32 vertex, F32 value) override {
    const PatchRow row(b, layout_, layout_.control_outputs, index, component, vertex);
    if (row.exists.constant() == false) return;
    by_uniformity(
        b, row.offset, [&](I32 same) { b.store_lanes(out_ + same, value, row.exists); },
        [&] { b.scatter(out_, row.offset + b.lane_index() * 4, value, row.exists); });
  }

  F32 system_value(SystemValue value, unsigned /*component*/) override {
    switch (value) {
      case SystemValue::invocation_id: return as<F32>(invocation_);
      case SystemValue::primitive_id: return b.load_lanes_invariant<F32>(call_ + offsetof(ControlCall, ids));
      case SystemValue::patch_vertices: return as<F32>(U32(layout_.input_vertices));
      default: return 0.0F;
    }
  }

  void barrier() override { b.barrier(); }

 private:
  Ptr call_;
  U32 invocation_;
  const PatchLayout& layout_;
  CornerInputs inputs_;
  Ptr out_;
};

/// A row holds 16 patches, so one permute gives each vertex the value of its own.
class EvaluationIo final : public StageIo {
 public:
  EvaluationIo(Builder& builder, Ptr draw, Ptr call, U32 vertex, const Shader& shader, const Linkage& linkage,
               const UnitKeys& units)
      : StageIo(builder, builder.load_invariant<Ptr>(draw + offsetof(DrawState, evaluation_stage)), units),
        layout_(linkage.patch),
        in_(field<Ptr>(call, offsetof(EvaluationCall, in))) {
    const auto of_vertex = [&](size_t array) {
      return b.load_lanes_invariant<F32>(field<Ptr>(call, array).at(vertex, 4));
    };
    const F32 u = of_vertex(offsetof(EvaluationCall, u));
    const F32 v = of_vertex(offsetof(EvaluationCall, v));
    coordinates_ = {u, v, shader.source().properties.domain == tgsi::TessDomain::triangles ? 1.0F - u - v : 0.0F};
    patch_ = as<I32>(of_vertex(offsetof(EvaluationCall, patches)));
  }

  F32 input(unsigned index, unsigned component, unsigned vertex) override { return load(index, component, vertex); }
  std::optional<F32> load_input(U32 index, unsigned component, U32 vertex) override {
    return load(index, component, vertex);
  }

  F32 system_value(SystemValue value, unsigned component) override {
    switch (value) {
      case SystemValue::tess_coord: return coordinates_[component];
      case SystemValue::primitive_id: return from_row(int32_t{PatchLayout::id * row_bytes});
      case SystemValue::patch_vertices: return as<F32>(U32(layout_.vertices));
      default: return 0.0F;
    }
  }

 private:
  F32 from_row(I32 offset) { return b.lookup<F32>(in_ + offset, chunk_vertices, patch_); }

  F32 load(U32 index, unsigned component, U32 vertex) {
    const PatchRow row(b, layout_, layout_.evaluation_inputs, index, component, vertex);
    if (row.offset.constant()) return from_row(row.offset);
    Var<F32> value(b);
    by_uniformity(
        b, row.offset, [&](I32 same) { value = from_row(same); },
        [&] { value = b.gather<F32>(in_, row.offset + patch_ * 4); });
    return value;
  }

  const PatchLayout& layout_;
  Ptr in_;
  RegisterValue coordinates_;
  I32 patch_;
};

}  // namespace

std::unique_ptr<Routine> compile_control_routine(const Shader& shader, const Linkage& linkage, const UnitKeys& units) {
  Builder b("control");
  const Ptr call = b.argument<Ptr>(1);
  ControlIo io(b, b.argument<Ptr>(0), call, linkage, units);
  const Bool valid = U32(b.lane_index()) < b.load_invariant<U32>(call + offsetof(ControlCall, count));
  emit_shader(b, shader.source(), shader.info(), io, valid);
  return b.finish();
}

std::unique_ptr<Routine> compile_patch_copy_routine(const Shader& evaluation, const Linkage& linkage) {
  Builder b("patch_copy");
  const Ptr call = b.argument<Ptr>(1);
  const Ptr out = b.load_invariant<Ptr>(call + offsetof(ControlCall, out));
  const Ptr levels =
      b.load_invariant<Ptr>(b.argument<Ptr>(0) + offsetof(DrawState, primitive)) + offsetof(PrimitiveState, levels);
  static_assert(offsetof(pipe::TessellationLevels, inner) == sizeof(float) * PatchLayout::inner_levels);
  for (unsigned row = 0; row < PatchLayout::id; ++row) {
    b.store_lanes(out.at(row, row_bytes), b.load_invariant<F32>(levels.at(row, 4)));
  }
  const CornerInputs inputs = control_inputs(b, call, linkage);
  b.for_range(0, linkage.patch.vertices, [&](U32 vertex) {
    for (unsigned input = 0; input < evaluation.source().inputs.size(); ++input) {
      if (tgsi::is_per_patch(evaluation.source().inputs[input].semantic)) continue;
      for (const unsigned component : SetBits(evaluation.info().inputs_read[input])) {
        const Ptr row = (out + int64_t{linkage.patch.evaluation_inputs[input][component]}).at(vertex, row_bytes);
        b.store_lanes(row, inputs.load(b, input, component, vertex));
      }
    }
  });
  return b.finish();
}

std::unique_ptr<Routine> compile_evaluation_routine(const Shader& shader, const Linkage& linkage,
                                                    const UnitKeys& units) {
  Builder b("evaluation");
  const Ptr draw = b.argument<Ptr>(0);
  const Ptr call = b.argument<Ptr>(1);
  const U32 count = b.load_invariant<U32>(call + offsetof(EvaluationCall, count));
  b.for_range(0, (count + (chunk_vertices - 1)) & ~(chunk_vertices - 1), b.lanes(), [&](U32 vertex) {
    EvaluationIo io(b, draw, call, vertex, shader, linkage, units);
    const ShaderResult result =
        emit_shader(b, shader.source(), shader.info(), io, real_vertices(b, shader, vertex, count));
    store_rows(b, draw, b.load_invariant<Ptr>(call + offsetof(EvaluationCall, out)), vertex,
               linkage.rows_after(tgsi::Stage::tess_eval), result.outputs);
  });
  return b.finish();
}

}  // namespace lp::driver
