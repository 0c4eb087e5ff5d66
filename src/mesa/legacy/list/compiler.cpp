// Compiles commands into a display list: GL 4.6 (compatibility) section 21.4.
#include "mesa/legacy/list/compiler.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "mesa/api/dispatch.h"
#include "mesa/context/debug.h"
#include "mesa/hooks.h"
#include "mesa/legacy/immediate/state.h"
#include "mesa/legacy/list/state.h"
#include "mesa/pixel/image.h"

namespace lp::gl {
namespace {

/// What a call points to when it reads nothing that could be measured, as when its arguments are wrong.
constexpr std::array<std::byte, 4 * sizeof(double)> nothing{};

/// While it lives, attributes go to a recorder, and errors to no one.
class Diversion {
 public:
  Diversion(Context& ctx, VertexRecorder& recorder)
      : ctx_(ctx),
        error_(std::exchange(ctx.pending_error, GL_NO_ERROR)),
        output_(std::exchange(ctx.debug.output, false)) {
    ctx.immediate.recorder = &recorder;
  }
  Diversion(const Diversion&) = delete;
  Diversion& operator=(const Diversion&) = delete;
  ~Diversion() {
    ctx_.immediate.recorder = nullptr;
    ctx_.debug.output = output_;
    ctx_.pending_error = error_;
  }

 private:
  Context& ctx_;
  GLenum error_;
  bool output_;
};

}  // namespace

ListCompiler::ListCompiler(Context& ctx, GLuint name)
    : ctx_(ctx), list_(std::make_shared<DisplayList>(name)), vertices_(ctx, list_->steps) {}

void ListCompiler::store(const Call& call) {
  const Payload payload = payload_of(call);
  if (payload.kind == Payload::Kind::none) return store_with(call, payload, {});
  const auto* source = from_argument<const std::byte*>(call.arguments[payload.argument]);
  if (payload.kind == Payload::Kind::image) {
    // No command takes a larger image, and so the application need not have one.
    const bool can_exist = std::max({payload.width, payload.height, payload.depth}) <= limits::viewport_size;
    const Extent size = can_exist ? Extent{payload.width, payload.height, payload.depth} : Extent{};
    const auto pixels = capture_pixels(ctx_, payload.dimensions, size, payload.format, payload.type, source);
    if (pixels) store_with(call, payload, *pixels);
    return;
  }
  if (payload.size <= 0) return store_with(call, payload, nothing);
  const auto size = static_cast<size_t>(payload.size);
  const auto bytes = payload.kind == Payload::Kind::unpacked ? unpack_bytes(ctx_, source, size) : source;
  if (bytes) store_with(call, payload, {*bytes, *bytes ? size : 0});
}

void ListCompiler::store_with(const Call& call, const Payload& payload, std::span<const std::byte> memory) {
  vertices_.flush();
  std::vector<uint64_t>& words = list_->words;
  const size_t first = words.size();
  const size_t copy = first + call.arguments.size();
  if (first > UINT32_MAX) throw std::bad_alloc();
  words.resize(copy + divide_up(memory.size(), sizeof(uint64_t)));
  std::ranges::copy(call.arguments, words.data() + first);
  if (!memory.empty()) {
    std::memcpy(&words[copy], memory.data(), memory.size());
    words[pointers_.emplace_back(first + payload.argument)] = copy;
  } else if (payload.kind != Payload::Kind::none) {
    words[first + payload.argument] = 0;
  }
  const bool unpacks = payload.kind == Payload::Kind::image || payload.kind == Payload::Kind::unpacked;
  list_->steps.emplace_back(step::Call{call.entry, unpacks, static_cast<uint32_t>(first), call.body, call.invoker});
}

void ListCompiler::store_error(GLenum code) {
  vertices_.flush();
  list_->steps.emplace_back(step::Error{ctx_.entry, code});
}

void ListCompiler::capture(FunctionRef<void()> work) {
  const Diversion diversion(ctx_, vertices_);
  work();
  if (ctx_.pending_error != GL_NO_ERROR) store_error(ctx_.pending_error);
}

std::shared_ptr<DisplayList> ListCompiler::finish() {
  vertices_.flush();
  list_->steps.shrink_to_fit();
  std::vector<uint64_t>& words = list_->words;
  words.shrink_to_fit();
  for (const size_t pointer : pointers_) words[pointer] = to_argument(&words[words[pointer]]);
  return list_;
}

bool record_call(Context& ctx, const Call& call) {
  switch (start_recording(ctx, call)) {
    case Recording::store: ctx.lists.compiler->store(call); break;
    case Recording::done: break;
    case Recording::runs_at_once: return true;
    case Recording::refused: return ctx.fail(GL_INVALID_OPERATION, "this command cannot go into a display list");
  }
  return ctx.lists.mode == GL_COMPILE_AND_EXECUTE;
}

}  // namespace lp::gl
