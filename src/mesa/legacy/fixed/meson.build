mesa_sources += files(
  'fog.cpp', 'fragment_key.cpp', 'fragment_shader.cpp', 'glsl_state.cpp', 'lighting.cpp', 'matrix.cpp', 'shaders.cpp',
  'state_variable.cpp', 'texturing.cpp', 'transform.cpp', 'vertex_key.cpp', 'vertex_shader.cpp')
mesa_tables += files('fixed.api')
