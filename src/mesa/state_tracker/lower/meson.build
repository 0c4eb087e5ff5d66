lowering_id = custom_target('lowering_id',
  input: '../../vertex/attributes.h', output: 'lowering_id.cpp', depfile: 'lowering_id.d',
  command: [source_hash, '--header', 'mesa/state_tracker/lower/stored.h', '--name', 'lp::gl::lowering_id',
    '@CURRENT_SOURCE_DIR@', '@CURRENT_SOURCE_DIR@/../../../gallium/tgsi', '@INPUT@'])

lower_dep = declare_dependency(
  dependencies: [glsl_dep, tgsi_dep],
  link_with: static_library('lower',
    'buffer.cpp', 'expression.cpp', 'instructions.cpp', 'interface.cpp', 'intrinsic.cpp', 'lower.cpp', 'place.cpp',
    'stored.cpp', 'texture.cpp', 'varying.cpp', 'wide.cpp', lowering_id,
    dependencies: [glsl_dep, tgsi_dep]))
