// Runs a script on a real context. Whatever the script says, there is enough memory behind every pointer.

#include <algorithm>
#include <cstring>
#include <deque>
#include <vector>

#include "calls/lines.h"
#include "calls/shaders.h"
#include "context.h"
#include "target.h"

namespace lp::fuzz {
namespace {

/// Holds an image of the widest texels whose sizes, row length and skips are all `max_amount`.
constexpr size_t pool_bytes = 16 << 20;
constexpr size_t stripe_bytes = 1024, stripe_count = 64;
/// For a pointer whose length gl.xml does not give. That may be a count times a stride.
constexpr size_t ample_elements = max_amount * max_amount;
constexpr unsigned variations = 64;

template <typename T>
void put(char* memory, size_t index, T value) {
  std::memcpy(memory + index * sizeof value, &value, sizeof value);
}

/// Stripes of plain coordinates, small integers, any reals, any integers, and noise.
std::vector<char> make_data() {
  std::vector<char> pool(pool_bytes);
  Values values(1);
  for (size_t i = 0; i < 4 * stripe_count * stripe_bytes / sizeof(float); ++i) {
    switch (i * sizeof(float) / stripe_bytes % 5) {
      case 0: put(pool.data(), i, static_cast<int32_t>(values.below(9))); break;
      case 1: put(pool.data(), i, i % 4 == 3 ? 1.0F : static_cast<float>(values.below(41)) / 16 - 1.25F); break;
      case 2: put(pool.data(), i, static_cast<float>(values.real(0))); break;
      case 3: put(pool.data(), i, static_cast<int32_t>(values.integer(0))); break;
      default: put(pool.data(), i, values.below(UINT32_MAX));
    }
  }
  return pool;
}

/// Stripe 0 has small integers, which are safe as indices.
char* data_stripe(int64_t number) {
  static std::vector<char> pool = make_data();
  return pool.data() + static_cast<uint64_t>(number) % stripe_count * stripe_bytes;
}

char* output_pool() {
  static std::vector<char> pool(pool_bytes);
  return pool.data();
}

GLint get(GLenum name) {
  GLint value = 0;
  call("glGetIntegerv", name, &value);
  return value;
}

template <typename List>
const auto& pick(const List& list, uint64_t number) {
  return list[number % std::size(list)];
}

int64_t at_most(int64_t value, int64_t most) { return value < 0 ? -1 : value % (most + 1); }

class Session {
 public:
  /// The number chooses the API and the samples.
  explicit Session(uint64_t number)
      : api_(static_cast<gl::Api>(number % 4)), context_(api_, number & 4 ? 4 : 1, (number & 8) != 0) {}

  void perform(std::string_view line) {
    if (const Command* command = find_command(take_until(line, ' '))) perform(*command, line);
  }

  /// Changes one argument at a time. Once a call is accepted, a change that is refused is taken back, so that the
  /// checks of the later arguments and the work behind them are reached.
  void vary(std::string line, uint64_t seed) {
    Values values(seed);
    bool has_passed = false;
    call("glGetError");
    for (unsigned i = 0; i < variations; ++i) {
      const std::string next = i == 0 ? line : with_another_argument(values, line);
      perform(next);
      const bool passes = call<GLenum>("glGetError") == GL_NO_ERROR;
      if (passes || !has_passed) line = next;
      has_passed |= passes;
    }
  }

  void use_program(uint64_t number) {
    const auto program = call<GLuint>("glCreateProgram");
    for (const char digit : std::string_view(pick(programs, number))) {
      const auto shader = call<GLuint>("glCreateShader", shaders[digit - '0'].stage);
      const char* text = shader_text(digit - '0');
      call("glShaderSource", shader, 1, &text, static_cast<const GLint*>(nullptr));
      call("glCompileShader", shader);
      call("glAttachShader", program, shader);
    }
    call("glTransformFeedbackVaryings", program, number & 8 ? 1 : 0, &words[1], GLenum{GL_INTERLEAVED_ATTRIBS});
    call("glProgramParameteri", program, GLenum{GL_PROGRAM_SEPARABLE}, number & 16 ? 1 : 0);
    call("glLinkProgram", program);
    call("glUseProgram", program);
  }

 private:
  void perform(const Command& command, std::string_view numbers) {
    std::vector<Argument> arguments;
    for (const Parameter& parameter : command.parameters) {
      arguments.push_back(number(parameter.role, std::string(take_until(numbers, ' '))));
    }
    if (!is_safe(command, arguments)) return;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Parameter& parameter = command.parameters[i];
      if (parameter.role == Role::assembly) {
        arguments[i - 1].integer = static_cast<int64_t>(std::strlen(pick(assembly_programs, arguments[i].integer)));
      }
      const int64_t times = parameter.counter < 0 ? 1 : std::max<int64_t>(arguments[parameter.counter].integer, 0);
      arguments[i].pointer = pointer(parameter, arguments[i].integer, parameter.factor * times);
    }
    if (void* sync = command.call(gl::proc_address(command.name), arguments.data())) syncs_.push_back(sync);
  }

  Argument number(Role role, const std::string& text) const {
    if (role == Role::real) return {.real = std::strtod(text.c_str(), nullptr)};
    int64_t value = std::strtoll(text.c_str(), nullptr, 0);
    const bool is_huge = static_cast<uint32_t>(value) >= 1U << 24;
    if (role == Role::amount || (role == Role::extent && !is_huge)) value = at_most(value, max_amount);
    if (role == Role::bytes) value = at_most(value, 1 << 14);
    if (role == Role::vertex && has_client_arrays_) value &= 63;
    return {value, static_cast<double>(value)};
  }

  /// Refuses what would be the application's own fault.
  bool is_safe(const Command& command, std::span<const Argument> arguments) const {
    const auto has = [&](Role role) { return std::ranges::count(command.parameters, role, &Parameter::role) != 0; };
    for (size_t i = 0; i < arguments.size(); ++i) {
      const int counter = command.parameters[i].counter;
      if (counter >= 0 && arguments[counter].integer > 1 << 14) return false;
    }
    if (command.name.starts_with("glMultiModeDraw") && arguments.back().integer < 0) return false;  // The stride.
    // Lists that call each other in a circle would take 2 to the power of 64 steps.
    if (command.name.starts_with("glCallList") && get(GL_LIST_INDEX) != 0) {
      return command.name == "glCallList" && GLuint(arguments[0].integer) < GLuint(get(GL_LIST_INDEX));
    }
    // A buffer may hold any index.
    if (has(Role::indices) || has(Role::index_lists))
      return !has_client_arrays_ || !get(GL_ELEMENT_ARRAY_BUFFER_BINDING);
    return !has_client_arrays_ || !(has(Role::indirect) || command.name.starts_with("glDrawTransformFeedback"));
  }

  void* pointer(const Parameter& parameter, int64_t number, size_t count) {
    const auto offset_or = [&](GLenum binding, void* memory) {
      return get(binding) != 0 ? reinterpret_cast<void*>(number) : memory;
    };
    const auto sized = [&](char* pool) {
      return parameter.factor == 0 ? pool : keep({pool, count * parameter.element_bytes});
    };
    const auto data = [&] { return parameter.may_be_null && number == 0 ? nullptr : sized(data_stripe(number)); };
    const auto indices = [&] { return offset_or(GL_ELEMENT_ARRAY_BUFFER_BINDING, data_stripe(0)); };
    switch (parameter.role) {
      case Role::integers:
      case Role::amounts:
      case Role::reals: return array(parameter, number, parameter.factor == 0 ? ample_elements : count);
      case Role::data: return data();
      case Role::output: return sized(output_pool());
      case Role::unpacked: {
        // With this set, the size of a compressed image leaves out the blocks that are skipped (OpenGL 4.6, 8.7).
        const bool may_skip = api_ < gl::Api::es && get(GL_UNPACK_COMPRESSED_BLOCK_SIZE) != 0;
        return offset_or(GL_PIXEL_UNPACK_BUFFER_BINDING, may_skip ? data_stripe(number) : data());
      }
      case Role::packed: return offset_or(GL_PIXEL_PACK_BUFFER_BINDING, sized(output_pool()));
      case Role::vertices:
        has_client_arrays_ |= get(GL_ARRAY_BUFFER_BINDING) == 0;
        return offset_or(GL_ARRAY_BUFFER_BINDING, data_stripe(number));
      case Role::indices: return indices();
      case Role::index_lists: return repeated(indices());
      case Role::indirect: return offset_or(GL_DRAW_INDIRECT_BUFFER_BINDING, data_stripe(0));
      case Role::word: return keep(pick(words, number), 1 << 15);
      case Role::words: return repeated(pick(words, number));
      case Role::shaders: return repeated(shader_text(number));
      case Role::assembly: return keep(pick(assembly_programs, number));
      case Role::sync: return pick(syncs_, number);
      default: return nullptr;
    }
  }

  /// A copy with nothing after it but the padding. It lasts as long as the context, which may keep the pointer.
  char* keep(std::string_view bytes, size_t padding = 0) {
    char* copy = memory_.emplace_back(std::make_unique<char[]>(bytes.size() + padding)).get();
    bytes.copy(copy, bytes.size());
    return copy;
  }

  char* repeated(const void* pointer) {
    char* list = keep({}, max_amount * sizeof pointer);
    for (size_t i = 0; i < max_amount; ++i) put(list, i, pointer);
    return list;
  }

  /// A small number gives a row of integers that counts up from it, as names do.
  char* array(const Parameter& parameter, int64_t number, size_t count) {
    Values values(number);
    const size_t size = parameter.element_bytes;
    char* memory = keep({}, count * size);
    for (size_t i = 0; i < std::min<size_t>(count, max_amount); ++i) {
      if (parameter.role != Role::reals) {
        const int64_t value = parameter.role == Role::amounts ? values.below(max_amount)
                              : number >= 0 && number < 16    ? number + static_cast<int64_t>(i)
                                                              : values.integer(parameter.group);
        std::memcpy(memory + i * size, &value, size);
      } else if (size == sizeof(float)) {
        put(memory, i, static_cast<float>(values.real(parameter.group)));
      } else {
        put(memory, i, values.real(parameter.group));
      }
    }
    return memory;
  }

  const char* shader_text(uint64_t number) {
    const std::string version = api_ == gl::Api::es ? "#version 320 es\nprecision highp float;" : "#version 460\n";
    return keep(version + pick(shaders, number).text, 1);
  }

  std::deque<std::unique_ptr<char[]>> memory_;
  std::vector<void*> syncs_{nullptr};
  bool has_client_arrays_ = false;
  gl::Api api_;
  CurrentContext context_;
};

}  // namespace

const Command* find_command(std::string_view name) {
  const std::span<const Command> all = commands();
  const auto found = std::ranges::lower_bound(all, name, {}, &Command::name);
  return found != all.end() && found->name == name ? &*found : nullptr;
}

void test(std::string_view input) {
  std::unique_ptr<Session> session;
  std::string_view previous;
  while (!input.empty()) {
    const std::string_view line = take_until(input, '\n');
    std::string_view numbers = line;
    const std::string_view name = take_until(numbers, ' ');
    const uint64_t first = std::strtoull(std::string(numbers).c_str(), nullptr, 0);
    if (name == "context") session.reset();
    if (!session) session = std::make_unique<Session>(name == "context" ? first : 0);
    if (name == "program") session->use_program(first);
    if (name == "vary") session->vary(std::string(previous), first);
    session->perform(line);
    previous = line;
  }
}

}  // namespace lp::fuzz
