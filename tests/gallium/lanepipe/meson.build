subdir('texel')
subdir('shader')

driver_test = executable('driver_test',
  'rig.cpp', 'context/ordering_test.cpp', 'geometry/geometry_test.cpp', 'raster/raster_test.cpp',
  'schedule/cpu_count_test.cpp', 'state/variants_test.cpp',
  dependencies: [gtest_dep, driver_dep], implicit_include_directories: false)
foreach isa : ['avx512', 'avx2', 'portable']
  test('driver-' + isa, driver_test, env: {'LANEPIPE_ISA': isa}, protocol: 'gtest', timeout: 300)
endforeach
