#pragma once

#include <memory>

#include "mesa/context/context.h"

namespace lp::gl {

/// Its handle is made from its name, so that a wrong handle is an error and never a wild pointer.
struct Sync : Object {
  using Object::Object;

  std::shared_ptr<pipe::Fence> fence;
};

std::shared_ptr<Sync> find_sync(Context& ctx, const void* handle);
/// The same, and raises the error if there is none.
std::shared_ptr<Sync> existing_sync(Context& ctx, const void* handle);

}  // namespace lp::gl
