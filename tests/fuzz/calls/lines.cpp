#include "calls/lines.h"

#include <fmt/core.h>

#include "target.h"

namespace lp::fuzz {
namespace {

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

}  // namespace

Lines split(std::string_view text, char separator) {
  Lines pieces;
  while (!text.empty()) pieces.emplace_back(take_until(text, separator));
  return pieces;
}

std::string random_call(Values& values, const Command& command) {
  std::string line(command.name);
  for (const Parameter& parameter : command.parameters) line += " " + random_argument(values, parameter);
  return line;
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

}  // namespace lp::fuzz
