# With -Dfuzz=true these are libFuzzer's programs. Otherwise each runs the files that it is given.
fuzz_args = get_option('optimization') in ['2', '3'] ? ['-O0'] : []
fuzz_library = static_library('fuzz', 'main.cpp', 'program.cpp', dependencies: lower_dep, cpp_args: fuzz_args,
  build_by_default: false)

fuzz_commands = custom_target('fuzz_commands', input: ['calls/commands.py', mesa_tables], output: 'commands.cpp',
  command: [python, '-B', '@INPUT0@', gl_xml, mesa_tables], capture: true,
  depend_files: [api_generator, api_generator_modules],
  env: {'PYTHONPATH': meson.project_source_root() / 'src/mesa/api'})

fuzz_targets = {
  'glsl': [['glsl.cpp'], lower_dep],
  'spirv': [['spirv.cpp'], lower_dep],
  'binary': [['binary.cpp'], lower_dep],
  'tgsi': [['tgsi.cpp'], tgsi_dep],
  'texture': [['texture.cpp'], format_dep],
  'assembly': [['assembly.cpp'], mesa_dep],
  'calls': [['calls/mutate.cpp', 'calls/perform.cpp', fuzz_commands], [mesa_dep, driver_dep]],
}
fuzzers = []
foreach name, parts : fuzz_targets
  fuzzers += executable('fuzz_' + name, parts[0], dependencies: parts[1], link_with: fuzz_library, cpp_args: fuzz_args,
    link_args: get_option('fuzz') ? '-fsanitize=fuzzer' : '-Wl,--gc-sections', build_by_default: false)
endforeach

test('fuzz seeds', python, args: ['-B', files('seeds.py'), '--replay', meson.current_build_dir(), fuzz_targets.keys()],
  depends: fuzzers, timeout: 300)
