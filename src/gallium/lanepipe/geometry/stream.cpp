#include "gallium/lanepipe/geometry/stream.h"

#include <algorithm>
#include <cstring>

#include "gallium/lanepipe/resource/resource.h"

namespace lp::driver {
namespace {

using pipe::QueryKind;

uint32_t count_fitting(const pipe::StreamTarget& target, const Primitives& primitives) {
  const size_t end = target.buffer ? std::min(target.end, target.buffer->size()) : 0;
  const size_t room = (end - std::min(end, target.position)) / (size_t{target.stride} * primitives.corner_count);
  return static_cast<uint32_t>(std::min<size_t>(primitives.count, room));
}

void write_entry(const DrawState& draw, const pipe::StreamEntry& entry, Vertices& vertices,
                 const Primitives& primitives, uint32_t count) {
  const std::vector<tgsi::Varying>& outputs = draw.code->last_stage->outputs;
  const auto output = std::ranges::find_if(outputs, [&](const tgsi::Varying& varying) {
    return varying.semantic == entry.semantic && varying.index == entry.index;
  });
  if (output == outputs.end()) return;
  const RegisterRows& rows = draw.code->linkage->outputs[output - outputs.begin()];
  const pipe::StreamTarget& target = draw.ordered->stream->targets[entry.target];
  std::byte* out = driver_buffer(*target.buffer).data() + target.position + entry.offset;
  for (uint32_t primitive = 0; primitive < count; ++primitive) {
    for (unsigned corner = 0; corner < primitives.corner_count; ++corner, out += target.stride) {
      for (size_t word = 0; word < entry.count; ++word) {
        std::memcpy(out + 4 * word,
                    &vertices.at(primitives.corners[corner][primitive], rows[entry.first_component + word]), 4);
      }
    }
  }
}

}  // namespace

void record_stream(const DrawState& draw, unsigned stream, Vertices& vertices, const Primitives& primitives) {
  OrderedEffects& effects = *draw.ordered;
  effects.count(QueryKind::primitives_generated, stream) += primitives.count;
  if (!effects.stream) return;
  auto& targets = effects.stream->targets;
  const auto takes = [&](const pipe::StreamTarget& target) { return target.stride != 0 && target.stream == stream; };
  if (std::ranges::none_of(targets, takes)) return;

  uint32_t count = primitives.count;
  for (const pipe::StreamTarget& target : targets) {
    if (takes(target)) count = std::min(count, count_fitting(target, primitives));
  }
  effects.count(QueryKind::primitives_written, stream) += count;
  effects.count(QueryKind::primitives_dropped, stream) += primitives.count - count;
  effects.count(QueryKind::any_primitives_dropped) += primitives.count - count;
  if (count == 0) return;
  for (const pipe::StreamEntry& entry : effects.stream->entries) {
    if (takes(targets[entry.target])) write_entry(draw, entry, vertices, primitives, count);
  }
  for (pipe::StreamTarget& target : targets) {
    if (takes(target)) target.position += size_t{count} * primitives.corner_count * target.stride;
  }
}

}  // namespace lp::driver
