// libFuzzer's own changes to bytes would seldom leave a call that gets past its checks. These change whole calls.

#include <fmt/core.h>

#include <vector>

#include "calls/values.h"
#include "target.h"

namespace lp::fuzz {
namespace {

using Lines = std::vector<std::string>;

/// They use the state that the others set.
constexpr std::string_view consumers[] = {
    "glDrawArrays 5 0 4",
    "glDrawArrays 0 0 9",
    "glDrawArrays 3 0 7",
    "glDrawArrays 14 0 12",
    "glDrawElements 4 24 5125 0",
    "glDrawArraysInstanced 4 0 30 3",
    "glDispatchCompute 2 2 1",
    "glClear 0x4500",
    "glReadPixels 0 0 8 8 0x1908 0x1401 0",
    "glGenerateMipmap 0xde1",
    "glDrawPixels 8 8 0x1908 0x1401 1",
    "glBlitFramebuffer 0 0 8 8 8 8 24 24 0x4000 0x2600",
};

Lines split(std::string_view text, char separator) {
  Lines pieces;
  while (!text.empty()) pieces.emplace_back(take_until(text, separator));
  return pieces;
}

std::string random_argument(Values& values, const Parameter& parameter) {
  const auto decimal = [](int64_t value) { return std::to_string(value); };
  switch (parameter.role) {
    case Role::enumerant: return fmt::format("{:#x}", values.enumerant(parameter.group));
    case Role::bits: {
      int64_t bits = parameter.group != 0 ? 0 : values.integer(0);
      while (parameter.group != 0 && (bits == 0 || values.one_in(2))) bits |= values.enumerant(parameter.group);
      return decimal(bits);
    }
    case Role::name: return decimal(values.one_in(30) ? values.extreme() : values.below(values.one_in(2) ? 3 : 13));
    case Role::real: return fmt::format("{}", values.real(parameter.group));
    case Role::amount: return decimal(values.amount());
    case Role::bytes: return decimal(values.amount() * (int64_t{1} << values.below(8)));
    case Role::integers:
    case Role::reals: return decimal(values.below(1 << 16));
    default: return decimal(values.integer(parameter.role == Role::integer ? parameter.group : 0));
  }
}

std::string random_call(Values& values, const Command& command) {
  std::string line(command.name);
  for (const Parameter& parameter : command.parameters) line += " " + random_argument(values, parameter);
  return line;
}

std::string random_lines(Values& values) {
  if (values.one_in(100)) return fmt::format("program {}", values.below(32));
  if (values.one_in(12)) return std::string(values.among(consumers));
  const std::span<const Command> all = commands();
  const Command* command = &values.among(all);
  while (!values.one_in(command->variants)) command = &values.among(all);
  std::string lines = random_call(values, *command);
  // Left open, these would swallow the rest of the script.
  if (command->name == "glBegin") {
    while (!values.one_in(8))
      lines += "\n" + random_call(values, *find_command("glVertex4f")) + "\n" + random_lines(values);
    lines += "\nglEnd";
  } else if (command->name == "glNewList") {
    while (!values.one_in(20)) lines += "\n" + random_lines(values);
    lines += "\nglEndList\nglCallList " + split(lines, ' ')[1];
  }
  return lines;
}

std::string with_another_argument(Values& values, const std::string& line) {
  Lines words = split(line, ' ');
  if (words.size() < 2) return line;
  const size_t index = values.below(words.size() - 1);
  const Command* command = find_command(words[0]);
  words[index + 1] = command && index < command->parameters.size() ? random_argument(values, command->parameters[index])
                                                                   : std::to_string(values.below(32));
  for (size_t i = 1; i < words.size(); ++i) words[0] += " " + words[i];
  return words[0];
}

void mutate(Values& values, Lines& lines) {
  if (lines.empty()) lines.emplace_back();
  const auto line = lines.begin() + values.below(lines.size());
  switch (values.below(8)) {
    case 0: lines.erase(line); break;
    case 1: *line = with_another_argument(values, *line); break;
    case 2:
    case 3: lines.insert(line + 1, with_another_argument(values, values.among(lines))); break;
    default: lines.insert(line + 1, random_lines(values));
  }
}

size_t write(const Lines& lines, uint8_t* data, size_t capacity) {
  size_t size = 0;
  for (const std::string& line : lines) {
    if (size + line.size() >= capacity) break;
    size += (line + "\n").copy(reinterpret_cast<char*>(data) + size, capacity - size);
  }
  return size;
}

Lines read(const uint8_t* data, size_t size) { return split({reinterpret_cast<const char*>(data), size}, '\n'); }

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  Values values(seed);
  Lines lines = read(data, size);
  // A context costs as much as hundreds of calls, so each run tries many.
  for (unsigned changes = 1U << values.below(7); changes > 0; --changes) mutate(values, lines);
  return write(lines, data, capacity);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                            size_t second_size, uint8_t* data, size_t capacity, unsigned seed) {
  Lines lines = read(first, first_size);
  const Lines others = read(second, second_size);
  lines.insert(lines.end(), others.begin() + Values(seed).below(others.size()), others.end());
  return write(lines, data, capacity);
}

}  // namespace lp::fuzz
