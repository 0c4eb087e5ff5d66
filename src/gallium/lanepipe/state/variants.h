#pragma once

#include <cstddef>
#include <exception>
#include <list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>

#include "gallium/lanepipe/state/late_routine.h"
#include "gallium/lanepipe/state/linkage.h"
#include "util/function_ref.h"

namespace lp::driver {

struct UnitKeys;

/// Something made for one combination of state: a routine or a linkage.
struct Variant {
  const jit::Routine* best_routine() const { return late ? late->best() : routine.get(); }

  std::unique_ptr<jit::Routine> routine;
  std::unique_ptr<LateRoutine> late;     ///< Instead of that.
  std::shared_ptr<const Shader> shader;  ///< The routine may point into it.
  std::unique_ptr<Linkage> linkage;
  std::exception_ptr refusal;  ///< Instead of all that, if it is too large: finding out again would take seconds.
  std::string key;
};

/// The variant of a shader, whose routine is compiled on a stack that is deep enough for it.
Variant variant_of(const std::shared_ptr<const Shader>& shader, FunctionRef<std::unique_ptr<jit::Routine>()> compile);
/// The same with a late routine, unless the shader is so long that it may be refused: the draw itself must report that.
Variant late_variant_of(const std::shared_ptr<const Shader>& shader, LateRoutine::Compile compile);

/// The bytes that tell one variant from another.
class VariantKey {
 public:
  enum class Kind : char { linkage, vertex, control, evaluation, geometry, cull, raster, shade, compute };

  template <typename... Parts>
  VariantKey& reset(Kind kind, const Parts&... parts) {
    bytes_.assign(1, static_cast<char>(kind));
    (add(std::span(&parts, 1)), ...);
    return *this;
  }

  template <typename T, size_t extent>
  VariantKey& add(std::span<T, extent> parts) {
    static_assert(std::has_unique_object_representations_v<T>, "padding would make equal keys differ");
    bytes_.append(reinterpret_cast<const char*>(parts.data()), parts.size_bytes());
    return *this;
  }

  VariantKey& add(const UnitKeys& units);

  std::string_view bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// One context's variants. Past a budget, those that have gone unused longest are dropped.
class VariantCache {
 public:
  static constexpr size_t default_budget = size_t{32} << 20;

  explicit VariantCache(size_t budget = default_budget) : budget_(budget) {}

  /// Makes `current` the variant of `key`, and returns whether that changed it. Throws std::length_error if `make` did.
  bool select(std::shared_ptr<const Variant>& current, const VariantKey& key, FunctionRef<Variant()> make);

  size_t bytes() const;

 private:
  using Entries = std::list<std::shared_ptr<const Variant>>;
  struct Hash {
    size_t operator()(std::string_view key) const;
  };

  void insert(std::shared_ptr<const Variant> variant);

  size_t budget_;
  Entries entries_;  ///< Most recently selected first.
  std::unordered_map<std::string_view, Entries::iterator, Hash> by_key_;
};

}  // namespace lp::driver
