gl_xml = '/usr/share/khronos-api/gl.xml'
api_generator = files('generate.py')
api_support = files('support.py')
api_generator_modules = files('emit_entries.py', 'emit_state.py', 'registry.py', 'tables.py')

mesa_sources += files('dispatch.cpp', 'lookup.cpp', 'values.cpp')
