memory_dep = declare_dependency(
  dependencies: layout_dep,
  link_with: static_library('memory', 'storage.cpp', dependencies: layout_dep))
