#include "mesa/context/context.h"

#include <type_traits>

#include "mesa/api/lookup.h"
#include "mesa/buffer/buffer.h"
#include "mesa/context/debug.h"
#include "mesa/feedback/feedback.h"
#include "mesa/framebuffer/state.h"
#include "mesa/legacy/assembly/state.h"
#include "mesa/legacy/attrib/state.h"
#include "mesa/legacy/eval/state.h"
#include "mesa/legacy/fixed/state.h"
#include "mesa/legacy/immediate/state.h"
#include "mesa/legacy/list/state.h"
#include "mesa/legacy/raster/state.h"
#include "mesa/legacy/select/state.h"
#include "mesa/pixel/state.h"
#include "mesa/program/state.h"
#include "mesa/query/query.h"
#include "mesa/state/state.h"
#include "mesa/state_tracker/tracker.h"
#include "mesa/texture/state.h"
#include "mesa/vertex/vertex_array.h"

namespace lp::gl {
namespace {

template <typename Area>
Area make_area(Context& ctx) {
  if constexpr (!std::is_aggregate_v<Area> && std::is_constructible_v<Area, Context&>) {
    return Area(ctx);
  } else {
    return Area();
  }
}

std::bitset<extension_count> extensions_of(Api api) {
  std::bitset<extension_count> extensions;
  for (const ExtensionInfo& info : extension_table()) {
    extensions[static_cast<size_t>(info.extension)] = (info.apis & api_bit(api)) != 0;
  }
  return extensions;
}

}  // namespace

struct Context::Areas {
  Context& ctx;
#define LP_AREA(Type, name) Type name = make_area<Type>(ctx);
#include "mesa/context/areas.def"
#undef LP_AREA
};

Context::Context(pipe::Screen& screen, const ContextRequest& request)
    : api(request.api),
      version(highest_version(api)),
      request(request),
      screen(screen),
      pipe(screen.create_context()),
      shared(request.share ? request.share->shared : std::make_shared<ShareGroup>()),
      extensions_(extensions_of(api)),
      areas_(new Areas{*this})
#define LP_AREA(Type, name) , name(areas_->name)
#include "mesa/context/areas.def"
#undef LP_AREA
{
  const auto entries = entry_table();
  for (size_t i = 0; i < entry_count; ++i) {
    gates[i] = entries[i].gates | gate_lost | (entries[i].apis & api_bit(api) ? 0 : gate_unsupported);
  }
}

Context::~Context() = default;

bool Context::knows(GLenum value) const {
  const EnumInfo* info = find_enum(value);
  return info && (info->apis & api_bit(api));
}

}  // namespace lp::gl
