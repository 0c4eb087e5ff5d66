# Ordinary GL programs. Each line holds the tests of one part of src/mesa.
mesa_test_sources = []
mesa_test_sources += files('buffer_test.cpp', 'context_test.cpp', 'draw_test.cpp', 'share_test.cpp')
mesa_test_sources += files('es_test.cpp', 'glsl_test.cpp')
mesa_test_sources += files('legacy/fixed_test.cpp', 'legacy/immediate_test.cpp')
mesa_test_sources += files('egl_image_test.cpp', 'framebuffer_test.cpp', 'raster_test.cpp', 'texture_test.cpp')
mesa_test_sources += files('image_test.cpp')
mesa_test_sources += files('legacy/attrib_test.cpp', 'legacy/list_test.cpp', 'legacy/select_test.cpp')
mesa_test_sources += files('legacy/assembly_test.cpp', 'state_tracker/lower_test.cpp')
mesa_test_sources += files('pipeline_test.cpp', 'program_test.cpp')
mesa_test_sources += files('robustness_test.cpp')
mesa_test_sources += files('spirv_test.cpp')
mesa_test_sources += files('compute_test.cpp', 'legacy/es1_test.cpp', 'state_test.cpp')
mesa_test_sources += files('feedback_test.cpp')

configure_file(output: 'fixtures.h', configuration: {'LP_BINARIES_FOLDER': '"@0@"'.format(meson.current_source_dir() / 'binaries')})

mesa_test = executable('mesa_test', mesa_test_sources, dependencies: gl_test_dep, build_by_default: false)
test('mesa', mesa_test, protocol: 'gtest', workdir: meson.current_source_dir(), depends: vendor_libraries, timeout: 300)

picture_test = executable('picture_test', 'picture_test.cpp', dependencies: gl_test_dep, build_by_default: false)
picture_settings = {'shortcuts off': {'LANEPIPE_DEBUG': 'no_opt,no_hidden,no_fast_clear,no_reuse,no_fast_sample'}}
foreach isa : ['avx512', 'avx2', 'portable']
  foreach threads : ['1', '2', '7']
    picture_settings += {isa + ', ' + threads + ' threads': {'LANEPIPE_ISA': isa, 'LANEPIPE_THREADS': threads}}
  endforeach
endforeach
foreach name, setting : picture_settings
  test('pictures, ' + name, picture_test, env: setting, protocol: 'gtest', depends: vendor_libraries, timeout: 300,
    suite: 'pictures')
endforeach

# A sanitizer would not share malloc with the last.
foreach name : ['timeout', 'soak'] + (get_option('b_sanitize') == 'none' ? ['shortage'] : [])
  test(name, executable(name + '_test', name + '_test.cpp', dependencies: gl_test_dep, export_dynamic: true,
    build_by_default: false), protocol: 'gtest', depends: vendor_libraries, timeout: 300)
endforeach

call_benchmark = executable('call_benchmark', 'call_benchmark.cpp',
  dependencies: [gl_test_dep, dependency('benchmark')], build_by_default: false)
benchmark('calls', call_benchmark, depends: vendor_libraries)

cache_benchmark = executable('cache_benchmark', 'cache_benchmark.cpp', dependencies: gl_test_dep, build_by_default: false)
benchmark('cache', cache_benchmark, depends: vendor_libraries, timeout: 300)

scaling_benchmark = executable('scaling_benchmark', 'scaling_benchmark.cpp', dependencies: gl_test_dep,
  build_by_default: false)
benchmark('scaling', scaling_benchmark, depends: vendor_libraries, timeout: 600)

test('every advertised command has a row', python, args: ['-B', api_generator, '--registry', gl_xml, mesa_tables])
test('support page', launcher, depends: vendor_libraries,
  args: [python.full_path(), '-B', api_support, '--registry', gl_xml, files('../../docs/support.md')])
