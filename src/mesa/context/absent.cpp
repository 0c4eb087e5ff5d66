// Weak stand-ins for the hooks of areas that are not in the library yet.
#include "mesa/hooks.h"

namespace lp::gl {

[[gnu::weak]] void record_attribute(Context&, unsigned, const pipe::Bits4&) {}
[[gnu::weak]] bool record_call(Context&, const Call&) { return true; }

}  // namespace lp::gl
