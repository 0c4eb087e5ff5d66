// Weak stand-ins for the hooks of areas that are not in the library yet.
#include "mesa/hooks.h"

namespace lp::gl {

[[gnu::weak]] void mark_shader_state(Context& ctx, StateGroups) { ctx.dirty.set(Dirty::constants); }
[[gnu::weak]] bool uses_two_sided_color(Context&, const Pipeline&) { return false; }
[[gnu::weak]] void bind_clip_planes(Context&, const Pipeline&) {}
[[gnu::weak]] void flush_vertices(Context&) {}
[[gnu::weak]] bool record_call(Context&, const Call&) { return true; }

}  // namespace lp::gl
