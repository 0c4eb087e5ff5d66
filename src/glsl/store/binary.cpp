#include "glsl/store/binary.h"

#include "glsl/store/serialize.h"

namespace lp::glsl {
namespace {

constexpr std::string_view magic = "lanepipe";

/// Another release might choose other locations, so those that this one chose become bindings.
Recipe with_locations_of(const Program& program, Recipe recipe) {
  const auto pin = [](const auto& resources, Bindings::Locations& locations) {
    for (const Resource& resource : resources) {
      if (resource.location >= 0 && !resource.name.empty())
        locations[resource.name] = static_cast<uint32_t>(resource.location);
    }
  };
  if (program.stage(Stage::vertex)) pin(program.inputs, recipe.bindings.attributes);
  pin(program.uniforms, recipe.bindings.uniforms);
  for (const InterfaceVariable& output : program.outputs) {
    if (output.index < 0 || output.name.empty()) continue;
    recipe.bindings.outputs[output.name] = {static_cast<uint32_t>(output.location), output.index > 0};
  }
  return recipe;
}

Build rebuild(Recipe recipe, const DiskCache* cache) {
  std::vector<std::shared_ptr<const Unit>> units;
  units.reserve(recipe.sources.size());
  for (const auto& source : recipe.sources) units.push_back(std::make_shared<Unit>(source));
  return build(units, std::move(recipe.bindings), std::move(recipe.support), cache);
}

Build refuse(const std::string& reason) {
  return {.log = "error: the program binary cannot be loaded: " + reason + "\n"};
}

}  // namespace

std::string write_binary(const Recipe& recipe, const Program& program) {
  ByteWriter out;
  out.raw(magic);
  out.number(binary_version);
  out.word(compiler_id);
  write_recipe(out, with_locations_of(program, recipe));
  out.raw(serialize(program));
  out.seal();
  return out.take();
}

Build read_binary(std::string_view bytes, const DiskCache* cache) try {
  require(bytes.starts_with(magic), "it is not one of lanepipe's");
  ByteReader in(bytes);
  in.unseal();
  in.raw(magic.size());
  const uint64_t version = in.number();
  require(version >= 1 && version <= binary_version, "it is from a later release");
  const bool is_own = in.word() == compiler_id;
  Recipe recipe = read_recipe(in, static_cast<unsigned>(version));
  std::string fault;
  std::unique_ptr<Program> program = is_own ? deserialize(in.rest(), fault) : nullptr;
  // The sources decide, so a change that the compiler's hash misses cannot lose a stored binary.
  if (!program) return rebuild(std::move(recipe), cache);
  std::string ir(cache && is_worth_caching(recipe) ? in.rest() : "");
  return {.program = std::move(program), .recipe = std::move(recipe), .cached_ir = std::move(ir)};
} catch (const Malformed& fault) {
  return refuse(fault.reason);
}

}  // namespace lp::glsl
