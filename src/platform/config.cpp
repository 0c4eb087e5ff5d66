#include "platform/config.h"

#include <algorithm>
#include <map>
#include <utility>

namespace lp::platform {
namespace {

bool matches(Match match, int wanted, int value) {
  if (wanted == dont_care) return true;
  switch (match) {
    case Match::exact: return value == wanted;
    case Match::at_least: return value >= wanted;
    case Match::mask: return (value & wanted) == wanted;
    case Match::ignore: break;
  }
  return true;
}

size_t position(std::span<const ConfigAttribute> attributes, int name) {
  return std::ranges::find(attributes, name, &ConfigAttribute::name) - attributes.begin();
}

}  // namespace

format::Format Config::depth_stencil_format() const {
  using format::Format;
  if (stencil_bits != 0) return Format::z24_unorm_s8_uint;
  if (depth_bits == 0) return Format::none;
  return depth_bits == 16 ? Format::z16_unorm : Format::z24x8_unorm;
}

bool Config::is_compatible(const Config& other) const {
  return color == other.color && depth_stencil_format() == other.depth_stencil_format() && samples == other.samples;
}

void add_configs(std::vector<Config>& configs, const Config& base) {
  constexpr std::pair<uint8_t, uint8_t> depth_and_stencil[] = {{24, 8}, {24, 0}, {16, 0}, {0, 0}};
  for (const auto& [depth, stencil] : depth_and_stencil) {
    Config& config = configs.emplace_back(base);
    config.id = static_cast<int>(configs.size());
    config.depth_bits = depth;
    config.stencil_bits = stencil;
  }
}

std::optional<int> attribute_value(std::span<const ConfigAttribute> attributes, const Config& config, int name) {
  const size_t index = position(attributes, name);
  if (index == attributes.size()) return std::nullopt;
  return attributes[index].value(config);
}

ConfigRequest::ConfigRequest(std::span<const ConfigAttribute> attributes) : attributes_(attributes) {
  for (const ConfigAttribute& attribute : attributes) wanted_.push_back(attribute.wanted_by_default);
}

bool ConfigRequest::set(int name, int value) {
  const size_t index = position(attributes_, name);
  if (index == attributes_.size()) return false;
  wanted_[index] = value;
  return true;
}

int ConfigRequest::get(int name) const { return wanted_[position(attributes_, name)]; }

bool ConfigRequest::accepts(const Config& config) const {
  for (size_t i = 0; i < attributes_.size(); ++i) {
    if (!matches(attributes_[i].match, wanted_[i], attributes_[i].value(config))) return false;
  }
  return true;
}

std::vector<const Config*> ConfigRequest::choose(std::span<const Config> configs, int id_name,
                                                 const std::function<std::vector<int>(const Config&)>& rank) const {
  const int id = get(id_name);
  std::multimap<std::vector<int>, const Config*> ranked;  // Equal ranks stay in order of id.
  for (const Config& config : configs) {
    if (id == dont_care ? accepts(config) : config.id == id) ranked.emplace(rank(config), &config);
  }
  std::vector<const Config*> chosen;
  for (const auto& entry : ranked) chosen.push_back(entry.second);
  return chosen;
}

}  // namespace lp::platform
