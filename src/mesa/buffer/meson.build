mesa_sources += files('binding.cpp', 'data.cpp', 'mapping.cpp')
mesa_tables += files('buffer.api')
