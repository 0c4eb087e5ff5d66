#include "gallium/lanepipe/geometry/batch.h"

#include <algorithm>
#include <bit>

#include "gallium/lanepipe/geometry/assemble.h"
#include "gallium/lanepipe/geometry/decomposer.h"
#include "gallium/lanepipe/geometry/project.h"
#include "gallium/lanepipe/geometry/shader_routines.h"
#include "gallium/lanepipe/geometry/stream.h"
#include "gallium/lanepipe/statistics.h"
#include "util/per_thread.h"

namespace lp::driver {
namespace {

class BatchRunner {
 public:
  void run(Batch& batch, BinMemory& memory) {
    batch_ = &batch;
    memory_ = &memory;
    const GeometryCode& code = *batch.draw->code;
    assembler_.assemble(batch, primitives_);
    vertices_.reset(code.geometry ? code.linkage->geometry_rows.size() : code.linkage->rows.size());
    vertices_.add(assembler_.vertex_count());
    const VertexCall call{assembler_.vertex_ids(), assembler_.instance_ids(), vertices_.data(), vertices_.count()};
    (*code.vertex)(batch.draw, &call);
    code.geometry ? run_geometry_shader() : finish(vertices_, primitives_);
  }

 private:
  void run_geometry_shader() {
    const GeometryCode& code = *batch_->draw->code;
    const unsigned lanes = code.geometry->lanes();
    const uint32_t most_emissions = lanes * code.last_stage->properties.max_vertices;
    make_room(emissions_, most_emissions);
    for (uint32_t first = 0; first < primitives_.count;) {
      emitted_vertices_.reset(code.linkage->rows.size());
      emitted_primitives_.reset(tgsi::vertex_count(code.last_stage->properties.output_primitive));
      for (; first < primitives_.count && emitted_vertices_.count() < 2 * Batch::max_primitives; first += lanes) {
        emitted_vertices_.reserve(emitted_vertices_.count() + most_emissions * lanes);
        const GeometryCall call = geometry_call(first, std::min(lanes, primitives_.count - first));
        const uint32_t emissions = (*code.geometry)(batch_->draw, &call);
        emitted_vertices_.add(emissions * lanes);
        for (unsigned lane = 0; lane < call.count; ++lane) join_emitted(call, lane, lanes, emissions);
      }
      if (emitted_primitives_.count != 0) finish(emitted_vertices_, emitted_primitives_);
    }
  }

  GeometryCall geometry_call(uint32_t first, uint32_t count) {
    GeometryCall call{.in = vertices_.data(),
                      .out = emitted_vertices_.data(),
                      .emissions = emissions_.data(),
                      .first_vertex = emitted_vertices_.count(),
                      .count = count};
    for (uint32_t lane = 0; lane < count; ++lane) {
      call.ids[lane] = primitives_.ids[first + lane];
      for (unsigned corner = 0; corner < primitives_.corner_count; ++corner) {
        call.corners[corner][lane] = vertices_.offset(primitives_.corners[corner][first + lane]);
      }
    }
    return call;
  }

  /// Joins the strips that one invocation emitted into primitives.
  void join_emitted(const GeometryCall& call, unsigned lane, unsigned lanes, uint32_t emissions) {
    const bool provoke_first = batch_->draw->primitive->rasterizer.provoke_first;
    const Row id_row = batch_->draw->code->linkage->primitive_id;
    const unsigned corners = emitted_primitives_.corner_count;
    std::array<uint32_t, 3> last{};  // The newest is at the end.
    uint32_t length = 0;
    for (uint32_t index = 0; index < emissions; ++index) {
      if ((emissions_[index].lanes >> lane & 1) == 0) continue;
      length = (emissions_[index].starts_strip >> lane & 1) != 0 ? 1 : length + 1;
      last = {last[1], last[2], call.first_vertex + index * lanes + lane};
      if (length < corners) continue;
      const uint32_t provoking = last[provoke_first ? 3 - corners : 2];
      const uint32_t id =
          id_row == no_row ? call.ids[lane] : std::bit_cast<uint32_t>(emitted_vertices_.at(provoking, id_row));
      if (corners == 1) {
        emitted_primitives_.add(std::array{last[2]}, id);
      } else if (corners == 2) {
        emitted_primitives_.add(std::array{last[1], last[2]}, id, length == 2 ? Primitives::restarts_stipple : 0);
      } else {
        const std::array turned =
            provoke_first ? std::array{last[0], last[2], last[1]} : std::array{last[1], last[0], last[2]};
        emitted_primitives_.add(length % 2 != 0 ? last : turned, id,
                                Primitives::outline | Primitives::restarts_stipple);
      }
    }
  }

  /// Everything after the last shader.
  void finish(Vertices& vertices, const Primitives& primitives) {
    const DrawState& draw = *batch_->draw;
    if (OrderedEffects* ordered = draw.ordered) {
      ordered->count(pipe::QueryKind::primitives_generated) += primitives.count;
      if (ordered->stream)
        ordered->count(pipe::QueryKind::primitives_written) += write_to_stream(draw, vertices, primitives);
    }
    const bool has_sink = draw.ordered && draw.ordered->sink;
    if (!draw.fragment && !has_sink) return;
    const Outcodes outcodes = project(draw, vertices);
    if (outcodes.of_all != 0) return;

    const pipe::Rasterizer& rasterizer = draw.primitive->rasterizer;
    binner_.begin(*batch_, vertices, *memory_);
    if (primitives.corner_count == 3 && (outcodes.of_any & ~view_planes) == 0 && fills_all(rasterizer) && !has_sink &&
        draw.code->linkage->layer == no_row) {
      return binner_.bin(primitives, 0, primitives.count, rasterizer.provoke_first ? 0 : 2, {});
    }
    Decomposer(draw, vertices, plain_).decompose(primitives);
    for (size_t group = 0; group < plain_.groups.size(); ++group) {
      const uint32_t first = plain_.groups[group].first;
      const uint32_t end = group + 1 < plain_.groups.size() ? plain_.groups[group + 1].first : plain_.triangles.count;
      binner_.bin(plain_.triangles, first, end - first, 0, plain_.groups[group].kind);
    }
  }

  Batch* batch_ = nullptr;
  BinMemory* memory_ = nullptr;
  Assembler assembler_;
  Vertices vertices_;
  Primitives primitives_;
  std::vector<Emission> emissions_;
  Vertices emitted_vertices_;
  Primitives emitted_primitives_;
  PlainTriangles plain_;
  Binner binner_;
};

}  // namespace

void run_batch(Batch& batch, BinMemory& memory) {
  const Stopwatch stopwatch(Counter::geometry_time);
  per_thread<BatchRunner>().run(batch, memory);
}

}  // namespace lp::driver
