#pragma once

#include <cstdint>
#include <span>

#include "mesa/api/values.h"
#include "mesa/context/context.h"

/// The commands that read the `get`, `pointer` and `enable` rows of all tables.
namespace lp::gl {

constexpr int64_t no_index = -1;

void get_values(Context& ctx, GLenum pname, int64_t index, Results& out);
bool is_enabled_at(Context& ctx, GLenum cap, int64_t index);
void set_enabled_at(Context& ctx, GLenum cap, int64_t index, bool on);

/// What may follow #version.
std::span<const char* const> language_versions(const Context& ctx);
GLint context_flags(const Context& ctx);
GLint count_extensions(const Context& ctx);

}  // namespace lp::gl
