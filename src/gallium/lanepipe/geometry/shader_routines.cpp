#include "gallium/lanepipe/geometry/shader_routines.h"

#include <vector>

#include "gallium/lanepipe/state/stage_io.h"
#include "gallium/lanepipe/texel/vertex_fetch.h"

namespace lp::driver {
namespace {

using namespace jit;
using tgsi::SystemValue;

F32 emit_row(Builder& b, Ptr draw, const RowSource& source, std::span<const RegisterValue> outputs) {
  switch (source.kind) {
    case RowSource::Kind::zero: return 0.0F;
    case RowSource::Kind::one: return 1.0F;
    case RowSource::Kind::output: return outputs[source.output][source.component];
    case RowSource::Kind::clamped_output: return clamp(outputs[source.output][source.component], 0.0F, 1.0F);
    case RowSource::Kind::plane_distance: break;
  }
  const Ptr planes =
      b.load_invariant<Ptr>(draw + offsetof(DrawState, primitive)) + offsetof(PrimitiveState, clip_planes);
  const Ptr plane = planes.at(source.component, sizeof(pipe::Vec4));
  F32 distance = 0.0F;
  for (unsigned axis = 0; axis < 4; ++axis) {
    distance = fma(outputs[source.output][axis], b.load_invariant<F32>(plane.at(axis, 4)), distance);
  }
  return distance;
}

/// Stores a vector of vertices, the first of which has the number `vertex`.
void store_rows(Builder& b, Ptr draw, Ptr store, U32 vertex, std::span<const RowSource> rows,
                std::span<const RegisterValue> outputs) {
  const Ptr first = store.at(vertex >> 4, rows.size() * row_bytes).at(vertex & (chunk_vertices - 1), 4);
  for (unsigned row = 0; row < rows.size(); ++row) {
    b.store_lanes(first.at(row, row_bytes), emit_row(b, draw, rows[row], outputs));
  }
}

class VertexIo final : public StageIo {
 public:
  VertexIo(Builder& builder, Ptr draw, const UnitKeys& units, U32 vertex_id, U32 instance_id)
      : StageIo(builder, draw + offsetof(DrawState, vertex_stage), units),
        draw_(draw),
        vertex_id_(vertex_id),
        instance_id_(instance_id) {}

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
    if (value == SystemValue::vertex_id) return as<F32>(vertex_id_);
    return value == SystemValue::instance_id ? as<F32>(instance_id_) : 0.0F;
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
        max_vertices_(shader.source().properties.max_vertices),
        valid_(U32(b.lane_index()) < field<U32>(call, offsetof(GeometryCall, count))),
        emitted_(b),
        in_strip_(b) {}

  Bool valid() const { return valid_; }
  U32 emissions() { return b.load<U32>(counter_); }

  F32 input(unsigned index, unsigned component, unsigned vertex) override {
    const Row row = linkage_.geometry_inputs[index][component];
    if (row == no_row) return 0.0F;
    const I32 corner = b.load_lanes_invariant<I32>((call_ + offsetof(GeometryCall, corners)).at(vertex, 4 * max_lanes));
    return b.gather_invariant<F32>(field<Ptr>(call_, offsetof(GeometryCall, in)).at(row, row_bytes), corner);
  }

  F32 system_value(SystemValue value, unsigned /*component*/) override {
    return value == SystemValue::primitive_id ? b.load_lanes_invariant<F32>(call_ + offsetof(GeometryCall, ids)) : 0.0F;
  }

  void emit_vertex(std::span<const RegisterValue> outputs, unsigned /*stream*/) override {
    b.when(valid_ & (emitted_.get() < max_vertices_), [&] {
      const U32 index = b.load<U32>(counter_);
      const U32 vertex = field<U32>(call_, offsetof(GeometryCall, first_vertex)) + index * b.lanes();
      store_rows(b, draw_, field<Ptr>(call_, offsetof(GeometryCall, out)), vertex, linkage_.rows, outputs);
      const Ptr emission = field<Ptr>(call_, offsetof(GeometryCall, emissions)).at(index, sizeof(Emission));
      b.store(emission + offsetof(Emission, lanes), b.to_bits(b.active()));
      b.store(emission + offsetof(Emission, starts_strip), b.to_bits(!in_strip_.get()));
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
  const auto pointer = [&](size_t offset) { return b.load_invariant<Ptr>(call + static_cast<int64_t>(offset)); };
  b.for_range(0, b.load_invariant<U32>(call + offsetof(VertexCall, count)), b.lanes(), [&](U32 vertex) {
    VertexIo io(b, draw, units, b.load_lanes_invariant<U32>(pointer(offsetof(VertexCall, vertex_ids)).at(vertex, 4)),
                b.load_lanes_invariant<U32>(pointer(offsetof(VertexCall, instance_ids)).at(vertex, 4)));
    io.fetch(shader, inputs);
    const ShaderResult result = emit_shader(b, shader.source(), shader.info(), io);
    store_rows(b, draw, pointer(offsetof(VertexCall, out)), vertex, rows, result.outputs);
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
