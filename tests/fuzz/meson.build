# With -Dfuzz=true these are libFuzzer's programs. Otherwise each runs the files that it is given.
fuzz_args = get_option('fuzz') ? ['-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION'] : ['-O0']
gl_deps = [mesa_dep, driver_dep]
fuzz_library = static_library('fuzz', 'draw.cpp', 'main.cpp', 'program.cpp', dependencies: gl_deps, cpp_args: fuzz_args,
  build_by_default: false)
text_mutator = static_library('text_mutator', 'mutate_text.cpp', cpp_args: fuzz_args, build_by_default: false)

fuzz_commands = custom_target('fuzz_commands', input: ['calls/commands.py', mesa_tables], output: 'commands.cpp',
  command: [python, '-B', '@INPUT0@', gl_xml, mesa_tables], capture: true,
  depend_files: [api_generator, api_generator_modules],
  env: {'PYTHONPATH': meson.project_source_root() / 'src/mesa/api'})

fuzz_targets = {
  'glsl': {'sources': 'glsl.cpp', 'link_whole': text_mutator},
  'spirv': {'sources': 'spirv.cpp'},
  'binary': {'sources': 'binary.cpp'},
  'tgsi': {'sources': 'tgsi.cpp', 'link_whole': text_mutator},
  'texture': {'sources': 'texture.cpp'},
  'assembly': {'sources': 'assembly.cpp', 'link_whole': text_mutator},
  'calls': {'sources': ['calls/lines.cpp', 'calls/mutate.cpp', 'calls/perform.cpp', fuzz_commands]},
}
fuzzers = []
foreach name, parts : fuzz_targets
  fuzzers += executable('fuzz_' + name, kwargs: parts, dependencies: gl_deps, link_with: fuzz_library,
    cpp_args: fuzz_args, link_args: get_option('fuzz') ? '-fsanitize=fuzzer' : '-Wl,--gc-sections',
    build_by_default: false)
endforeach

test('fuzz seeds', python, args: ['-B', files('seeds.py'), '--replay', meson.current_build_dir(), fuzz_targets.keys()],
  depends: fuzzers, timeout: 300)
