#pragma once

namespace lp::gl::assembly {

/// What a program takes, as glGetProgramivARB counts it.
struct Resources {
  int instructions = 0;
  int temporaries = 0;
  int parameters = 0;
  int attributes = 0;
  int address_registers = 0;
  int alu_instructions = 0;
  int texture_instructions = 0;
  int texture_indirections = 0;
};

constexpr int max_instructions = 16384;
constexpr Resources vertex_limits{max_instructions, 1024, 1024, 16, 1};
constexpr Resources fragment_limits{max_instructions, 1024, 1024, 12, 0, max_instructions, max_instructions,
                                    max_instructions};

constexpr unsigned max_env_parameters = 256;
constexpr unsigned max_local_parameters = 1024;
constexpr unsigned max_program_matrices = 8;

}  // namespace lp::gl::assembly
