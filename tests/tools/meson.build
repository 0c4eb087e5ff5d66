test('glslc', python, args: ['-B', files('glslc_test.py'), glslc, glslc_manual])
test('launcher', python, args: ['-B', files('launcher_test.py'), launcher, launcher_manual, scene_example],
  depends: vendor_libraries, timeout: 120)
