subdir('link')

glsl_sources = files(
  'builder.cpp', 'clone.cpp', 'fold.cpp', 'ir.cpp', 'language.cpp', 'print.cpp', 'type.cpp', 'validate.cpp', 'visit.cpp')

glsl_dep = declare_dependency(
  dependencies: util_dep,
  link_with: static_library('glsl', glsl_sources, glsl_link_sources, dependencies: util_dep))
