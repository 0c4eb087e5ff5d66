project('lanepipe', 'cpp', version: '0.3.1', license: 'MIT', meson_version: '>= 1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'optimization=2', 'b_ndebug=if-release', 'warning_level=2'])

cpp = meson.get_compiler('cpp')
python = find_program('python3')

add_project_arguments(
  '-ffp-contract=off', # A fused multiply-add would make pixels depend on the compiler.
  '-fno-math-errno',
  '-fno-strict-aliasing', # Pixels, vertices and constants are bytes that are read as many types.
  '-fvisibility=hidden', '-fvisibility-inlines-hidden', '-ffunction-sections', '-fdata-sections',
  '-Wno-missing-field-initializers', # Designated initialisers leave fields at their defaults on purpose.
  language: 'cpp')

# Includes are written from here, as in "gallium/pipe/context.h".
source_root = include_directories('src')

subdir('src/util')
subdir('src/glsl')
subdir('src/gallium')
subdir('src/mesa')
subdir('src/platform')
subdir('src/compiler')
subdir('src/tools')
subdir('examples')

launcher = executable('lanepipe-run', launcher_sources, cpp_args: launcher_args, include_directories: source_root,
  install: true, link_args: ['-static-libstdc++', '-static-libgcc', '-Wl,--gc-sections'])

glslc = executable('lanepipe-glslc', glslc_sources, dependencies: glslc_needs,
  link_args: '-Wl,--gc-sections', install: true, install_rpath: glslc_rpath)

if get_option('tests')
  subdir('tests')
endif
if get_option('tests') or get_option('fuzz')
  subdir('tests/fuzz')
endif
