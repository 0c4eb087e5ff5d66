#pragma once

#include <memory>
#include <vector>

namespace lp::gl {

class SavedServerState;
struct SavedClientState;

/// The stacks of glPushAttrib and glPushClientAttrib.
struct AttribStackState {
  std::vector<std::shared_ptr<SavedServerState>> server;
  std::vector<std::shared_ptr<SavedClientState>> client;
};

}  // namespace lp::gl
