test('glslc', python, args: ['-B', files('glslc_test.py'), glslc, glslc_manual])
