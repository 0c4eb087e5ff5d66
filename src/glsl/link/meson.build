glsl_link_sources = files()
