#include "glsl/link/feedback.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <unordered_map>

namespace lp::glsl {
namespace {

using Outputs = std::unordered_map<std::string_view, Variable*>;

/// Part of an output.
struct Selection {
  Variable* variable = nullptr;
  const Type* type = nullptr;
  uint32_t first_scalar = 0;
};

bool select_element(Selection& selection, std::string_view& path) {
  uint32_t index = 0;
  const auto [end, error] = std::from_chars(path.data() + 1, path.data() + path.size(), index);
  path.remove_prefix(static_cast<size_t>(end - path.data()));
  if (error != std::errc() || !path.starts_with(']')) return false;
  if (!selection.type->is_array() || index >= selection.type->length) return false;
  path.remove_prefix(1);
  selection.type = selection.type->element;
  selection.first_scalar += index * selection.type->components;
  return true;
}

bool select_field(Selection& selection, std::string_view& path) {
  if (!path.starts_with('.') || !selection.type->is_struct()) return false;
  const std::string_view name = path.substr(1, path.find_first_of(".[", 1) - 1);
  path.remove_prefix(1 + name.size());
  for (const Field& field : selection.type->fields) {
    if (field.name == name) {
      selection.type = field.type;
      return true;
    }
    selection.first_scalar += field.type->components;
  }
  return false;
}

std::optional<Selection> select(const Outputs& outputs, std::string_view name) {
  const size_t root_end = std::min(name.find_first_of(".["), name.size());
  auto found = outputs.find(name.substr(0, root_end));
  std::string path(name.substr(root_end));
  if (const size_t dot = name.find('.'); found == outputs.end() && dot != name.npos) {
    // "Block[1].member[2]" is "[1][2]" of the variable "Block[].member".
    const size_t member_end = std::min(name.find_first_of(".[", dot + 1), name.size());
    found = outputs.find(fmt::format("{}{}{}", name.substr(0, root_end), root_end < dot ? "[]" : "",
                                     name.substr(dot, member_end - dot)));
    path = fmt::format("{}{}", name.substr(root_end, dot - root_end), name.substr(member_end));
  }
  if (found == outputs.end()) return std::nullopt;
  Selection selection{found->second, found->second->type};
  for (std::string_view rest = path; !rest.empty();) {
    if (!(rest.front() == '[' ? select_element(selection, rest) : select_field(selection, rest))) return std::nullopt;
  }
  return selection;
}

bool overlap(const Selection& a, const Selection& b) {
  return a.variable == b.variable && a.first_scalar < b.first_scalar + b.type->components &&
         b.first_scalar < a.first_scalar + a.type->components;
}

/// Appends the varying to its buffer.
void record(Linker& linker, const std::string& name, const Selection& selection) {
  const bool separate = linker.bindings.separate_feedback;
  auto& strides = linker.program.feedback_buffers;
  if (separate || strides.empty()) strides.emplace_back();
  const uint32_t limit =
      separate ? link_limits.feedback_separate_components : link_limits.feedback_interleaved_components;
  if (strides.size() > link_limits.feedback_buffers) {
    return linker.error("transform feedback has only {} buffers", link_limits.feedback_buffers);
  }
  if (selection.type->components > limit - strides.back().stride / 4) {
    return linker.error("with '{}', transform feedback has more than {} components in one buffer", name, limit);
  }
  const Type* type = selection.type;
  linker.program.feedback.push_back({
      .name = name,
      .type = type->is_array() ? type->element : type,
      .count = type->is_array() ? type->length : 1,
      .buffer = static_cast<uint32_t>(strides.size() - 1),
      .offset = strides.back().stride,
  });
  linker.program.feedback_runs.push_back({selection.variable->builtin, selection.first_scalar, type->components,
                                          static_cast<uint32_t>(strides.size() - 1), strides.back().stride});
  strides.back().stride += type->components * 4;
}

/// These exist in every version, and may be recorded even if the shader never names them.
void declare_unnamed_outputs(Shader& producer, Outputs& outputs) {
  const auto declare = [&](std::string_view name, const Type* type, Builtin builtin) {
    if (outputs.contains(name)) return;
    outputs[name] = producer.globals.emplace_back(producer.arena.make<Variable>(
        Variable{.name = name, .type = type, .mode = Mode::shader_out, .builtin = builtin}));
  };
  declare("gl_Position", float_type(4), Builtin::position);
  declare("gl_PointSize", float_type(), Builtin::point_size);
}

}  // namespace

std::vector<Variable*> resolve_feedback(Linker& linker, Shader* producer) {
  const std::vector<std::string>& names = linker.bindings.feedback_varyings;
  if (names.empty()) return {};
  if (!producer) {
    linker.error("transform feedback needs a vertex or geometry shader");
    return {};
  }
  Outputs outputs;
  for (Variable* variable : producer->globals) {
    if (variable->mode == Mode::shader_out) outputs[variable->name] = variable;
  }
  declare_unnamed_outputs(*producer, outputs);

  std::vector<Selection> selections;  // The limits on components keep this short.
  std::vector<Variable*> variables;
  for (const std::string& name : names) {
    const std::optional<Selection> selection = select(outputs, name);
    if (!selection) {
      linker.error("transform feedback names '{}', which is not an output of the {} shader", name,
                   stage_name(producer->stage));
    } else if (!(selection->type->is_array() ? selection->type->element : selection->type)->is_basic()) {
      linker.error("transform feedback must name the parts of '{}' one by one", name);
    } else if (std::ranges::any_of(selections, [&](const Selection& other) { return overlap(*selection, other); })) {
      linker.error("transform feedback names '{}' twice", name);
    } else {
      record(linker, name, *selection);
      selections.push_back(*selection);
      variables.push_back(selection->variable);
    }
    if (linker.failed) return {};
  }
  return variables;
}

}  // namespace lp::glsl
