#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/handles.h"
#include "glsl/store/build.h"
#include "util/arena.h"

namespace lp::compiler {

struct Compiler : Object {
  using Handle = lanepipe_compiler;

  explicit Compiler(glsl::Stage stage) : stage(stage) {}

  const glsl::Stage stage;
  glsl::Support support;
  std::map<std::string, std::string> defines;  ///< By the name alone.
  std::map<std::string, std::string, std::less<>> includes;

  std::shared_ptr<const glsl::Unit> unit;  ///< Null unless the last compile succeeded.
  std::string log;
  std::vector<lanepipe_message> messages;
  Arena texts;  ///< What the caller has been given.
};

struct Library : Object {
  using Handle = lanepipe_library;

  explicit Library(std::shared_ptr<const glsl::Unit> unit) : unit(std::move(unit)) {}

  const std::shared_ptr<const glsl::Unit> unit;
};

}  // namespace lp::compiler
