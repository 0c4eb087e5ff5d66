subdir('texel')
