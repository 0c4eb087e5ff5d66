#pragma once

#include <bitset>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "util/bits.h"

namespace lp::glsl {

enum class Stage : uint8_t { vertex, tess_control, tess_evaluation, geometry, fragment, compute };
inline constexpr unsigned stage_count = 6;

/// As in "vertex".
std::string_view stage_name(Stage stage);

/// The dialect that a shader is written in.
struct Language {
  uint16_t version = 110;
  bool es = false;
  bool compatibility = true;  ///< The deprecated built-ins exist.

  /// 0 stands for "never".
  bool at_least(unsigned desktop_version, unsigned es_version) const {
    const unsigned first = es ? es_version : desktop_version;
    return first != 0 && version >= first;
  }
  /// As in "GLSL ES 3.00".
  std::string name() const;
  bool operator==(const Language&) const = default;
};

/// Whether there is such a version of GLSL, or of GLSL ES.
bool is_version(uint64_t number, bool es);

enum class Extension : uint8_t {
#define LP_GLSL_EXTENSION(name, desktop, es) name,
#include "glsl/extensions.def"
#undef LP_GLSL_EXTENSION
};

struct ExtensionInfo {
  Extension id;
  std::string_view name;  ///< With its "GL_".
  uint16_t desktop_version;
  uint16_t es_version;
};

inline constexpr ExtensionInfo extension_table[] = {
#define LP_GLSL_EXTENSION(name, desktop, es) {Extension::name, "GL_" #name, desktop, es},
#include "glsl/extensions.def"
#undef LP_GLSL_EXTENSION
};

/// There are more extensions than an EnumSet holds.
class ExtensionSet {
 public:
  ExtensionSet() = default;
  ExtensionSet(std::initializer_list<Extension> members) {
    for (const Extension member : members) set(member);
  }
  static ExtensionSet all() {
    ExtensionSet result;
    result.bits_.set();
    return result;
  }

  bool has(Extension member) const { return bits_[static_cast<size_t>(member)]; }
  bool any() const { return bits_.any(); }
  void set(Extension member, bool on = true) { bits_[static_cast<size_t>(member)] = on; }
  ExtensionSet& operator|=(const ExtensionSet& other) {
    bits_ |= other.bits_;
    return *this;
  }
  friend ExtensionSet operator|(ExtensionSet a, const ExtensionSet& b) { return a |= b; }
  bool operator==(const ExtensionSet&) const = default;

 private:
  std::bitset<std::size(extension_table)> bits_;
};

std::optional<Extension> find_extension(std::string_view name);

struct Limits {
#define LP_GLSL_LIMIT(field, name, value, availability) int32_t field = value;
#include "glsl/limits.def"
#undef LP_GLSL_LIMIT

  bool operator==(const Limits&) const = default;
};

enum class Api : uint8_t { compatibility, core, es };

/// What the context that compiles a shader supports.
struct Support {
  Api api = Api::compatibility;
  uint16_t max_version = 460;     ///< Of desktop GLSL, which an ES context never accepts.
  uint16_t max_es_version = 320;  ///< 0: none.
  ExtensionSet extensions = ExtensionSet::all();
  Limits limits;
  bool strict = false;               ///< Refuse what only a lenient compiler accepts.
  uint16_t default_version = 0;      ///< Of a shader without `#version`. 0: the first of the API's language.
  std::vector<std::string> defines;  ///< Each is what would follow `#define`.
  /// The sources are those of a program binary, which must load even if they break a rule that the release that wrote
  /// it did not check. Each new rule therefore asks this.
  bool from_binary = false;
};

}  // namespace lp::glsl
