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
inline bool is_enabled(Context& ctx, GLenum cap) { return is_enabled_at(ctx, cap, no_index); }
inline void set_enabled(Context& ctx, GLenum cap, bool on) { set_enabled_at(ctx, cap, no_index, on); }

/// State of the active texture unit, which an index can name for another (GL 4.6 section 22.1,
/// EXT_direct_state_access). It is generated from the rows that say `per_unit`.
bool is_per_unit(GLenum pname);

std::span<const char* const> extension_names(const Context& ctx);
/// What may follow #version.
std::span<const char* const> language_versions(const Context& ctx);
GLint context_flags(const Context& ctx);

}  // namespace lp::gl
