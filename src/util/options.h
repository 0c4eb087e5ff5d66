#pragma once

#include <string>
#include <string_view>

#include "util/bits.h"

namespace lp {

enum class Debug {
#define LP_DEBUG_FLAG(name, description) name,
#include "util/debug_flags.def"
#undef LP_DEBUG_FLAG
};
using DebugFlags = EnumSet<Debug>;

/// What the user chose through the LANEPIPE_* variables.
struct Options {
  DebugFlags debug;
  std::string_view isa;     ///< Empty: the best that the CPU has.
  unsigned threads = 0;     ///< Zero: as many as there are CPUs to run on.
  unsigned timeout_ms = 0;  ///< For a draw. Zero: there is none.
  std::string cache;        ///< The folder of the shader cache. Empty: there is none.
};

/// Read from the environment on first use. Tests may change it.
Options& options();

inline bool debug(Debug flag) { return options().debug.has(flag); }

/// Reads a comma-separated list, and reports the words that it does not know.
DebugFlags parse_debug_flags(std::string_view list);

}  // namespace lp
