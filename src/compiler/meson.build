public_headers = include_directories('../../include')
compiler_exports = meson.current_source_dir() / 'exports.map'

compiler_library = shared_library('lanepipe-compiler',
  'compiler.cpp', 'handles.cpp', 'linker.cpp', 'locations.cpp', 'results.cpp', 'source_lines.cpp',
  dependencies: lower_dep, include_directories: public_headers, implicit_include_directories: false,
  link_args: ['-static-libstdc++', '-static-libgcc', '-Wl,--version-script=' + compiler_exports, '-Wl,--gc-sections'],
  link_depends: compiler_exports, soversion: 0, install: true)
compiler_dep = declare_dependency(include_directories: public_headers, link_with: compiler_library)

install_headers('../../include/lanepipe/compiler.h', subdir: 'lanepipe')
import('pkgconfig').generate(name: 'lanepipe', description: 'GLSL compiler and linker of the lanepipe OpenGL driver',
  libraries: ['-L${libdir}', '-llanepipe-compiler'])
