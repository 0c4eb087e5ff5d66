// Draws whose arguments lie in a buffer: GL 4.6 sections 10.3.11 and 10.4. The driver sees ordinary draws.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <vector>

#include "mesa/draw/arrays.h"
#include "mesa/draw/commands.h"
#include "mesa/vertex/vertex_array.h"

namespace lp::gl {
namespace {

struct Command {
  pipe::DrawRange range;
  uint32_t instance_count;
  uint32_t base_instance;
};

constexpr size_t command_bytes(bool indexed) { return (indexed ? 5 : 4) * sizeof(uint32_t); }

/// Counts are cut to what a direct draw could ask for.
Command read_command(const std::byte* bytes, bool indexed) {
  std::array<uint32_t, 5> words{};
  std::memcpy(words.data(), bytes, command_bytes(indexed));
  const auto [count, instances, first, fourth, fifth] = words;
  return {{first, std::min(count, uint32_t{INT32_MAX}), indexed ? static_cast<int32_t>(fourth) : 0},
          std::min(instances, uint32_t{INT32_MAX}),
          indexed ? fifth : fourth};
}

bool check_values(Context& ctx, const IndirectCommands& commands) {
  if (commands.count < 0 || commands.stride < 0)
    return ctx.fail(GL_INVALID_VALUE, "the count or the stride is negative");
  const auto offsets =
      reinterpret_cast<uintptr_t>(commands.start) | commands.stride | commands.count_offset.value_or(0);
  return offsets % 4 == 0 || ctx.fail(GL_INVALID_VALUE, "an offset or the stride is not a multiple of 4");
}

/// Nothing says how much of an array in client memory a command would read.
bool check_sources(Context& ctx, bool indexed) {
  const VertexArray& object = *ctx.vertex.array;
  if (indexed && !object.elements) return ctx.fail(GL_INVALID_OPERATION, "no element array buffer is bound");
  if (!ctx.is_es()) return true;
  if (object.name == 0) return ctx.fail(GL_INVALID_OPERATION, "no vertex array object is bound");
  for (const unsigned slot : SetBits(object.enabled)) {
    if (!object.binding_of(slot).buffer) return ctx.fail(GL_INVALID_OPERATION, "array {} has no buffer", slot);
  }
  return true;
}

/// Nothing after an error.
std::optional<const std::byte*> argument_bytes(Context& ctx, const Buffer* buffer, GLenum target, uintptr_t offset,
                                               size_t size) {
  if (!buffer) ctx.invalid_operation("no buffer is bound to {}", Enum{target});
  if (!buffer || !check_command_range(ctx, *buffer, offset, size)) return std::nullopt;
  return size == 0 ? nullptr : ctx.pipe->map(*buffer->storage, pipe::Access::read) + offset;
}

/// They are all read before the first is drawn, since a draw may write to their buffer. None after an error.
std::vector<Command> read_commands(Context& ctx, const IndirectCommands& commands, bool indexed) {
  const size_t stride = commands.stride != 0 ? commands.stride : command_bytes(indexed);
  size_t count = commands.count;
  std::optional<const std::byte*> bytes = static_cast<const std::byte*>(commands.start);
  const bool in_client_memory = ctx.is_compat() && !ctx.buffers.draw_indirect && !commands.count_offset;
  if (!in_client_memory) {
    bytes = argument_bytes(ctx, ctx.buffers.draw_indirect.get(), GL_DRAW_INDIRECT_BUFFER,
                           reinterpret_cast<uintptr_t>(commands.start),
                           count == 0 ? 0 : (count - 1) * stride + command_bytes(indexed));
  }
  if (!bytes) return {};
  if (commands.count_offset) {
    uint32_t wanted = 0;
    const auto parameter =
        argument_bytes(ctx, ctx.buffers.parameter.get(), GL_PARAMETER_BUFFER, *commands.count_offset, sizeof wanted);
    if (parameter) std::memcpy(&wanted, *parameter, sizeof wanted);
    count = std::min<size_t>(count, wanted);
  }
  std::vector<Command> result(*bytes ? count : 0);
  for (size_t i = 0; i < result.size(); ++i) result[i] = read_command(*bytes + i * stride, indexed);
  return result;
}

}  // namespace

void draw_indirect(Context& ctx, GLenum mode, std::optional<GLenum> index_type, const IndirectCommands& commands) {
  const bool indexed = index_type.has_value();
  pipe::Draw draw;
  if (!check_values(ctx, commands)) return;
  if (!(indexed ? start_indexed_draw(ctx, mode, *index_type, draw) : start_array_draw(ctx, mode, draw))) return;
  if (!check_sources(ctx, indexed)) return;
  const std::vector<Command> all = read_commands(ctx, commands, indexed);
  if (indexed && !draw.index_buffer) return;

  // Consecutive commands with the same instances are the ranges of one draw.
  std::vector<pipe::DrawRange> ranges;
  for (size_t next = 0; next < all.size(); ranges.clear()) {
    draw.first_draw_id = static_cast<uint32_t>(next);
    draw.instance_count = all[next].instance_count;
    draw.base_instance = all[next].base_instance;
    while (next < all.size() && all[next].instance_count == draw.instance_count &&
           all[next].base_instance == draw.base_instance) {
      ranges.push_back(all[next++].range);
    }
    draw.ranges = ranges;
    submit_array_draw(ctx, draw);
  }
}

}  // namespace lp::gl
