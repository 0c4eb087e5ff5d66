test('scripts', python, args: ['-B', files('check_test.py')],
  env: {'PYTHONPATH': meson.project_source_root() / 'scripts'})
