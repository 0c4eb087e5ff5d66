#include "gallium/lanepipe/geometry/stream.h"

#include <algorithm>
#include <cstring>

#include "gallium/lanepipe/resource/resource.h"

namespace lp::driver {
namespace {

uint32_t count_fitting(const pipe::StreamOutput& stream, const Primitives& primitives) {
  size_t count = primitives.count;
  for (const pipe::StreamTarget& target : stream.targets) {
    if (target.stride == 0) continue;
    const size_t end = target.buffer ? std::min(target.end, target.buffer->size()) : 0;
    count = std::min(count, (end - std::min(end, target.position)) / (size_t{target.stride} * primitives.corner_count));
  }
  return static_cast<uint32_t>(count);
}

}  // namespace

uint32_t write_to_stream(const DrawState& draw, Vertices& vertices, const Primitives& primitives) {
  pipe::StreamOutput& stream = *draw.ordered->stream;
  const uint32_t count = count_fitting(stream, primitives);
  if (count == 0) return 0;
  const std::vector<tgsi::Varying>& outputs = draw.code->last_stage->outputs;
  for (const pipe::StreamEntry& entry : stream.entries) {
    const auto output = std::ranges::find_if(outputs, [&](const tgsi::Varying& varying) {
      return varying.semantic == entry.semantic && varying.index == entry.index;
    });
    const pipe::StreamTarget& target = stream.targets[entry.target];
    if (output == outputs.end() || target.stride == 0) continue;
    const RegisterRows& rows = draw.code->linkage->outputs[output - outputs.begin()];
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
  for (pipe::StreamTarget& target : stream.targets)
    target.position += size_t{count} * primitives.corner_count * target.stride;
  return count;
}

}  // namespace lp::driver
