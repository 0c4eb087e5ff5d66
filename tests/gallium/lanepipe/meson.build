subdir('texel')
subdir('shader')

driver_rig = static_library('driver_rig', 'rig.cpp', dependencies: [gtest_dep, driver_dep], build_by_default: false)

driver_test = executable('driver_test',
  'context/ordering_test.cpp', 'context/wild_test.cpp',
  'geometry/geometry_test.cpp', 'geometry/stages_test.cpp', 'geometry/tessellator_test.cpp',
  'raster/raster_test.cpp',
  'resource/backlog_test.cpp', 'resource/rows_test.cpp', 'schedule/cpu_count_test.cpp', 'state/variants_test.cpp',
  link_with: driver_rig, dependencies: [gtest_dep, driver_dep], build_by_default: false)
foreach isa : ['avx512', 'avx2', 'portable']
  test('driver-' + isa, driver_test, env: {'LANEPIPE_ISA': isa}, protocol: 'gtest', timeout: 300)
endforeach

driver_benchmark = executable('driver_benchmark', 'driver_benchmark.cpp', link_with: driver_rig,
  dependencies: [driver_dep, dependency('benchmark')], include_directories: include_directories('../..'),
  build_by_default: false)
benchmark('driver', driver_benchmark, env: {'LANEPIPE_THREADS': '1'}, timeout: 600)
