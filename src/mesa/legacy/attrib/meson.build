mesa_sources += files('client.cpp', 'server.cpp', 'textures.cpp')
mesa_tables += files('attrib.api')
