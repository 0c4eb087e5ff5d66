#include "glsl/builtins/functions.h"

#include <algorithm>
#include <limits>
#include <mutex>
#include <numbers>
#include <unordered_map>
#include <vector>

#include "glsl/builtins/availability.h"
#include "glsl/builtins/formulas.h"
#include "glsl/builtins/lookup.h"
#include "glsl/builtins/noise.h"
#include "glsl/builtins/types.h"

namespace lp::glsl {
namespace {

using std::numbers::pi;
using namespace lookup;

constexpr std::string_view bit_encoding = "330 es300 ARB_shader_bit_encoding";
constexpr std::string_view derivatives = "fs: 110 es300 OES_standard_derivatives";
constexpr std::string_view old = "110-410 compat es100-100";
constexpr std::string_view old_desktop = "110-410 compat";
constexpr std::string_view old_desktop_lod = "vs+110-120 130-410 130+compat ARB_shader_texture_lod";
constexpr std::string_view old_lod = "vs+110-120 130-410 130+compat ARB_shader_texture_lod vs+es100-100";
constexpr std::string_view old_3d_lod = "vs+110-120 130-410 130+compat ARB_shader_texture_lod vs+OES_texture_3D";

Term operate(const BuiltinCall& call, Op op) {
  Term operands[3];
  for (size_t i = 0; i < call.arguments.size(); ++i) operands[i] = call.once(i);
  return apply_to_all(op, std::span(operands, call.arguments.size()));
}

Term fixed_transform(const BuiltinCall& call) {
  const auto read = [&](std::string_view name) {
    Variable* variable = call.variables.find(name);
    variable->read = true;
    return call.emit.ref(variable);
  };
  return {&call.emit, call.emit.operation(Op::matrix_multiply, float_type(4),
                                          {read("gl_ModelViewProjectionMatrix"), read("gl_Vertex")})};
}

Term hand_on(const BuiltinCall& call, JumpKind kind) {
  call.emit.emit_jump(kind);
  return {};
}

struct Row {
  std::string_view name;
  std::string_view signatures;
  std::string_view availability;
  Term (*expand)(const BuiltinCall&);
  Flags lookup = 0;  ///< If not 0, the signatures are samplers.
};

constexpr Row rows[] = {
#define LP_GLSL_FUNCTION(name, signatures, availability, ...) \
  {#name, signatures, availability, [](const BuiltinCall& x) { return __VA_ARGS__; }},
#define LP_GLSL_OPERATION(name, signatures, availability, op) \
  {#name, signatures, availability, [](const BuiltinCall& x) { return operate(x, Op::op); }},
#define LP_GLSL_LOOKUP(name, samplers, availability, flags) \
  {#name, samplers, availability, [](const BuiltinCall& x) { return expand(x, flags); }, flags},
#include "glsl/builtins/functions.def"
#undef LP_GLSL_FUNCTION
#undef LP_GLSL_OPERATION
#undef LP_GLSL_LOOKUP
};

/// What a word of a signature stands for at one size; null if nothing.
const Type* instantiate(std::string_view word, unsigned size, unsigned other_size) {
  constexpr std::string_view scalars_too = "F-IUB";  // By BaseType.
  if (word.size() == 1) return basic_type(static_cast<BaseType>(scalars_too.find(word[0])), size);
  if (word.ends_with("vec")) {
    const size_t base = word == "vec" ? 0 : std::string_view("-diub").find(word[0]);
    return size > 1 ? basic_type(static_cast<BaseType>(base), size) : nullptr;
  }
  if (word == "row") return float_type(other_size);
  if (word == "mat" || word == "square") {
    return size > 1 ? basic_type(BaseType::float32, size, word == "mat" ? other_size : size) : nullptr;
  }
  return find_type_keyword(word)->type;
}

class Catalogue {
 public:
  Catalogue() {
    for (const Row& row : rows) overloads_.try_emplace(row.name);
  }

  std::span<const BuiltinOverload> find(std::string_view name) {
    const auto found = overloads_.find(name);
    if (found == overloads_.end()) return {};
    const std::lock_guard lock(mutex_);
    if (found->second.empty()) found->second = list(name);
    return found->second;
  }

 private:
  using Overloads = std::vector<BuiltinOverload>;

  Overloads list(std::string_view name) {
    Overloads overloads;
    for (const Row& row : rows) {
      if (row.name != name) continue;
      const size_t first = overloads.size();
      const auto add = [&](std::span<const Parameter> parameters, bool fragment_only) {
        const auto same = [&](const BuiltinOverload& known) {
          return std::ranges::equal(known.parameters, parameters);
        };
        if (std::ranges::any_of(std::span(overloads).subspan(first), same)) return;
        overloads.push_back({arena_.copy(parameters), row.availability, fragment_only, row.expand});
      };
      if (row.lookup) {
        list_signatures(row.signatures, row.lookup, add);
      } else {
        std::string_view signatures = row.signatures;
        do list_sizes(take_until(signatures, '|'), add);
        while (!signatures.empty());
      }
    }
    return overloads;
  }

  static void list_sizes(std::string_view signature, SignatureSink add) {
    std::vector<Parameter> parameters;
    for (unsigned size = 1; size <= 4; ++size) {
      for (unsigned other_size = 2; other_size <= 4; ++other_size) {
        parameters.clear();
        for (std::string_view words = signature; !words.empty();) {
          const std::string_view word = take_until(words, ' ');
          const bool is_out = word[0] == '&';
          parameters.push_back(
              {instantiate(word.substr(is_out), size, other_size), is_out ? Mode::parameter_out : Mode::parameter_in});
        }
        if (std::ranges::count(parameters, nullptr, &Parameter::type) == 0) add(parameters, false);
      }
    }
  }

  std::unordered_map<std::string_view, Overloads> overloads_;
  std::mutex mutex_;
  Arena arena_;
};

}  // namespace

std::span<const BuiltinOverload> builtin_overloads(std::string_view name) {
  static Catalogue& catalogue = *new Catalogue;  // Never destroyed, like the types.
  return catalogue.find(name);
}

void for_each_builtin_function(FunctionRef<void(std::string_view)> visit) {
  for (const Row& row : rows) visit(row.name);
}

}  // namespace lp::glsl
