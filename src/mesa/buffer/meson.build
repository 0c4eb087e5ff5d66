mesa_sources += files('binding.cpp', 'data.cpp')
mesa_tables += files('buffer.api')
