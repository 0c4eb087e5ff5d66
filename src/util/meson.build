util_dep = declare_dependency(
  include_directories: source_root,
  link_with: static_library('util', 'arena.cpp', 'bytes.cpp', 'disk_cache.cpp', 'fmt.cpp', 'hash.cpp', 'log.cpp', 'options.cpp',
    include_directories: source_root))
