glsl_link_sources = files(
  'buffer_layout.cpp', 'declarations.cpp', 'feedback.cpp', 'functions.cpp', 'interface.cpp', 'leaves.cpp', 'link.cpp',
  'locations.cpp', 'merge.cpp', 'program.cpp', 'static_uses.cpp', 'uniform_blocks.cpp', 'uniforms.cpp', 'validate.cpp', 'varyings.cpp')
