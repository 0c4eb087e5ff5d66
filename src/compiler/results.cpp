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

class Lister {
 public:
  explicit Lister(Linked& linked) : texts_(linked.texts), program_(*linked.build.program) {}

  std::vector<lanepipe_resource> run(lanepipe_interface which) {
    switch (which) {
      case LANEPIPE_ATTRIBUTES: add_attributes(); break;
      case LANEPIPE_OUTPUTS: add_colors(); break;
      case LANEPIPE_UNIFORMS: add_members(program_.uniforms); break;
      case LANEPIPE_BUFFER_VARIABLES: add_members(program_.buffer_variables); break;
      case LANEPIPE_UNIFORM_BLOCKS: add_blocks(program_.blocks); break;
      case LANEPIPE_STORAGE_BLOCKS: add_blocks(program_.storage_blocks); break;
      case LANEPIPE_COUNTER_BUFFERS: add_blocks(program_.counter_buffers); break;
      case LANEPIPE_FEEDBACK_VARYINGS: add_feedback(); break;
      default: add_subroutines(which == LANEPIPE_SUBROUTINE_UNIFORMS);
    }
    return std::move(list_);
  }

 private:
  lanepipe_resource& add(const std::string& name, const glsl::Type* type = nullptr, uint32_t array_size = 0,
                         int32_t location = -1) {
    const char* type_name = type ? texts_.make<std::string>(type->name)->c_str() : "";
    return list_.emplace_back(
        lanepipe_resource{name.c_str(), type_name, array_size, location, -1, -1, -1, -1, -1, -1, -1, -1, -1});
  }

  lanepipe_resource& add(const glsl::Resource& resource) {
    return add(resource.name, resource.type, resource.array_size, resource.location);
  }

  void add_attributes() {
    if (!program_.stage(glsl::Stage::vertex)) return;
    for (const glsl::Resource& attribute : program_.inputs) add(attribute);
  }

  void add_colors() {
    for (const glsl::InterfaceVariable& output : program_.outputs) {
      if (output.index >= 0) add(output).blend_index = output.index;
    }
  }

  void add_members(std::span<const glsl::Uniform> members) {
    for (const glsl::Uniform& member : members) {
      lanepipe_resource& entry = add(member);
      entry.buffer = std::max(member.block, member.counter_buffer);
      entry.offset = member.offset;
      entry.array_stride = member.array_stride;
      if (member.block < 0) continue;
      entry.matrix_stride = member.matrix_stride;
      entry.row_major = member.row_major;
    }
  }

  void add_blocks(std::span<const glsl::BufferBlock> blocks) {
    for (const glsl::BufferBlock& block : blocks) {
      lanepipe_resource& entry = add(block.name);
      entry.size = static_cast<int32_t>(block.size);
      entry.binding = static_cast<int32_t>(block.binding);
    }
  }

  void add_feedback() {
    for (const glsl::FeedbackVarying& varying : program_.feedback) {
      lanepipe_resource& entry =
          add(varying.name, varying.is_gap ? nullptr : varying.type, varying.count > 1 ? varying.count : 0);
      entry.buffer = static_cast<int32_t>(varying.buffer);
      entry.offset = static_cast<int32_t>(varying.offset);
    }
  }

  void add_subroutines(bool uniforms) {
    for (const auto& stage : program_.stages) {
      if (!stage) continue;
      const auto number = static_cast<int32_t>(stage->shader.stage);
      if (uniforms) {
        for (const glsl::Resource& uniform : stage->subroutine_uniforms) add(uniform).stage = number;
      } else {
        for (const auto& [name, index] : stage->subroutines)
          add(name, nullptr, 0, static_cast<int32_t>(index)).stage = number;
      }
    }
  }

  Arena& texts_;
  const glsl::Program& program_;
  std::vector<lanepipe_resource> list_;
};

const std::vector<lanepipe_resource>& resources(Linked& linked, lanepipe_interface which) {
  expect(which >= 0 && which < std::ssize(linked.resources));
  std::vector<lanepipe_resource>& list = linked.resources[static_cast<size_t>(which)];
  if (list.empty()) list = Lister(linked).run(which);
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
    if (unit->source->stage != stage || unit->source->spirv || !defines(*unit->result().shader, function)) continue;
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
