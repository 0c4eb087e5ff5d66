#include "glsl/store/recipe.h"

#include <algorithm>
#include <array>

#include "glsl/store/reflect.h"

namespace lp::glsl {
namespace {

static_assert(has_fields<Source, 6> && has_fields<Specialized, 2> && has_fields<Recipe, 3> && has_fields<Support, 9> &&
                  has_fields<Bindings, 8> && has_fields<Bindings::Output, 2>,
              "a new field needs a new version of the format");
static_assert(static_cast<int>(Stage::tess_control) == 1 && static_cast<int>(Stage::compute) == 5 &&
                  static_cast<int>(Stage::geometry) == 3 && static_cast<int>(Stage::fragment) == 4 &&
                  static_cast<int>(Api::core) == 1 && static_cast<int>(Api::es) == 2,
              "these numbers are stored");

struct LimitName {
  std::string_view name;
  int32_t Limits::*field;
};

constexpr LimitName limit_names[] = {
#define LP_GLSL_LIMIT(field, name, ...) {#name, &Limits::field},
#include "glsl/limits.def"
#undef LP_GLSL_LIMIT
};

constexpr Limits default_limits;

uint32_t read_u32(ByteReader& in) { return static_cast<uint32_t>(in.number_below(uint64_t{1} << 32)); }
uint16_t read_version(ByteReader& in) { return static_cast<uint16_t>(in.number_below(1 << 16)); }
bool read_flag(ByteReader& in) { return in.number_below(2) != 0; }

void write_strings(ByteWriter& out, const auto& strings) {
  out.number(strings.size());
  for (const std::string_view text : strings) out.text(text);
}

std::vector<std::string> read_strings(ByteReader& in) {
  std::vector<std::string> strings(in.count());
  for (std::string& text : strings) text = in.text();
  return strings;
}

void write_locations(ByteWriter& out, const Bindings::Locations& locations) {
  out.number(locations.size());
  for (const auto& [name, location] : locations) {
    out.text(name);
    out.number(location);
  }
}

Bindings::Locations read_locations(ByteReader& in) {
  Bindings::Locations locations;
  for (size_t count = in.count(); count > 0; --count) {
    uint32_t& location = locations[std::string(in.text())];
    location = read_u32(in);
  }
  return locations;
}

/// Extensions and limits go by name, since releases number them differently. Only the extensions that differ from
/// `previous` are named, which is then brought up to date.
void write_support(ByteWriter& out, const Support& support, ExtensionSet& previous) {
  for (const unsigned number :
       std::array<unsigned, 5>{static_cast<unsigned>(support.api), support.max_version, support.max_es_version,
                               support.default_version, support.strict}) {
    out.number(number);
  }
  std::vector<std::string_view> extensions;
  for (const ExtensionInfo& extension : extension_table) {
    if (support.extensions.has(extension.id) != previous.has(extension.id)) extensions.push_back(extension.name);
  }
  write_strings(out, extensions);
  previous = support.extensions;
  const auto is_changed = [&](const LimitName& limit) {
    return support.limits.*limit.field != default_limits.*limit.field;
  };
  out.number(static_cast<uint64_t>(std::ranges::count_if(limit_names, is_changed)));
  for (const LimitName& limit : limit_names) {
    if (!is_changed(limit)) continue;
    out.text(limit.name);
    out.signed_number(support.limits.*limit.field);
  }
  write_strings(out, support.defines);
}

Support read_support(ByteReader& in, ExtensionSet& previous) {
  Support support{.from_binary = true};
  support.api = static_cast<Api>(in.number_below(enumerator_count<Api>()));
  support.max_version = std::min(support.max_version, read_version(in));
  support.max_es_version = std::min(support.max_es_version, read_version(in));
  support.default_version = read_version(in);
  support.strict = read_flag(in);
  for (const std::string& name : read_strings(in)) {
    if (const std::optional<Extension> extension = find_extension(name))
      previous.set(*extension, !previous.has(*extension));
  }
  support.extensions = previous;
  for (size_t count = in.count(); count > 0; --count) {
    const std::string_view name = in.text();
    require(set_limit(support.limits, name, in.signed_number()), "a limit is out of range");
  }
  support.defines = read_strings(in);
  return support;
}

void write_bindings(ByteWriter& out, const Bindings& bindings) {
  write_locations(out, bindings.attributes);
  out.number(bindings.reserved_attributes);
  write_locations(out, bindings.uniforms);
  out.number(bindings.outputs.size());
  for (const auto& [name, output] : bindings.outputs) {
    out.text(name);
    out.number(output.location);
    out.number(output.index);
  }
  write_strings(out, bindings.feedback_varyings);
  out.number(bindings.separate_feedback);
  out.number(bindings.partial);
  out.number(bindings.separable);
}

Bindings read_bindings(ByteReader& in, unsigned version) {
  Bindings bindings{
      .attributes = read_locations(in), .reserved_attributes = read_u32(in), .uniforms = read_locations(in)};
  for (size_t count = in.count(); count > 0; --count) {
    Bindings::Output& output = bindings.outputs[std::string(in.text())];
    output = {read_u32(in), read_flag(in)};
  }
  bindings.feedback_varyings = read_strings(in);
  bindings.separate_feedback = read_flag(in);
  bindings.partial = read_flag(in);
  bindings.separable = version >= 2 && read_flag(in);
  return bindings;
}

void write_source(ByteWriter& out, const Source& source, ExtensionSet& previous) {
  out.number(static_cast<unsigned>(source.stage));
  write_strings(out, source.strings);
  write_support(out, source.support, previous);
  write_strings(out, source.search_paths);
  out.number(source.includes.size());
  for (const auto& [path, text] : source.includes) {
    out.text(path);
    out.text(text);
  }
  out.number(source.spirv.has_value());
  if (!source.spirv) return;
  out.text(source.spirv->entry_point);
  out.number(source.spirv->constants.size());
  for (const auto [id, value] : source.spirv->constants) {
    out.number(id);
    out.number(value);
  }
}

Source read_source(ByteReader& in, unsigned version, ExtensionSet& previous) {
  Source source{static_cast<Stage>(in.number_below(stage_count)), read_strings(in), read_support(in, previous)};
  if (version < 2) return source;
  source.search_paths = read_strings(in);
  for (size_t count = in.count(); count > 0; --count) {
    std::string& text = source.includes[std::string(in.text())];
    text = in.text();
  }
  if (!read_flag(in)) return source;
  require(source.strings.size() == 1, "a module of SPIR-V is not in one piece");
  Specialized& specialized = source.spirv.emplace();
  specialized.entry_point = in.text();
  specialized.constants.resize(in.count());
  for (spirv::Specialization& constant : specialized.constants) constant = {read_u32(in), read_u32(in)};
  return source;
}

}  // namespace

size_t Source::size() const {
  size_t total = 0;
  for (const std::string& text : strings) total += text.size();
  for (const auto& [path, text] : includes) total += text.size();
  return total;
}

void write_source(ByteWriter& out, const Source& source) {
  ExtensionSet none;
  write_source(out, source, none);
}

void write_recipe(ByteWriter& out, const Recipe& recipe) {
  ExtensionSet extensions;
  out.number(recipe.sources.size());
  for (const auto& source : recipe.sources) write_source(out, *source, extensions);
  write_bindings(out, recipe.bindings);
  write_support(out, recipe.support, extensions);
}

Recipe read_recipe(ByteReader& in, unsigned version) {
  Recipe recipe;
  ExtensionSet extensions;
  for (size_t count = in.count(); count > 0; --count) {
    recipe.sources.push_back(std::make_shared<Source>(read_source(in, version, extensions)));
  }
  recipe.bindings = read_bindings(in, version);
  recipe.support = read_support(in, extensions);
  return recipe;
}

bool set_limit(Limits& limits, std::string_view name, int64_t value) {
  const LimitName* limit = std::ranges::find(limit_names, name, &LimitName::name);
  if (limit == std::end(limit_names)) return false;
  const int32_t most = default_limits.*limit->field;
  if (value < std::min(most, 0) || value > std::max(most, 0)) return false;
  limits.*limit->field = static_cast<int32_t>(value);
  return true;
}

}  // namespace lp::glsl
