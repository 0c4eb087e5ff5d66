#pragma once

// From source to linked program. The driver, the public compiler and program binaries all come this way.

#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "glsl/compile.h"
#include "glsl/store/recipe.h"

namespace lp {
class DiskCache;
}

namespace lp::glsl {

std::optional<std::string> preprocess(const Source& source, std::vector<Message>& messages);

/// Adds the named strings that a source includes to it, so that it compiles the same whatever becomes of them.
void gather_includes(Source& source, FunctionRef<std::optional<std::string>(std::string_view path)> find);

/// A shader and the outcome of compiling it. If the cache knows that outcome, the work waits until a link needs it.
/// Any number of threads may use one.
class Unit {
 public:
  explicit Unit(std::shared_ptr<const Source> text, const DiskCache* cache = nullptr);

  bool is_compiled() const { return is_compiled_; }
  const std::string& log() const { return log_; }
  const CompileResult& result() const;
  spirv::Fault spirv_fault() const { return spirv_fault_; }

  const std::shared_ptr<const Source> source;

 private:
  bool is_compiled_ = false;
  std::string log_;
  mutable std::mutex mutex_;
  mutable bool has_result_ = false;
  mutable CompileResult result_;
  mutable spirv::Fault spirv_fault_ = spirv::Fault::none;
};

using Units = std::span<const std::shared_ptr<const Unit>>;

struct Build {
  std::unique_ptr<Program> program;  ///< Null if there was an error.
  std::string log;
  Recipe recipe;
  /// The serialized program, if there is a cache and this program is worth caching. It keys what is made from it.
  std::string cached_ir;
};

/// Links units that have all compiled, unless the cache has the program.
Build build(Units units, Bindings bindings, Support support, const DiskCache* cache = nullptr);

/// Whether a program of these sources is large enough.
bool is_worth_caching(const Recipe& recipe);

/// Below this much source, a hit saves about as little as a miss costs.
inline constexpr size_t min_cached_bytes = 4096;

}  // namespace lp::glsl
