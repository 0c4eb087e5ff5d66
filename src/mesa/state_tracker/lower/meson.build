lower_dep = declare_dependency(
  dependencies: [glsl_dep, tgsi_dep],
  link_with: static_library('lower', 'expression.cpp', 'interface.cpp', 'lower.cpp', 'place.cpp', 'texture.cpp',
    dependencies: [glsl_dep, tgsi_dep]))
