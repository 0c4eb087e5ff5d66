format_dep = declare_dependency(
  dependencies: util_dep,
  link_with: static_library('format', 'format.cpp', dependencies: util_dep))
