#include "glsl/builtins/functions.h"

#include <algorithm>
#include <limits>
#include <mutex>
#include <numbers>
#include <vector>

#include "glsl/builtins/availability.h"
#include "glsl/builtins/formulas.h"
#include "glsl/builtins/lookup.h"
#include "glsl/builtins/memory.h"
#include "glsl/builtins/noise.h"
#include "glsl/builtins/types.h"
#include "glsl/name_map.h"

namespace lp::glsl {
namespace {

using std::numbers::pi;
using namespace lookup;
using enum BaseType;
using Do = IntrinsicOp;

constexpr std::string_view bit_encoding = "330 es300 ARB_shader_bit_encoding ARB_gpu_shader5";
constexpr std::string_view integer_arithmetic = "integers 110+lenient es100+lenient";
constexpr std::string_view derivatives = "fs: 110 es300 OES_standard_derivatives";
constexpr std::string_view derivative_control = "fs: 450 ARB_derivative_control";
constexpr std::string_view interpolation = "fs: sample_interpolation";
constexpr std::string_view packing = "desktop_shader5 es310 ARB_shading_language_packing";
constexpr std::string_view buffer_atomics = "storage_blocks cs+compute";
constexpr std::string_view image_atomics = "110+images es320 OES_shader_image_atomic";
constexpr std::string_view shader4 = "EXT_gpu_shader4";
constexpr std::string_view mipmapped =
    "g1D g2D g3D gCube g1DArray g2DArray gCubeArray 1DShadow 2DShadow CubeShadow 1DArrayShadow 2DArrayShadow "
    "CubeArrayShadow";
constexpr std::string_view old = "110-410 compat es100-100 es300+lenient";
constexpr std::string_view old_desktop = "110-410 compat";
constexpr std::string_view old_desktop_lod = "vs+110-120 130-410 130+compat ARB_shader_texture_lod";
constexpr std::string_view old_lod = "vs+110-120 130-410 130+compat ARB_shader_texture_lod vs+es100-100 es300+lenient";
constexpr std::string_view old_3d_lod =
    "vs+110-120 130-410 130+compat ARB_shader_texture_lod vs+OES_texture_3D es300+lenient";

Term operate(const BuiltinCall& call, Op op) {
  Term operands[3];
  for (size_t i = 0; i < call.arguments.size(); ++i) operands[i] = call.once(i);
  return apply_to_all(op, std::span(operands, call.arguments.size()));
}

// Rows with the same operation or flags share their code.
template <Op Which>
Term operate(const BuiltinCall& call) {
  return operate(call, Which);
}
template <Flags Which>
Term look_up(const BuiltinCall& call) {
  return expand(call, Which);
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
  Jump* jump = call.emit.jump(kind, call.emit.location);
  if (!call.arguments.empty()) {
    const Constant* stream = call.arguments[0]->as<Constant>();
    // The linker checks its range.
    if (!stream) {
      call.environment.error(call.location, "a stream must be a constant expression");
    } else if (stream->values[0].u != 0) {
      jump->value = call.arguments[0];
    }
  }
  call.emit.emit(jump);
  return {};
}

Term width(Term x, Op across, Op down) { return abs(apply(across, x)) + abs(apply(down, x)); }

Term all_agree(Term vote) {
  const Term ayes = ballot(vote);
  return is_zero(ayes) | is_zero(ballot(~vote));
}

enum class Listing : uint8_t { generic, lookups, images };

struct Row {
  std::string_view name;
  std::string_view signatures;
  std::string_view availability;
  Term (*expand)(const BuiltinCall&);
  Listing listing = Listing::generic;
  Flags lookup = 0;
};

constexpr Row rows[] = {
#define LP_GLSL_FUNCTION(name, signatures, availability, ...) \
  {#name, signatures, availability, [](const BuiltinCall& x) { return __VA_ARGS__; }},
#define LP_GLSL_OPERATION(name, signatures, availability, op) {#name, signatures, availability, operate<Op::op>},
#define LP_GLSL_LOOKUP(name, samplers, availability, flags) \
  {#name, samplers, availability, look_up<(flags)>, Listing::lookups, flags},
#define LP_GLSL_IMAGE(name, signature, availability, ...) \
  {#name, signature, availability, [](const BuiltinCall& x) { return __VA_ARGS__; }, Listing::images},
#include "glsl/builtins/functions.def"
#include "glsl/builtins/lookups.def"
#undef LP_GLSL_FUNCTION
#undef LP_GLSL_OPERATION
#undef LP_GLSL_LOOKUP
#undef LP_GLSL_IMAGE
};

/// What a word of a signature stands for at one size; null if nothing.
const Type* instantiate(std::string_view word, unsigned size, unsigned other_size) {
  constexpr std::string_view letters = "FDIULWB";  // By BaseType.
  if (word.size() == 1) return basic_type(static_cast<BaseType>(letters.find(word[0])), size);
  if (word.ends_with("vec")) {
    const size_t base = word == "vec" ? 0 : std::string_view("--iu--b").find(word[0]);
    return size > 1 ? basic_type(static_cast<BaseType>(base), size) : nullptr;
  }
  if (word == "row") return float_type(other_size);
  if (word == "mat" || word == "square")
    return size > 1 ? basic_type(float32, size, word == "mat" ? other_size : size) : nullptr;
  return find_type_keyword(word)->type;
}

const Type* widened(const Type* type) {
  const BaseType base = type->base;
  return type->with_base(base == float32 ? float64 : base == int32 ? int64 : base == uint32 ? uint64 : base);
}

void list_sizes(std::string_view signature, SignatureSink add) {
  std::vector<Parameter> parameters;
  const bool has_two_sizes = signature.find("mat") != std::string_view::npos || signature.ends_with("row");
  for (unsigned size = 1; size <= 4; ++size) {
    for (unsigned other_size = has_two_sizes ? 2 : 4; other_size <= 4; ++other_size) {
      parameters.clear();
      for (std::string_view words = signature; !words.empty();) {
        const std::string_view word = take_until(words, ' ');
        const bool is_out = word[0] == '&';
        const bool in_place = word[0] == '@';
        parameters.push_back({instantiate(word.substr(is_out || in_place), size, other_size),
                              is_out ? Mode::parameter_out : Mode::parameter_in, in_place});
      }
      if (std::ranges::count(parameters, nullptr, &Parameter::type) == 0) add(parameters, false);
    }
  }
}

class Catalogue {
 public:
  Catalogue() {
    for (const Row& row : rows) overloads_[row.name];
  }

  std::span<const BuiltinOverload> find(std::string_view name) {
    Overloads* overloads = overloads_.find(name);
    if (!overloads) return {};
    const std::lock_guard lock(mutex_);
    if (overloads->empty()) *overloads = list(name);
    return *overloads;
  }

 private:
  using Overloads = std::vector<BuiltinOverload>;

  Overloads list(std::string_view name) {
    Overloads overloads;
    for (const Row& row : rows) {
      if (row.name == name) list(row, overloads);
    }
    return overloads;
  }

  void list(const Row& row, Overloads& overloads) {
    const size_t first = overloads.size();
    const auto add_where = [&](std::string_view availability, std::span<const Parameter> parameters,
                               bool fragment_only) {
      const auto same = [&](const BuiltinOverload& known) { return std::ranges::equal(known.parameters, parameters); };
      if (std::ranges::none_of(std::span(overloads).subspan(first), same))
        overloads.push_back({arena_.copy(parameters), availability, fragment_only, row.expand});
    };
    const auto add = [&](std::span<const Parameter> parameters, bool fragment_only) {
      add_where(row.availability, parameters, fragment_only);
    };
    const auto add_wide = [&](std::span<const Parameter> narrow, bool) {
      std::vector<Parameter> parameters(narrow.begin(), narrow.end());
      for (Parameter& parameter : parameters) parameter.type = widened(parameter.type);
      if (parameters[0].type->is_64bit())
        add_where(parameters[0].type->is_floating() ? "doubles" : "int64", parameters, false);
    };
    if (row.listing == Listing::lookups) return list_signatures(row.signatures, row.lookup, add);
    if (row.listing == Listing::images) return list_image_signatures(row.signatures, add);
    const bool widens = row.signatures.starts_with('*');
    std::string_view signatures = row.signatures.substr(widens);
    do {
      const std::string_view signature = take_until(signatures, '|');
      list_sizes(signature, add);
      if (widens) list_sizes(signature, add_wide);
    } while (!signatures.empty());
  }

  NameMap<Overloads> overloads_;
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
