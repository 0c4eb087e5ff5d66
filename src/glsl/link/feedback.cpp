#include "glsl/link/feedback.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <unordered_map>

namespace lp::glsl {
namespace {

using Outputs = std::unordered_map<std::string_view, Variable*>;

Selection element_of(const Selection& array, uint32_t index) {
  const Type* type = array.type->element;
  return {array.variable, type, array.first_word + index * word_count(type),
          array.first_register + index * register_count(type)};
}

/// Moves on from a field to the next, which is of `type`.
Selection after(const Selection& field, const Type* type) {
  return {field.variable, type, field.first_word + word_count(field.type),
          field.first_register + register_count(field.type)};
}

Selection before_fields(const Selection& record) {
  return {record.variable, void_type(), record.first_word, record.first_register};
}

bool is_leaf(const Type* type) { return (type->is_array() ? type->element : type)->is_basic(); }

bool select_element(Selection& selection, std::string_view& path) {
  uint32_t index = 0;
  const auto [end, error] = std::from_chars(path.data() + 1, path.data() + path.size(), index);
  path.remove_prefix(static_cast<size_t>(end - path.data()));
  if (error != std::errc() || !path.starts_with(']')) return false;
  if (!selection.type->is_array() || index >= selection.type->length) return false;
  path.remove_prefix(1);
  selection = element_of(selection, index);
  return true;
}

bool select_field(Selection& selection, std::string_view& path) {
  if (!path.starts_with('.') || !selection.type->is_struct()) return false;
  const std::string_view name = path.substr(1, path.find_first_of(".[", 1) - 1);
  path.remove_prefix(1 + name.size());
  const std::span<const Field> fields = selection.type->fields;
  selection = before_fields(selection);
  for (const Field& field : fields) {
    selection = after(selection, field.type);
    if (field.name == name) return true;
  }
  return false;
}

std::optional<Selection> select(Stage stage, const Outputs& outputs, std::string_view name) {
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
  Selection selection{found->second, vertex_type(stage, *found->second)};
  for (std::string_view rest = path; !rest.empty();) {
    if (!(rest.front() == '[' ? select_element(selection, rest) : select_field(selection, rest))) return std::nullopt;
  }
  return selection;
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

/// How many components a name skips: 0 for gl_NextBuffer, and nothing for the name of a varying.
std::optional<uint32_t> gap_of(std::string_view name) {
  if (name == "gl_NextBuffer") return 0;
  constexpr std::string_view skip = "gl_SkipComponents";
  const bool skips =
      name.size() == skip.size() + 1 && name.starts_with(skip) && name.back() >= '1' && name.back() <= '4';
  return skips ? std::optional<uint32_t>(name.back() - '0') : std::nullopt;
}

class Recorder {
 public:
  Recorder(Linker& linker, Shader& producer)
      : linker_(linker), producer_(producer), buffers_(linker.program.feedback_buffers) {}

  /// OpenGL 4.6, 11.1.2.1.
  std::vector<Capture> by_names() {
    Outputs outputs;
    for (Variable* variable : producer_.globals) {
      if (variable->mode == Mode::shader_out) outputs[variable->name] = variable;
    }
    declare_unnamed_outputs(producer_, outputs);
    uint32_t buffer = 0;
    for (const std::string& name : linker_.bindings.feedback_varyings) {
      const std::optional<uint32_t> gap = gap_of(linker_.support.api == Api::es ? std::string_view() : name);
      if (!has_buffer(buffer)) return {};
      if (gap) {
        skip(name, *gap, buffer);
      } else {
        record_by_name(name, select(producer_.stage, outputs, name), buffer);
      }
      if (linker_.failed) return {};
      if (linker_.bindings.separate_feedback || gap == 0U) ++buffer;
    }
    return std::move(captures_);
  }

  /// GLSL 4.60, 4.4.2.1.
  std::vector<Capture> by_qualifiers() {
    for (Variable* variable : producer_.globals) {
      if (variable->mode != Mode::shader_out || variable->qualifiers.xfb_offset < 0) continue;
      uint32_t buffer = variable->qualifiers.xfb_buffer;
      const std::string_view name = variable->name;
      record_instances({variable, vertex_type(producer_.stage, *variable)},
                       std::string(name.substr(0, name.find("[]"))), buffer);
    }
    for (uint32_t buffer = 0; buffer < producer_.layout.xfb_strides.size() && !linker_.failed; ++buffer)
      settle_stride(buffer);
    return linker_.failed ? std::vector<Capture>() : std::move(captures_);
  }

 private:
  bool has_buffer(uint32_t buffer) {
    if (buffer >= link_limits.feedback_buffers) {
      linker_.error("transform feedback has only {} buffers", link_limits.feedback_buffers);
    } else if (buffer >= buffers_.size()) {
      buffers_.resize(buffer + 1);
    }
    return !linker_.failed;
  }

  bool extend(const std::string& name, uint32_t buffer, uint64_t end) {
    const uint32_t limit = linker_.bindings.separate_feedback ? link_limits.feedback_separate_components
                                                              : link_limits.feedback_interleaved_components;
    if (end > uint64_t{4} * limit) {
      linker_.error("with '{}', transform feedback has more than {} components in one buffer", name, limit);
      return false;
    }
    buffers_[buffer].stride = std::max(buffers_[buffer].stride, static_cast<uint32_t>(end));
    return true;
  }

  void skip(const std::string& name, uint32_t components, uint32_t buffer) {
    if (linker_.bindings.separate_feedback) return linker_.error("'{}' is only for interleaved feedback", name);
    const uint32_t offset = buffers_[buffer].stride;
    if (!extend(name, buffer, offset + 4 * components)) return;
    linker_.program.feedback.push_back(
        {.name = name, .type = float_type(), .is_gap = true, .count = components, .buffer = buffer, .offset = offset});
  }

  void record_by_name(const std::string& name, const std::optional<Selection>& part, uint32_t buffer) {
    const auto overlaps = [&](const Capture& other) {
      return part->variable == other.part.variable &&
             part->first_word < other.part.first_word + word_count(other.part.type) &&
             other.part.first_word < part->first_word + word_count(part->type);
    };
    if (!part) {
      linker_.error("transform feedback names '{}', which is not an output of the {} shader", name,
                    stage_name(producer_.stage));
    } else if (!is_leaf(part->type)) {
      linker_.error("transform feedback must name the parts of '{}' one by one", name);
    } else if (std::ranges::any_of(captures_, overlaps)) {
      linker_.error("transform feedback names '{}' twice", name);
    } else {
      record(name, {*part, buffer, buffers_[buffer].stride});
    }
  }

  void record(const std::string& name, const Capture& capture) {
    const Type* type = capture.part.type;
    const uint64_t end = capture.offset + uint64_t{4} * word_count(type);
    if (!extend(name, capture.buffer, end)) return;
    const uint32_t stream = capture.part.variable->qualifiers.stream;
    for (const Capture& other : captures_) {  // The limits on components keep these few.
      if (other.buffer != capture.buffer) continue;
      if (buffers_[capture.buffer].stream != stream) {
        return linker_.error("'{}' shares a transform feedback buffer with a varying of another stream", name);
      }
      if (other.offset < end && capture.offset < other.offset + 4 * word_count(other.part.type)) {
        return linker_.error("'{}' overlaps another varying in transform feedback buffer {}", name, capture.buffer);
      }
    }
    buffers_[capture.buffer].stream = stream;
    captures_.push_back(capture);
    linker_.program.feedback.push_back({.name = name,
                                        .type = type->is_array() ? type->element : type,
                                        .count = type->is_array() ? type->length : 1,
                                        .buffer = capture.buffer,
                                        .offset = capture.offset});
  }

  static std::string with(const std::string& name, std::string_view suffix) {
    return name.empty() ? name : name + std::string(suffix);
  }

  /// Each element of an array of blocks has the next buffer.
  void record_instances(const Selection& part, const std::string& name, uint32_t& buffer) {
    const Variable& variable = *part.variable;
    const Field* field = variable.block ? &variable.block->fields[static_cast<size_t>(variable.block_member)] : nullptr;
    if (field && part.type->depth > field->type->depth) {
      for (uint32_t i = 0; i < part.type->length && !linker_.failed; ++i) {
        record_instances(element_of(part, i), with(name, fmt::format("[{}]", i)), buffer);
      }
    } else if (has_buffer(buffer)) {
      auto offset = static_cast<uint32_t>(variable.qualifiers.xfb_offset);
      const bool lacks_member = field && name.ends_with(']');
      record_parts(part, lacks_member ? fmt::format("{}.{}", name, field->name) : name, buffer++, offset);
    }
  }

  void record_parts(const Selection& part, const std::string& name, uint32_t buffer, uint32_t& offset) {
    const uint32_t alignment = part.type->contains_64bit() ? 8 : 4;
    offset = align_up(offset, alignment);
    if (linker_.failed) return;
    if (is_leaf(part.type)) {
      record(name, {part, buffer, offset});
      offset += 4 * word_count(part.type);
    } else if (part.type->is_array()) {
      for (uint32_t i = 0; i < part.type->length && !linker_.failed; ++i) {
        record_parts(element_of(part, i), with(name, fmt::format("[{}]", i)), buffer, offset);
      }
    } else {
      Selection member = before_fields(part);
      for (const Field& field : part.type->fields) {
        member = after(member, field.type);
        record_parts(member, with(with(name, "."), field.name), buffer, offset);
      }
    }
    offset = align_up(offset, alignment);
  }

  void settle_stride(uint32_t buffer) {
    const int32_t declared = producer_.layout.xfb_strides[buffer];
    if (declared > 4 * int64_t{link_limits.feedback_interleaved_components}) {
      return linker_.error("the xfb_stride of buffer {} is beyond the limit", buffer);
    }
    if (buffer >= buffers_.size() || buffers_[buffer].stride == 0) return;
    const bool has_64bit = std::ranges::any_of(
        captures_, [&](const Capture& each) { return each.buffer == buffer && each.part.type->contains_64bit(); });
    const uint32_t alignment = has_64bit ? 8 : 4;
    uint32_t& stride = buffers_[buffer].stride;
    stride = align_up(stride, alignment);
    if (declared < 0) return;
    if (static_cast<uint32_t>(declared) < stride || static_cast<uint32_t>(declared) % alignment != 0) {
      return linker_.error("the xfb_stride of buffer {} must be a multiple of {}, and at least {}", buffer, alignment,
                           stride);
    }
    stride = static_cast<uint32_t>(declared);
  }

  Linker& linker_;
  Shader& producer_;
  std::vector<FeedbackBuffer>& buffers_;
  std::vector<Capture> captures_;
};

}  // namespace

std::vector<Capture> resolve_feedback(Linker& linker, Shader* producer) {
  if (producer && producer->layout.has_xfb) return Recorder(linker, *producer).by_qualifiers();
  if (linker.bindings.feedback_varyings.empty() || linker.from_spirv) return {};
  if (producer) return Recorder(linker, *producer).by_names();
  linker.error("transform feedback needs a vertex, tessellation or geometry shader");
  return {};
}

void list_feedback_runs(Program& program, std::span<const Capture> captures) {
  for (const auto& [part, buffer, offset] : captures) {
    const Variable& output = *part.variable;
    const uint32_t start = output.slot < 0 ? 0 : static_cast<uint32_t>(output.slot) * 4 + output.component;
    const uint32_t words = word_count(part.type);
    if (output.slot < 0 || output.qualifiers.location < 0) {
      program.feedback_runs.push_back({output.builtin, start + part.first_word, words, buffer, offset});
      continue;
    }
    const uint32_t each = words / part.type->slots;
    for (uint32_t i = 0; i < part.type->slots; ++i) {
      const uint32_t first = start + 4 * part.first_register + i * align_up(each, 4);
      program.feedback_runs.push_back({Builtin::none, first, each, buffer, offset + 4 * i * each});
    }
  }
}

}  // namespace lp::glsl
