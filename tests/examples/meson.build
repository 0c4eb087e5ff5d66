foreach name : ['replay', 'same_pixels']
  test(name, find_program(name + '_test.sh'), args: [launcher, scene_example], depends: vendor_libraries, timeout: 300)
endforeach
