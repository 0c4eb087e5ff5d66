// What a linker can be asked after a link.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/linker.h"
#include "compiler/source_lines.h"
#include "gallium/tgsi/text.h"
#include "glsl/print.h"
#include "glsl/store/binary.h"
#include "mesa/state_tracker/lower/lower.h"

using namespace lp;
using namespace lp::compiler;

namespace {

static_assert(LANEPIPE_PROGRAM_BINARY_FORMAT == glsl::binary_format);

lanepipe_result with_program(lanepipe_linker linker, FunctionRef<void(Linked&)> body) {
  return with<Linker>(linker, [&](Linker& self) {
    expect(self.last->build.program != nullptr, LANEPIPE_NOT_READY);
    body(*self.last);
  });
}

std::vector<lanepipe_resource> describe(Linked& linked, lanepipe_interface which) {
  std::vector<lanepipe_resource> list;
  const auto add = [&](const std::string& name, const glsl::Type* type, uint32_t array_size) -> lanepipe_resource& {
    const char* type_name = type ? linked.texts.make<std::string>(type->name)->c_str() : "";
    return list.emplace_back(lanepipe_resource{name.c_str(), type_name, array_size, -1, -1, -1, -1, -1, -1, -1, -1});
  };
  const auto add_resource = [&](const glsl::Resource& resource) -> lanepipe_resource& {
    add(resource.name, resource.type, resource.array_size).location = resource.location;
    return list.back();
  };
  const glsl::Program& program = *linked.build.program;
  switch (which) {
    case LANEPIPE_ATTRIBUTES: std::ranges::for_each(program.inputs, add_resource); break;
    case LANEPIPE_OUTPUTS:
      for (const glsl::InterfaceVariable& output : program.outputs) add_resource(output).blend_index = output.index;
      break;
    case LANEPIPE_UNIFORMS:
      for (const glsl::Uniform& uniform : program.uniforms) {
        lanepipe_resource& entry = add_resource(uniform);
        if (uniform.block < 0) continue;
        entry.buffer = uniform.block;
        entry.offset = uniform.offset;
        entry.array_stride = uniform.array_stride;
        entry.matrix_stride = uniform.matrix_stride;
        entry.row_major = uniform.row_major;
      }
      break;
    case LANEPIPE_UNIFORM_BLOCKS:
      for (const glsl::BufferBlock& block : program.blocks)
        add(block.name, nullptr, 0).size = static_cast<int32_t>(block.size);
      break;
    default:
      for (const glsl::FeedbackVarying& varying : program.feedback) {
        lanepipe_resource& entry = add(varying.name, varying.type, varying.count > 1 ? varying.count : 0);
        entry.buffer = static_cast<int32_t>(varying.buffer);
        entry.offset = static_cast<int32_t>(varying.offset);
      }
  }
  return list;
}

const std::vector<lanepipe_resource>& resources(Linked& linked, lanepipe_interface which) {
  expect(which >= 0 && which < std::ssize(linked.resources));
  std::vector<lanepipe_resource>& list = linked.resources[static_cast<size_t>(which)];
  if (list.empty()) list = describe(linked, which);
  return list;
}

/// Null stands for the initialisers of globals.
bool defines(const glsl::Shader& shader, const glsl::Function* linked) {
  if (!linked) return !shader.global_initializers.empty();
  return std::ranges::any_of(shader.functions, [&](const glsl::Function* own) {
    return own->defined && own->name == linked->name &&
           std::ranges::equal(own->parameters, linked->parameters, {}, &glsl::Variable::type, &glsl::Variable::type);
  });
}

/// Null unless just one of the stage's shaders can be meant.
const glsl::Source* source_of(const Linked& linked, glsl::Stage stage, const glsl::Function* function) {
  const glsl::Source* source = nullptr;
  for (const auto& unit : linked.units) {
    if (unit->source->stage != stage || !defines(*unit->result().shader, function)) continue;
    if (source) return nullptr;
    source = unit->source.get();
  }
  return source;
}

std::string tgsi_listing(const Linked& linked, const glsl::LinkedStage& stage) {
  constexpr size_t longest_quote = 160;
  std::vector<gl::Origin> origins;
  std::string unused;
  const std::optional<tgsi::Shader> shader = gl::lower_to_tgsi(stage, {.origins = &origins}, unused);
  std::map<const glsl::Function*, const glsl::Source*> sources;
  std::map<const glsl::Source*, SourceLines> lines;
  return tgsi::print(*shader, [&](uint32_t number) {
    const auto& [function, location] = origins[number - 1];
    const auto [entry, is_new] = sources.try_emplace(function);
    if (is_new) entry->second = source_of(linked, stage.shader.stage, function);
    const glsl::Source* source = entry->second;
    std::string_view text = source ? lines.try_emplace(source, *source).first->second.at(location) : "";
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    std::string quote(text.substr(0, longest_quote));
    std::ranges::replace_if(
        quote, [](unsigned char c) { return c < ' '; }, ' ');
    return quote.empty() ? fmt::format("{}", location.line) : fmt::format("{}: {}", location.line, quote);
  });
}

const glsl::LinkedStage& linked_stage(const Linked& linked, lanepipe_stage stage) {
  const glsl::LinkedStage* found = linked.build.program->stage(stage_of(stage));
  expect(found, LANEPIPE_NOT_FOUND);
  return *found;
}

}  // namespace

lanepipe_result lanepipe_linker_get_log(lanepipe_linker linker, const char** log) {
  return with<Linker>(linker, [&](Linker& self) { target(log) = self.last->build.log.c_str(); });
}

lanepipe_result lanepipe_linker_get_bindings(lanepipe_linker linker, lanepipe_interface which,
                                             lanepipe_bindings bindings) {
  return with_program(linker, [&](Linked& linked) {
    expect(which <= LANEPIPE_UNIFORMS);
    glsl::Bindings::Locations slots;
    for (const lanepipe_resource& resource : resources(linked, which)) {
      if (resource.location >= 0) slots[resource.name] = static_cast<uint32_t>(resource.location);
    }
    find<BindingList>(bindings)->slots = std::move(slots);
  });
}

lanepipe_result lanepipe_linker_get_resource(lanepipe_linker linker, lanepipe_interface which, size_t index,
                                             const lanepipe_resource** resource) {
  return with_program(linker, [&](Linked& linked) {
    const std::vector<lanepipe_resource>& list = resources(linked, which);
    expect(index < list.size(), LANEPIPE_NOT_FOUND);
    target(resource) = &list[index];
  });
}

lanepipe_result lanepipe_linker_get_object_code(lanepipe_linker linker, const void** code, size_t* size) {
  return with_program(linker, [&](Linked& linked) {
    expect(code && size);
    if (linked.object_code.empty()) linked.object_code = glsl::write_binary(linked.build.recipe, *linked.build.program);
    *code = linked.object_code.data();
    *size = linked.object_code.size();
  });
}

lanepipe_result lanepipe_linker_get_ir(lanepipe_linker linker, lanepipe_stage stage, const char** text) {
  return with_program(linker, [&](Linked& linked) {
    const glsl::Shader& shader = linked_stage(linked, stage).shader;
    std::string& listing = linked.ir[static_cast<size_t>(shader.stage)];
    if (listing.empty()) listing = glsl::print(shader);
    target(text) = listing.c_str();
  });
}

lanepipe_result lanepipe_linker_get_tgsi(lanepipe_linker linker, lanepipe_stage stage, const char** text) {
  return with_program(linker, [&](Linked& linked) {
    const glsl::LinkedStage& found = linked_stage(linked, stage);
    std::string& listing = linked.tgsi[static_cast<size_t>(found.shader.stage)];
    if (listing.empty()) listing = tgsi_listing(linked, found);
    target(text) = listing.c_str();
  });
}
