util_dep = declare_dependency(
  include_directories: source_root,
  link_with: static_library('util', 'arena.cpp', 'bytes.cpp', 'disk_cache.cpp', 'fmt.cpp', 'hash.cpp', 'log.cpp',
    'options.cpp', 'threads.cpp', include_directories: source_root))

configure_file(output: 'version.h', configuration: {'LP_VERSION': '"@0@"'.format(meson.project_version())})

# The start of a command that hashes source files into a constant.
source_hash = [python, '-B', files('source_hash.py'), '--out', '@OUTPUT@', '--depfile', '@DEPFILE@']
