// The client attribute stack: GL 4.6 (compatibility) section 21.6.
#include "mesa/attrib_api.h"
#include "mesa/legacy/attrib/state.h"
#include "mesa/legacy/immediate/state.h"
#include "mesa/pixel/state.h"
#include "mesa/vertex/vertex_array.h"

namespace lp::gl {

struct SavedClientState {
  explicit SavedClientState(const Context& ctx, GLbitfield groups) : mask(groups) {
    if (mask & GL_CLIENT_PIXEL_STORE_BIT) {
      pixels = {ctx.pixel.pack, ctx.pixel.unpack, ctx.buffers.pixel_pack, ctx.buffers.pixel_unpack};
    }
    if (mask & GL_CLIENT_VERTEX_ARRAY_BIT) {
      const VertexState& vertex = ctx.vertex;
      arrays = {.object = vertex.array,
                .contents = *vertex.array,
                .buffer = ctx.buffers.array,
                .active_texture = ctx.immediate.client_active_texture,
                .restart = vertex.restart,
                .restart_fixed_index = vertex.restart_fixed_index,
                .restart_index = vertex.restart_index};
    }
  }

  struct Pixels {
    PixelStore pack;
    PixelStore unpack;
    std::shared_ptr<Buffer> pack_buffer;
    std::shared_ptr<Buffer> unpack_buffer;
  };
  struct Arrays {
    std::shared_ptr<VertexArray> object;
    VertexArray contents{0};
    std::shared_ptr<Buffer> buffer;
    unsigned active_texture = 0;
    bool restart = false;
    bool restart_fixed_index = false;
    GLuint restart_index = 0;
  };

  GLbitfield mask;
  Pixels pixels;
  Arrays arrays;
};

namespace {

/// A buffer that has been deleted is not bound again.
std::shared_ptr<Buffer> if_named(Context& ctx, const std::shared_ptr<Buffer>& buffer) {
  return buffer && ctx.shared->buffers.find(buffer->name) == buffer ? buffer : nullptr;
}

void restore(Context& ctx, const SavedClientState::Pixels& saved) {
  ctx.pixel.pack = saved.pack;
  ctx.pixel.unpack = saved.unpack;
  ctx.buffers.pixel_pack = if_named(ctx, saved.pack_buffer);
  ctx.buffers.pixel_unpack = if_named(ctx, saved.unpack_buffer);
}

void restore(Context& ctx, const SavedClientState::Arrays& saved) {
  VertexState& vertex = ctx.vertex;
  ctx.buffers.array = if_named(ctx, saved.buffer);
  ctx.immediate.client_active_texture = saved.active_texture;
  vertex.restart = saved.restart;
  vertex.restart_fixed_index = saved.restart_fixed_index;
  vertex.restart_index = saved.restart_index;
  if (saved.object != vertex.default_array && vertex.names.find(saved.object->name) != saved.object) return;
  vertex.array = saved.object;
  vertex.array->arrays = saved.contents.arrays;
  vertex.array->bindings = saved.contents.bindings;
  vertex.array->enabled = saved.contents.enabled;
  vertex.array->elements = if_named(ctx, saved.contents.elements);
  ctx.dirty.set(Dirty::vertex_arrays);
}

}  // namespace

void api::push_client_attrib(Context& ctx, GLbitfield mask) {
  auto& stack = ctx.attrib_stacks.client;
  if (stack.size() == limits::client_attrib_stack_depth) return ctx.error(GL_STACK_OVERFLOW, "the stack is full");
  stack.push_back(std::make_shared<SavedClientState>(ctx, mask));
}

void api::client_attrib_default_ext(Context& ctx, GLbitfield mask) {
  if (mask & GL_CLIENT_PIXEL_STORE_BIT) restore(ctx, SavedClientState::Pixels{});
  if (mask & GL_CLIENT_VERTEX_ARRAY_BIT) restore(ctx, SavedClientState::Arrays{ctx.vertex.array});
}

void api::push_client_attrib_default_ext(Context& ctx, GLbitfield mask) {
  const size_t depth = ctx.attrib_stacks.client.size();
  push_client_attrib(ctx, mask);
  if (ctx.attrib_stacks.client.size() != depth) client_attrib_default_ext(ctx, mask);
}

void api::pop_client_attrib(Context& ctx) {
  auto& stack = ctx.attrib_stacks.client;
  if (stack.empty()) return ctx.error(GL_STACK_UNDERFLOW, "the stack is empty");
  const SavedClientState& saved = *stack.back();
  if (saved.mask & GL_CLIENT_PIXEL_STORE_BIT) restore(ctx, saved.pixels);
  if (saved.mask & GL_CLIENT_VERTEX_ARRAY_BIT) restore(ctx, saved.arrays);
  stack.pop_back();
}

}  // namespace lp::gl
