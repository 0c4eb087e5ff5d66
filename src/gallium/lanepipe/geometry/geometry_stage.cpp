#include "gallium/lanepipe/geometry/geometry_stage.h"

#include <algorithm>

namespace lp::driver {

void GeometryStage::run(const DrawState& draw, Vertices& vertices, const Primitives& primitives,
                        FunctionRef<void(Vertices&, Streams&)> next) {
  draw_ = &draw;
  const GeometryCode& code = *draw.code;
  const tgsi::Properties& properties = code.last_stage->properties;
  const unsigned lanes = code.geometry->lanes();
  const uint32_t most_emissions = lanes * properties.max_vertices;
  const uint32_t invocations = primitives.count * properties.invocations;
  if (draw.ordered) draw.ordered->count(pipe::QueryKind::geometry_invocations) += invocations;
  make_room(emissions_, most_emissions);
  for (uint32_t first = 0; first < invocations;) {
    emitted_.reset(code.linkage->rows.size());
    for (Primitives& stream : streams_) stream.reset(tgsi::vertex_count(properties.output_primitive));
    for (; first < invocations && emitted_.count() < 2 * Batch::max_primitives; first += lanes) {
      emitted_.reserve(emitted_.count() + most_emissions * lanes);
      const GeometryCall call = prepare_call(vertices, primitives, first, std::min(lanes, invocations - first));
      const uint32_t emissions = (*code.geometry)(&draw, &call);
      emitted_.add(emissions * lanes);
      for (unsigned lane = 0; lane < call.count; ++lane) join_emitted(call, lane, lanes, emissions);
    }
    next(emitted_, streams_);
  }
}

/// The invocations of one primitive take neighbouring lanes, which is the order of their results.
GeometryCall GeometryStage::prepare_call(Vertices& vertices, const Primitives& primitives, uint32_t first,
                                         uint32_t count) {
  GeometryCall call{.in = vertices.data(),
                    .out = emitted_.data(),
                    .emissions = emissions_.data(),
                    .first_vertex = emitted_.count(),
                    .count = count};
  const uint32_t invocations = draw_->code->last_stage->properties.invocations;
  const unsigned corners = std::min<unsigned>(primitives.corner_count, call.corners.size());
  uint32_t primitive = first / invocations;
  uint32_t invocation = first % invocations;
  for (uint32_t lane = 0; lane < count; ++lane) {
    call.ids[lane] = primitives.ids[primitive];
    call.invocations[lane] = invocation;
    for (unsigned corner = 0; corner < corners; ++corner) {
      call.corners[corner][lane] = vertices.offset(primitives.corners[corner][primitive]);
    }
    if (++invocation == invocations) {
      invocation = 0;
      ++primitive;
    }
  }
  return call;
}

/// Joins the strips that one invocation emitted into primitives. Only points can go to more than one stream.
void GeometryStage::join_emitted(const GeometryCall& call, unsigned lane, unsigned lanes, uint32_t emissions) {
  const bool provoke_first = draw_->primitive->rasterizer.provoke_first;
  const Row id_row = draw_->code->linkage->primitive_id;
  const unsigned corners = streams_[0].corner_count;
  std::array<uint32_t, 3> last{};  // The newest is at the end.
  uint32_t length = 0;
  for (uint32_t index = 0; index < emissions; ++index) {
    const Emission& emission = emissions_[index];
    if ((emission.lanes >> lane & 1) == 0) continue;
    length = (emission.starts_strip >> lane & 1) != 0 ? 1 : length + 1;
    last = {last[1], last[2], call.first_vertex + index * lanes + lane};
    if (length < corners) continue;
    const uint32_t provoking = last[provoke_first ? 3 - corners : 2];
    const uint32_t id = id_row == no_row ? call.ids[lane] : emitted_.integer(provoking, id_row);
    Primitives& out = streams_[emission.stream];
    if (corners == 1) {
      out.add(std::array{last[2]}, id);
    } else if (corners == 2) {
      out.add(std::array{last[1], last[2]}, id, length == 2 ? Primitives::restarts_stipple : 0);
    } else {
      const std::array turned =
          provoke_first ? std::array{last[0], last[2], last[1]} : std::array{last[1], last[0], last[2]};
      out.add(length % 2 != 0 ? last : turned, id, Primitives::outline | Primitives::restarts_stipple);
    }
  }
}

}  // namespace lp::driver
