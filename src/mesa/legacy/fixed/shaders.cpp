#include "mesa/legacy/fixed/shaders.h"

#include <cstring>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "mesa/legacy/fixed/emit.h"
#include "util/hash.h"

namespace lp::gl {
namespace {

template <typename Key, pipe::Stage stage>
class StageCache {
 public:
  const std::shared_ptr<const ExecutableStage>& find(pipe::Screen& screen, const Key& key) {
    if (const auto found = stages_.find(key); found != stages_.end()) return found->second;
    FixedBuilder b(stage);
    emit_fixed_shader(b, key);
    auto made = std::make_shared<ExecutableStage>(screen.create_shader(b.finish()));
    made->state = std::move(b.loads);
    if (stages_.size() == capacity) stages_.clear();
    return stages_.emplace(key, std::move(made)).first->second;
  }

 private:
  static_assert(std::has_unique_object_representations_v<Key>);
  static constexpr size_t capacity = 1024;

  struct Hash {
    size_t operator()(const Key& key) const { return hash_bytes(&key, sizeof key); }
  };
  struct SameBytes {
    bool operator()(const Key& a, const Key& b) const { return std::memcmp(&a, &b, sizeof a) == 0; }
  };

  std::unordered_map<Key, std::shared_ptr<const ExecutableStage>, Hash, SameBytes> stages_;
};

}  // namespace

struct FixedShaders {
  StageCache<VertexKey, pipe::Stage::vertex> vertex;
  StageCache<FragmentKey, pipe::Stage::fragment> fragment;
};

namespace {

FixedShaders& fixed_shaders(Context& ctx) {
  if (!ctx.fixed.shaders) ctx.fixed.shaders = std::make_shared<FixedShaders>();
  return *ctx.fixed.shaders;
}

}  // namespace

std::shared_ptr<const ExecutableStage> fixed_vertex_stage(Context& ctx, const ExecutableStage* fragment) {
  constexpr LegacyVaryings all{.colors = 3, .texcoords = (1U << limits::texture_coords) - 1, .fog = true};
  return fixed_shaders(ctx).vertex.find(ctx.screen, vertex_key(ctx, fragment ? fragment->varyings_read : all));
}

std::shared_ptr<const ExecutableStage> fixed_fragment_stage(Context& ctx, bool fixed_vertex) {
  return fixed_shaders(ctx).fragment.find(ctx.screen, fragment_key(ctx, fixed_vertex));
}

}  // namespace lp::gl
