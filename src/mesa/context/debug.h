#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "mesa/context/context.h"

/// Debug output: GL 4.6 chapter 20.
namespace lp::gl {

struct DebugMessage {
  GLenum source = GL_NONE;
  GLenum type = GL_NONE;
  GLuint id = 0;
  GLenum severity = GL_NONE;
  std::string text;
};

/// Which messages of one source and type are wanted, as a bit for each severity.
struct DebugFilter {
  uint8_t severities = 0b1011;      ///< All but the low one.
  std::map<GLuint, uint8_t> by_id;  ///< Exceptions to `severities`.
};

struct DebugGroup {
  static constexpr size_t source_count = 6;
  static constexpr size_t type_count = 9;

  DebugMessage message;
  std::array<std::array<DebugFilter, type_count>, source_count> filters;
};

struct DebugState {
  explicit DebugState(const Context& ctx) : output(ctx.request.debug), groups(1) {}

  bool output;
  bool synchronous = false;  ///< Messages always are.
  GLDEBUGPROC callback = nullptr;
  const void* user_data = nullptr;
  std::vector<DebugGroup> groups;
  std::deque<DebugMessage> log;
};

/// Passes a message to the callback or the log, if it is wanted.
void emit_debug_message(Context& ctx, DebugMessage message);

}  // namespace lp::gl
