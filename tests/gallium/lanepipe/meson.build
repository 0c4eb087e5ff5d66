subdir('texel')
subdir('shader')
