#include "gallium/lanepipe/geometry/batch.h"

#include "gallium/lanepipe/geometry/assemble.h"
#include "gallium/lanepipe/geometry/decomposer.h"
#include "gallium/lanepipe/geometry/geometry_stage.h"
#include "gallium/lanepipe/geometry/patch_stages.h"
#include "gallium/lanepipe/geometry/project.h"
#include "gallium/lanepipe/geometry/shader_routines.h"
#include "gallium/lanepipe/geometry/stream.h"
#include "gallium/lanepipe/statistics.h"
#include "util/per_thread.h"

namespace lp::driver {
namespace {

using pipe::QueryKind;

/// A primitive counts as coming out of the clipper, whole, unless it lies outside one plane.
void count_clipping(OrderedEffects& effects, Vertices& vertices, const Primitives& primitives) {
  effects.count(QueryKind::clipper_inputs) += primitives.count;
  for (uint32_t index = 0; index < primitives.count; ++index) {
    uint32_t outside = ~0U;
    for (unsigned corner = 0; corner < primitives.corner_count; ++corner) {
      outside &= vertices.outcode(primitives.corners[corner][index]);
    }
    if (outside == 0) ++effects.count(QueryKind::clipper_outputs);
  }
}

class BatchRunner {
 public:
  void run(Batch& batch, BinMemory& memory) {
    batch_ = &batch;
    memory_ = &memory;
    if (!batch.patches) {
      shade_vertices();
      return pass_on();
    }
    const PatchWork work = std::move(*batch.patches);
    if (batch.pieces.empty()) return evaluation_.run(*batch.draw, work, vertices_, primitives_, [&] { pass_on(); });
    shade_vertices();
    run_control_stage(*batch.draw, vertices_, primitives_, *work.patches);
  }

 private:
  void shade_vertices() {
    const DrawState& draw = *batch_->draw;
    assembler_.assemble(*batch_, primitives_);
    vertices_.reset(draw.code->linkage->rows_after(tgsi::Stage::vertex).size());
    vertices_.add(assembler_.vertex_count());
    const VertexCall call{assembler_.vertex_ids(), assembler_.instance_ids(),          vertices_.data(),
                          vertices_.count(),       batch_->pieces.front().base_vertex, batch_->draw_id};
    (*draw.code->vertex)(&draw, &call);
    if (draw.ordered) draw.ordered->count(QueryKind::vertex_invocations) += call.count;
  }

  /// Everything after the vertex or evaluation shader.
  void pass_on() {
    const DrawState& draw = *batch_->draw;
    if (!draw.code->geometry) {
      if (draw.ordered) record_stream(draw, 0, vertices_, primitives_);
      return finish(vertices_, primitives_);
    }
    geometry_.run(draw, vertices_, primitives_, [&](Vertices& vertices, GeometryStage::Streams& streams) {
      for (unsigned stream = 0; draw.ordered && stream < streams.size(); ++stream) {
        draw.ordered->count(QueryKind::geometry_primitives) += streams[stream].count;
        record_stream(draw, stream, vertices, streams[stream]);
      }
      if (streams[0].count != 0) finish(vertices, streams[0]);
    });
  }

  /// From clip coordinates to the bins.
  void finish(Vertices& vertices, Primitives& primitives) {
    const DrawState& draw = *batch_->draw;
    const Linkage& linkage = *draw.code->linkage;
    const bool has_sink = draw.ordered && draw.ordered->sink;
    const bool counts = draw.ordered && draw.ordered->counts_clipping;
    const bool shows = draw.fragment || has_sink;
    if (!shows && !counts) return;
    if (linkage.viewport != no_row) share_viewports(draw, vertices, primitives);
    const Outcodes outcodes = project(draw, vertices);
    if (counts) count_clipping(*draw.ordered, vertices, primitives);
    if (!shows || outcodes.of_all != 0) return;

    const pipe::Rasterizer& rasterizer = draw.primitive->rasterizer;
    binner_.begin(*batch_, vertices, *memory_);
    if (primitives.corner_count == 3 && (outcodes.of_any & ~view_planes) == 0 && fills_all(rasterizer) && !has_sink &&
        linkage.layer == no_row && linkage.viewport == no_row) {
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
  PlainTriangles plain_;
  Binner binner_;
  GeometryStage geometry_;
  EvaluationStage evaluation_;
};

}  // namespace

void run_batch(Batch& batch, BinMemory& memory) {
  const Stopwatch stopwatch(Counter::geometry_time);
  per_thread<BatchRunner>().run(batch, memory);
}

}  // namespace lp::driver
