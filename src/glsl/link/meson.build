glsl_link_sources = files(
  'blocks.cpp', 'buffer_layout.cpp', 'declarations.cpp', 'ends.cpp', 'feedback.cpp', 'functions.cpp', 'interface.cpp',
  'leaves.cpp', 'link.cpp', 'locations.cpp', 'memory.cpp', 'merge.cpp', 'program.cpp', 'static_uses.cpp',
  'subroutines.cpp', 'uniform_locations.cpp', 'uniforms.cpp', 'validate.cpp', 'varyings.cpp')
