#include "gallium/lanepipe/geometry/shader_routines.h"

#include <vector>

#include "gallium/lanepipe/geometry/row_access.h"
#include "gallium/lanepipe/state/stage_io.h"
#include "gallium/lanepipe/texel/vertex_fetch.h"

namespace lp::driver {
namespace {

using namespace jit;
using tgsi::SystemValue;

class VertexIo final : public StageIo {
 public:
  VertexIo(Builder& builder, Ptr draw, const UnitKeys& units, Ptr call, U32 vertex)
      : StageIo(builder, draw + offsetof(DrawState, vertex_stage), units),
        draw_(draw),
        call_(call),
        vertex_id_(b.load_lanes_invariant<U32>(field<Ptr>(call, offsetof(VertexCall, vertex_ids)).at(vertex, 4))),
        instance_id_(b.load_lanes_invariant<U32>(field<Ptr>(call, offsetof(VertexCall, instance_ids)).at(vertex, 4))) {}

  void fetch(const Shader& shader, std::span<const FetchKey> keys) {
    const Ptr inputs = field<Ptr>(draw_, offsetof(DrawState, inputs));
    for (unsigned index = 0; index < keys.size(); ++index) {
      const tgsi::ComponentMask wanted = shader.info().inputs_read[index];
      inputs_.push_back(wanted ? fetch(inputs.at(index, sizeof(VertexInput)), keys[index], wanted) : Components{});
    }
  }

  F32 input(unsigned index, unsigned component, unsigned /*vertex*/) override {
    return as<F32>(inputs_[index][component]);
  }

  F32 system_value(SystemValue value, unsigned /*component*/) override {
    switch (value) {
      case SystemValue::vertex_id: return as<F32>(vertex_id_);
      case SystemValue::instance_id: return as<F32>(instance_id_);
      case SystemValue::base_vertex: return field<F32>(call_, offsetof(VertexCall, base_vertex));
      case SystemValue::base_instance: return field<F32>(draw_, offsetof(DrawState, base_instance));
      case SystemValue::draw_id: return field<F32>(call_, offsetof(VertexCall, draw_id));
      default: return 0.0F;
    }
  }

 private:
  Components fetch(Ptr input, const FetchKey& key, tgsi::ComponentMask wanted) {
    using Source = FetchKey::Source;
    if (key.source == Source::value) {
      const auto word = [&](size_t index) { return field<U32>(input, offsetof(VertexInput, value) + 4 * index); };
      return {word(0), word(1), word(2), word(3)};
    }
    U32 element = key.source == Source::per_vertex ? vertex_id_ : instance_id_;
    if (key.source == Source::per_instances) element = element / field<U32>(input, offsetof(VertexInput, divisor));
    if (key.source != Source::per_vertex) element += field<U32>(draw_, offsetof(DrawState, base_instance));
    const U32 offset =
        min(element, field<U32>(input, offsetof(VertexInput, last))) * field<U32>(input, offsetof(VertexInput, stride));
    return emit_vertex_fetch(b, key.format, field<Ptr>(input, offsetof(VertexInput, base)), I32(offset), wanted,
                             key.in_buffer);
  }

  Ptr draw_;
  Ptr call_;
  U32 vertex_id_;
  U32 instance_id_;
  std::vector<Components> inputs_;
};

class GeometryIo final : public StageIo {
 public:
  GeometryIo(Builder& builder, Ptr draw, Ptr call, const Shader& shader, const Linkage& linkage, const UnitKeys& units)
      : StageIo(builder, builder.load_invariant<Ptr>(draw + offsetof(DrawState, geometry_stage)), units),
        draw_(draw),
        call_(call),
        linkage_(linkage),
        inputs_{linkage.to_geometry.inputs, field<Ptr>(call, offsetof(GeometryCall, in)),
                call + offsetof(GeometryCall, corners), tgsi::vertex_count(shader.source().properties.input_primitive)},
        max_vertices_(shader.source().properties.max_vertices),
        valid_(U32(b.lane_index()) < field<U32>(call, offsetof(GeometryCall, count))),
        emitted_(b),
        in_strip_(b) {}

  Bool valid() const { return valid_; }
  U32 emissions() { return b.load<U32>(counter_); }

  F32 input(unsigned index, unsigned component, unsigned vertex) override {
    return inputs_.load(b, index, component, vertex);
  }
  std::optional<F32> load_input(U32 index, unsigned component, U32 vertex) override {
    return inputs_.load(b, index, component, vertex);
  }

  F32 system_value(SystemValue value, unsigned /*component*/) override {
    if (value == SystemValue::invocation_id)
      return b.load_lanes_invariant<F32>(call_ + offsetof(GeometryCall, invocations));
    return value == SystemValue::primitive_id ? b.load_lanes_invariant<F32>(call_ + offsetof(GeometryCall, ids)) : 0.0F;
  }

  void emit_vertex(std::span<const RegisterValue> outputs, unsigned stream) override {
    b.when(valid_ & (emitted_.get() < max_vertices_), [&] {
      const U32 index = b.load<U32>(counter_);
      const U32 vertex = field<U32>(call_, offsetof(GeometryCall, first_vertex)) + index * b.lanes();
      store_rows(b, draw_, field<Ptr>(call_, offsetof(GeometryCall, out)), vertex, linkage_.rows, outputs);
      const Ptr emission = field<Ptr>(call_, offsetof(GeometryCall, emissions)).at(index, sizeof(Emission));
      b.store(emission + offsetof(Emission, lanes), b.to_bits(b.active()));
      b.store(emission + offsetof(Emission, starts_strip), b.to_bits(!in_strip_.get()));
      b.store(emission + offsetof(Emission, stream), U32(stream % pipe::max_streams));
      b.store(counter_, index + 1);
      emitted_ += 1;
      in_strip_ = true;
    });
  }

  void end_primitive(unsigned /*stream*/) override { in_strip_ = false; }

 private:
  /// In memory, since a variable that is assigned under a mask would become per-lane.
  Ptr zeroed_counter() {
    const Ptr counter = b.local(4);
    b.store(counter, U32(0));
    return counter;
  }

  Ptr draw_;
  Ptr call_;
  const Linkage& linkage_;
  CornerInputs inputs_;
  uint32_t max_vertices_;
  Bool valid_;
  Ptr counter_ = zeroed_counter();
  Var<U32> emitted_;
  Var<Bool> in_strip_;
};

}  // namespace

std::unique_ptr<Routine> compile_vertex_routine(const Shader& shader, std::span<const RowSource> rows,
                                                std::span<const FetchKey> inputs, const UnitKeys& units) {
  Builder b("vertex");
  const Ptr draw = b.argument<Ptr>(0);
  const Ptr call = b.argument<Ptr>(1);
  const U32 count = b.load_invariant<U32>(call + offsetof(VertexCall, count));
  b.for_range(0, count, b.lanes(), [&](U32 vertex) {
    VertexIo io(b, draw, units, call, vertex);
    io.fetch(shader, inputs);
    const ShaderResult result =
        emit_shader(b, shader.source(), shader.info(), io, real_vertices(b, shader, vertex, count));
    store_rows(b, draw, b.load_invariant<Ptr>(call + offsetof(VertexCall, out)), vertex, rows, result.outputs);
  });
  return b.finish();
}

std::unique_ptr<Routine> compile_geometry_routine(const Shader& shader, const Linkage& linkage, const UnitKeys& units) {
  Builder b("geometry");
  GeometryIo io(b, b.argument<Ptr>(0), b.argument<Ptr>(1), shader, linkage, units);
  emit_shader(b, shader.source(), shader.info(), io, io.valid());
  return b.finish(io.emissions());
}

}  // namespace lp::driver
