// Sync objects: GL 4.6 section 4.1.
#include "mesa/query/sync.h"

#include <cstdint>
#include <utility>

#include "mesa/context/objects.h"
#include "mesa/query_api.h"

namespace lp::gl {
namespace {

/// A handle is this plus the object's name: as with other drivers' pointers, no small number is one.
constexpr uintptr_t handle_base = uintptr_t{1} << 16;

}  // namespace

std::shared_ptr<Sync> find_sync(Context& ctx, const void* handle) {
  const uintptr_t name = reinterpret_cast<uintptr_t>(handle) - handle_base;
  return name <= UINT32_MAX ? ctx.shared->syncs.find(static_cast<GLuint>(name)) : nullptr;
}

std::shared_ptr<Sync> existing_sync(Context& ctx, const void* handle) {
  auto sync = find_sync(ctx, handle);
  if (!sync) ctx.invalid_value("{} is not a sync object", handle);
  return sync;
}

GLsync api::fence_sync(Context& ctx, GLenum condition, GLbitfield flags) {
  if (condition != GL_SYNC_GPU_COMMANDS_COMPLETE) return ctx.fail_enum("condition", condition);
  if (flags != 0) return ctx.fail(GL_INVALID_VALUE, "the flags must be zero");
  auto sync = std::make_shared<Sync>();
  sync->fence = ctx.pipe->flush();
  ctx.shared->syncs.generate(1, &sync->name);
  ctx.shared->syncs.insert(sync->name, sync);
  return reinterpret_cast<GLsync>(handle_base + sync->name);
}

void api::delete_sync(Context& ctx, GLsync handle) {
  if (!handle) return;
  if (const auto sync = existing_sync(ctx, handle)) ctx.shared->syncs.erase(sync->name);
}

GLenum api::client_wait_sync(Context& ctx, GLsync handle, GLbitfield flags, GLuint64 timeout) {
  const auto sync = existing_sync(ctx, handle);
  if (!sync) return GL_WAIT_FAILED;
  if (flags & ~GL_SYNC_FLUSH_COMMANDS_BIT) {
    ctx.invalid_value("the flags {:#x} have unknown bits", flags);
    return GL_WAIT_FAILED;
  }
  notice_shared_changes(ctx);
  if (sync->fence->is_done()) return GL_ALREADY_SIGNALED;
  if (timeout == 0) return GL_TIMEOUT_EXPIRED;
  // The caller helps with the work instead of sleeping, and a timeout may be longer than was asked for.
  sync->fence->wait();
  return GL_CONDITION_SATISFIED;
}

void api::wait_sync(Context& ctx, GLsync handle, GLbitfield flags, GLuint64 timeout) {
  const auto sync = existing_sync(ctx, handle);
  if (!sync) return;
  if (flags != 0) return ctx.invalid_value("the flags must be zero");
  if (timeout != GL_TIMEOUT_IGNORED) return ctx.invalid_value("the timeout must be GL_TIMEOUT_IGNORED");
  notice_shared_changes(ctx);
  sync->fence->wait();
}

void api::get_synciv(Context& ctx, GLsync handle, GLenum pname, GLsizei capacity, GLsizei* length, GLint* values) {
  const auto sync = existing_sync(ctx, handle);
  if (!sync) return;
  if (capacity < 0) return ctx.invalid_value("the size of the buffer is negative");
  GLint value = 0;
  switch (pname) {
    case GL_OBJECT_TYPE: value = GL_SYNC_FENCE; break;
    case GL_SYNC_CONDITION: value = GL_SYNC_GPU_COMMANDS_COMPLETE; break;
    case GL_SYNC_STATUS: value = sync->fence->is_done() ? GL_SIGNALED : GL_UNSIGNALED; break;
    case GL_SYNC_FLAGS: break;
    default: return ctx.invalid_enum("sync parameter", pname);
  }
  if (capacity > 0 && values) *values = value;
  if (length) *length = capacity > 0 ? 1 : 0;
}

}  // namespace lp::gl
