<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="21" failures="16" disabled="0" errors="0" time="0.067" timestamp="2026-12-26T10:50:15.360" name="AllTests">
  <testsuite name="Es1Images" tests="1" failures="1" disabled="0" skipped="0" errors="0" time="0" timestamp="2026-12-26T10:50:15.360">
    <testcase name="PalettesColourEveryLevelThatFollowsThem" file="../tests/mesa/image_test.cpp" line="236" status="run" result="completed" time="0" timestamp="2026-12-26T10:50:15.360" classname="Es1Images">
      <failure message="unknown file&#x0A;C++ exception with description &quot;the context was refused; EGL error 12297&quot; thrown in the test fixture&apos;s constructor." type=""><![CDATA[unknown file
C++ exception with description "the context was refused; EGL error 12297" thrown in the test fixture's constructor.]]></failure>
    </testcase>
  </testsuite>
  <testsuite name="Compute" tests="7" failures="6" disabled="0" skipped="0" errors="0" time="0.03" timestamp="2026-12-26T10:50:15.361">
    <testcase name="EachInvocationRunsOnceWithItsOwnNumbers" file="../tests/mesa/compute_test.cpp" line="51" status="run" result="completed" time="0.007" timestamp="2026-12-26T10:50:15.361" classname="Compute">
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;&#x0A;&#x0A;      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }&#x0A;      void main() {&#x0A;        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);&#x0A;        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);&#x0A;      }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }
      void main() {
        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);
        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);
      }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: the program has no shaders&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: the program has no shaders
]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:67&#x0A;Expected equality of these values:&#x0A;  words_of(buffer, expected.size())&#x0A;    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }&#x0A;  expected&#x0A;    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }&#x0A;1x1x1" type=""><![CDATA[../tests/mesa/compute_test.cpp:67
Expected equality of these values:
  words_of(buffer, expected.size())
    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }
  expected
    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }
1x1x1]]></failure>
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;layout(local_size_x = 3, local_size_y = 1, local_size_z = 1) in;&#x0A;&#x0A;      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }&#x0A;      void main() {&#x0A;        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);&#x0A;        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);&#x0A;      }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(local_size_x = 3, local_size_y = 1, local_size_z = 1) in;

      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }
      void main() {
        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);
        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);
      }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: the program has no shaders&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: the program has no shaders
]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:67&#x0A;Expected equality of these values:&#x0A;  words_of(buffer, expected.size())&#x0A;    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }&#x0A;  expected&#x0A;    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }&#x0A;3x1x1" type=""><![CDATA[../tests/mesa/compute_test.cpp:67
Expected equality of these values:
  words_of(buffer, expected.size())
    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }
  expected
    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }
3x1x1]]></failure>
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;layout(local_size_x = 2, local_size_y = 2, local_size_z = 2) in;&#x0A;&#x0A;      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }&#x0A;      void main() {&#x0A;        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);&#x0A;        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);&#x0A;      }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(local_size_x = 2, local_size_y = 2, local_size_z = 2) in;

      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }
      void main() {
        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);
        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);
      }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: the program has no shaders&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: the program has no shaders
]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:67&#x0A;Expected equality of these values:&#x0A;  words_of(buffer, expected.size())&#x0A;    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }&#x0A;  expected&#x0A;    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }&#x0A;2x2x2" type=""><![CDATA[../tests/mesa/compute_test.cpp:67
Expected equality of these values:
  words_of(buffer, expected.size())
    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }
  expected
    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }
2x2x2]]></failure>
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;layout(local_size_x = 5, local_size_y = 3, local_size_z = 2) in;&#x0A;&#x0A;      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }&#x0A;      void main() {&#x0A;        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);&#x0A;        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);&#x0A;      }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(local_size_x = 5, local_size_y = 3, local_size_z = 2) in;

      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }
      void main() {
        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);
        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);
      }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: the program has no shaders&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: the program has no shaders
]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:67&#x0A;Expected equality of these values:&#x0A;  words_of(buffer, expected.size())&#x0A;    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }&#x0A;  expected&#x0A;    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }&#x0A;5x3x2" type=""><![CDATA[../tests/mesa/compute_test.cpp:67
Expected equality of these values:
  words_of(buffer, expected.size())
    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }
  expected
    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }
5x3x2]]></failure>
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;&#x0A;&#x0A;      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }&#x0A;      void main() {&#x0A;        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);&#x0A;        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);&#x0A;      }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;

      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }
      void main() {
        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);
        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);
      }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: the program has no shaders&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: the program has no shaders
]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:67&#x0A;Expected equality of these values:&#x0A;  words_of(buffer, expected.size())&#x0A;    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }&#x0A;  expected&#x0A;    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }&#x0A;8x8x1" type=""><![CDATA[../tests/mesa/compute_test.cpp:67
Expected equality of these values:
  words_of(buffer, expected.size())
    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }
  expected
    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }
8x8x1]]></failure>
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;layout(local_size_x = 12, local_size_y = 4, local_size_z = 2) in;&#x0A;&#x0A;      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }&#x0A;      void main() {&#x0A;        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);&#x0A;        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);&#x0A;      }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(local_size_x = 12, local_size_y = 4, local_size_z = 2) in;

      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }
      void main() {
        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);
        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);
      }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: the program has no shaders&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: the program has no shaders
]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:67&#x0A;Expected equality of these values:&#x0A;  words_of(buffer, expected.size())&#x0A;    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }&#x0A;  expected&#x0A;    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }&#x0A;12x4x2" type=""><![CDATA[../tests/mesa/compute_test.cpp:67
Expected equality of these values:
  words_of(buffer, expected.size())
    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }
  expected
    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }
12x4x2]]></failure>
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;layout(local_size_x = 48, local_size_y = 1, local_size_z = 3) in;&#x0A;&#x0A;      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }&#x0A;      void main() {&#x0A;        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);&#x0A;        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);&#x0A;      }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(local_size_x = 48, local_size_y = 1, local_size_z = 3) in;

      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }
      void main() {
        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);
        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);
      }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: the program has no shaders&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: the program has no shaders
]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:67&#x0A;Expected equality of these values:&#x0A;  words_of(buffer, expected.size())&#x0A;    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }&#x0A;  expected&#x0A;    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }&#x0A;48x1x3" type=""><![CDATA[../tests/mesa/compute_test.cpp:67
Expected equality of these values:
  words_of(buffer, expected.size())
    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }
  expected
    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }
48x1x3]]></failure>
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;layout(local_size_x = 31, local_size_y = 33, local_size_z = 1) in;&#x0A;&#x0A;      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }&#x0A;      void main() {&#x0A;        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);&#x0A;        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);&#x0A;      }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(local_size_x = 31, local_size_y = 33, local_size_z = 1) in;

      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }
      void main() {
        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);
        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);
      }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: the program has no shaders&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: the program has no shaders
]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:67&#x0A;Expected equality of these values:&#x0A;  words_of(buffer, expected.size())&#x0A;    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }&#x0A;  expected&#x0A;    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }&#x0A;31x33x1" type=""><![CDATA[../tests/mesa/compute_test.cpp:67
Expected equality of these values:
  words_of(buffer, expected.size())
    Which is: { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... }
  expected
    Which is: { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, ... }
31x33x1]]></failure>
      <failure message="../tests/support/gl_test.cpp:82&#x0A;Expected equality of these values:&#x0A;  glGetError()&#x0A;    Which is: 1280&#x0A;  static_cast&lt;GLenum&gt;(0)&#x0A;    Which is: 0" type=""><![CDATA[../tests/support/gl_test.cpp:82
Expected equality of these values:
  glGetError()
    Which is: 1280
  static_cast<GLenum>(0)
    Which is: 0]]></failure>
    </testcase>
    <testcase name="BarriersOrderSharedMemoryThatStartsAsZero" file="../tests/mesa/compute_test.cpp" line="71" status="run" result="completed" time="0" timestamp="2026-12-26T10:50:15.369" classname="Compute">
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;layout(local_size_x = 100, local_size_y = 1, local_size_z = 1) in;&#x0A;&#x0A;    shared uint sums[128];&#x0A;    void main() {&#x0A;      uint me = gl_LocalInvocationIndex;&#x0A;      sums[me] += me + gl_WorkGroupID.x;&#x0A;      for (uint reach = 64u; reach != 0u; reach /= 2u) {&#x0A;        barrier();&#x0A;        if (me &lt; reach) sums[me] += sums[me + reach];&#x0A;      }&#x0A;      if (me == 0u) words[gl_WorkGroupID.x] = sums[0];&#x0A;    }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(local_size_x = 100, local_size_y = 1, local_size_z = 1) in;

    shared uint sums[128];
    void main() {
      uint me = gl_LocalInvocationIndex;
      sums[me] += me + gl_WorkGroupID.x;
      for (uint reach = 64u; reach != 0u; reach /= 2u) {
        barrier();
        if (me < reach) sums[me] += sums[me + reach];
      }
      if (me == 0u) words[gl_WorkGroupID.x] = sums[0];
    }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: the program has no shaders&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: the program has no shaders
]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 4950" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 4950]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 5050" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 5050]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 5150" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 5150]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 5250" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 5250]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 5350" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 5350]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 5450" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 5450]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 5550" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 5550]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 5650" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 5650]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 5750" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 5750]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 5850" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 5850]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 5950" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 5950]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 6050" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 6050]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 6150" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 6150]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 6250" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 6250]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 6350" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 6350]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 6450" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 6450]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 6550" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 6550]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 6650" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 6650]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 6750" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 6750]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 6850" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 6850]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 6950" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 6950]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 7050" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 7050]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 7150" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 7150]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 7250" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 7250]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 7350" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 7350]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 7450" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 7450]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 7550" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 7550]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 7650" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 7650]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 7750" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 7750]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 7850" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 7850]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 7950" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 7950]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 8050" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 8050]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 8150" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 8150]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 8250" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 8250]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 8350" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 8350]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 8450" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 8450]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 8550" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 8550]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 8650" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 8650]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 8750" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 8750]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:86&#x0A;Expected equality of these values:&#x0A;  sum&#x0A;    Which is: 0&#x0A;  std::exchange(expected, expected + 100)&#x0A;    Which is: 8850" type=""><![CDATA[../tests/mesa/compute_test.cpp:86
Expected equality of these values:
  sum
    Which is: 0
  std::exchange(expected, expected + 100)
    Which is: 8850]]></failure>
      <failure message="../tests/support/gl_test.cpp:82&#x0A;Expected equality of these values:&#x0A;  glGetError()&#x0A;    Which is: 1280&#x0A;  static_cast&lt;GLenum&gt;(0)&#x0A;    Which is: 0" type=""><![CDATA[../tests/support/gl_test.cpp:82
Expected equality of these values:
  glGetError()
    Which is: 1280
  static_cast<GLenum>(0)
    Which is: 0]]></failure>
    </testcase>
    <testcase name="ImagesSeeClearsAndClearsReplaceStores" file="../tests/mesa/compute_test.cpp" line="89" status="run" result="completed" time="0.001" timestamp="2026-12-26T10:50:15.369" classname="Compute">
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;&#x0A;&#x0A;    layout(rgba8) uniform image2D image;&#x0A;    void main() { ivec2 at = ivec2(gl_GlobalInvocationID); imageStore(image, at, imageLoad(image, at).brga); }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;

    layout(rgba8) uniform image2D image;
    void main() { ivec2 at = ivec2(gl_GlobalInvocationID); imageStore(image, at, imageLoad(image, at).brga); }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: the program has no shaders&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: the program has no shaders
]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:103&#x0A;Value of: all_pixels_are(green)&#x0A;  Actual: false (pixel (0, 0) is { 255, 0, 0, 255 }, not { 0, 255, 0, 255 })&#x0A;Expected: true" type=""><![CDATA[../tests/mesa/compute_test.cpp:103
Value of: all_pixels_are(green)
  Actual: false (pixel (0, 0) is { 255, 0, 0, 255 }, not { 0, 255, 0, 255 })
Expected: true]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:103&#x0A;Value of: all_pixels_are(green)&#x0A;  Actual: false (pixel (0, 0) is { 255, 0, 0, 255 }, not { 0, 255, 0, 255 })&#x0A;Expected: true" type=""><![CDATA[../tests/mesa/compute_test.cpp:103
Value of: all_pixels_are(green)
  Actual: false (pixel (0, 0) is { 255, 0, 0, 255 }, not { 0, 255, 0, 255 })
Expected: true]]></failure>
      <failure message="../tests/support/gl_test.cpp:82&#x0A;Expected equality of these values:&#x0A;  glGetError()&#x0A;    Which is: 1280&#x0A;  static_cast&lt;GLenum&gt;(0)&#x0A;    Which is: 0" type=""><![CDATA[../tests/support/gl_test.cpp:82
Expected equality of these values:
  glGetError()
    Which is: 1280
  static_cast<GLenum>(0)
    Which is: 0]]></failure>
    </testcase>
    <testcase name="ADispatchWaitsForDrawsThatReadWhatItWrites" file="../tests/mesa/compute_test.cpp" line="107" status="run" result="completed" time="0.003" timestamp="2026-12-26T10:50:15.371" classname="Compute">
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;&#x0A;&#x0A;    writeonly uniform image2D image;&#x0A;    void main() { imageStore(image, ivec2(gl_GlobalInvocationID), vec4(1, 0, 0, 1)); }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

    writeonly uniform image2D image;
    void main() { imageStore(image, ivec2(gl_GlobalInvocationID), vec4(1, 0, 0, 1)); }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: the program has no shaders&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: the program has no shaders
]]></failure>
      <failure message="../tests/support/gl_test.cpp:82&#x0A;Expected equality of these values:&#x0A;  glGetError()&#x0A;    Which is: 1280&#x0A;  static_cast&lt;GLenum&gt;(0)&#x0A;    Which is: 0" type=""><![CDATA[../tests/support/gl_test.cpp:82
Expected equality of these values:
  glGetError()
    Which is: 1280
  static_cast<GLenum>(0)
    Which is: 0]]></failure>
    </testcase>
    <testcase name="FragmentsThatStoreAreNeverHiddenOrTestedFirst" file="../tests/mesa/compute_test.cpp" line="120" status="run" result="completed" time="0.007" timestamp="2026-12-26T10:50:15.374" classname="Compute">
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;0:2(34): error: syntax error: expected &apos;,&apos; or &apos;;&apos; before `{`&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;out vec4 c; void main() { atomicAdd(words[0], 1u); c = vec4(1); }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
0:2(34): error: syntax error: expected ',' or ';' before `{`
#version 450
layout(binding = 0) buffer Words { uint words[]; };
out vec4 c; void main() { atomicAdd(words[0], 1u); c = vec4(1); }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: fragment shader 3 has not been compiled successfully&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: fragment shader 3 has not been compiled successfully
]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:132&#x0A;Expected equality of these values:&#x0A;  words_of(buffer, 1)[0] - before&#x0A;    Which is: 0&#x0A;  (early ? 1U : 2U) * size * size&#x0A;    Which is: 2048" type=""><![CDATA[../tests/mesa/compute_test.cpp:132
Expected equality of these values:
  words_of(buffer, 1)[0] - before
    Which is: 0
  (early ? 1U : 2U) * size * size
    Which is: 2048]]></failure>
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;0:2(34): error: syntax error: expected &apos;,&apos; or &apos;;&apos; before `{`&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;layout(early_fragment_tests) in;out vec4 c; void main() { atomicAdd(words[0], 1u); c = vec4(1); }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
0:2(34): error: syntax error: expected ',' or ';' before `{`
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(early_fragment_tests) in;out vec4 c; void main() { atomicAdd(words[0], 1u); c = vec4(1); }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: fragment shader 9 has not been compiled successfully&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: fragment shader 9 has not been compiled successfully
]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:132&#x0A;Expected equality of these values:&#x0A;  words_of(buffer, 1)[0] - before&#x0A;    Which is: 0&#x0A;  (early ? 1U : 2U) * size * size&#x0A;    Which is: 1024" type=""><![CDATA[../tests/mesa/compute_test.cpp:132
Expected equality of these values:
  words_of(buffer, 1)[0] - before
    Which is: 0
  (early ? 1U : 2U) * size * size
    Which is: 1024]]></failure>
      <failure message="../tests/support/gl_test.cpp:82&#x0A;Expected equality of these values:&#x0A;  glGetError()&#x0A;    Which is: 1282&#x0A;  static_cast&lt;GLenum&gt;(0)&#x0A;    Which is: 0" type=""><![CDATA[../tests/support/gl_test.cpp:82
Expected equality of these values:
  glGetError()
    Which is: 1282
  static_cast<GLenum>(0)
    Which is: 0]]></failure>
    </testcase>
    <testcase name="VerticesSeeWhatFragmentsStoredBeforeABarrier" file="../tests/mesa/compute_test.cpp" line="137" status="run" result="completed" time="0" timestamp="2026-12-26T10:50:15.382" classname="Compute">
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;0:2(34): error: syntax error: expected &apos;,&apos; or &apos;;&apos; before `{`&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;void main() { atomicAdd(words[0], 1u); }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
0:2(34): error: syntax error: expected ',' or ';' before `{`
#version 450
layout(binding = 0) buffer Words { uint words[]; };
void main() { atomicAdd(words[0], 1u); }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: fragment shader 3 has not been compiled successfully&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: fragment shader 3 has not been compiled successfully
]]></failure>
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;0:2(34): error: syntax error: expected &apos;,&apos; or &apos;;&apos; before `{`&#x0A;#version 450&#x0A;layout(binding = 0) buffer Words { uint words[]; };&#x0A;in vec4 position; flat out uint n; void main() { n = words[0]; gl_Position = position; }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
0:2(34): error: syntax error: expected ',' or ';' before `{`
#version 450
layout(binding = 0) buffer Words { uint words[]; };
in vec4 position; flat out uint n; void main() { n = words[0]; gl_Position = position; }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: vertex shader 5 has not been compiled successfully&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: vertex shader 5 has not been compiled successfully
]]></failure>
      <failure message="../tests/mesa/compute_test.cpp:145&#x0A;Value of: all_pixels_are(green)&#x0A;  Actual: false (pixel (0, 0) is { 0, 0, 0, 0 }, not { 0, 255, 0, 255 })&#x0A;Expected: true" type=""><![CDATA[../tests/mesa/compute_test.cpp:145
Value of: all_pixels_are(green)
  Actual: false (pixel (0, 0) is { 0, 0, 0, 0 }, not { 0, 255, 0, 255 })
Expected: true]]></failure>
      <failure message="../tests/support/gl_test.cpp:82&#x0A;Expected equality of these values:&#x0A;  glGetError()&#x0A;    Which is: 1282&#x0A;  static_cast&lt;GLenum&gt;(0)&#x0A;    Which is: 0" type=""><![CDATA[../tests/support/gl_test.cpp:82
Expected equality of these values:
  glGetError()
    Which is: 1282
  static_cast<GLenum>(0)
    Which is: 0]]></failure>
    </testcase>
    <testcase name="UniformBlocksFollowAPersistentMap" file="../tests/mesa/compute_test.cpp" line="148" status="run" result="completed" time="0.009" timestamp="2026-12-26T10:50:15.382" classname="Compute" />
  </testsuite>
  <testsuite name="Es1" tests="4" failures="4" disabled="0" skipped="0" errors="0" time="0" timestamp="2026-12-26T10:50:15.392">
    <testcase name="DrawsFromFixedPoint" file="../tests/mesa/legacy/es1_test.cpp" line="37" status="run" result="completed" time="0" timestamp="2026-12-26T10:50:15.392" classname="Es1">
      <failure message="unknown file&#x0A;C++ exception with description &quot;the context was refused; EGL error 12297&quot; thrown in the test fixture&apos;s constructor." type=""><![CDATA[unknown file
C++ exception with description "the context was refused; EGL error 12297" thrown in the test fixture's constructor.]]></failure>
    </testcase>
    <testcase name="PointsTakeTheirSizesFromAnArray" file="../tests/mesa/legacy/es1_test.cpp" line="53" status="run" result="completed" time="0" timestamp="2026-12-26T10:50:15.392" classname="Es1">
      <failure message="unknown file&#x0A;C++ exception with description &quot;the context was refused; EGL error 12297&quot; thrown in the test fixture&apos;s constructor." type=""><![CDATA[unknown file
C++ exception with description "the context was refused; EGL error 12297" thrown in the test fixture's constructor.]]></failure>
    </testcase>
    <testcase name="DrawsTheCroppedPartOfATexture" file="../tests/mesa/legacy/es1_test.cpp" line="67" status="run" result="completed" time="0" timestamp="2026-12-26T10:50:15.392" classname="Es1">
      <failure message="unknown file&#x0A;C++ exception with description &quot;the context was refused; EGL error 12297&quot; thrown in the test fixture&apos;s constructor." type=""><![CDATA[unknown file
C++ exception with description "the context was refused; EGL error 12297" thrown in the test fixture's constructor.]]></failure>
    </testcase>
    <testcase name="MatricesCanBeReadAsIntegers" file="../tests/mesa/legacy/es1_test.cpp" line="76" status="run" result="completed" time="0" timestamp="2026-12-26T10:50:15.392" classname="Es1">
      <failure message="unknown file&#x0A;C++ exception with description &quot;the context was refused; EGL error 12297&quot; thrown in the test fixture&apos;s constructor." type=""><![CDATA[unknown file
C++ exception with description "the context was refused; EGL error 12297" thrown in the test fixture's constructor.]]></failure>
    </testcase>
  </testsuite>
  <testsuite name="FixedExtensions" tests="2" failures="0" disabled="0" skipped="0" errors="0" time="0.002" timestamp="2026-12-26T10:50:15.392">
    <testcase name="NamingAMatrixOrUnitLeavesTheSelectorsAlone" file="../tests/mesa/legacy/es1_test.cpp" line="85" status="run" result="completed" time="0" timestamp="2026-12-26T10:50:15.392" classname="FixedExtensions" />
    <testcase name="CombinersTakeThreeAndFourArguments" file="../tests/mesa/legacy/es1_test.cpp" line="100" status="run" result="completed" time="0.002" timestamp="2026-12-26T10:50:15.392" classname="FixedExtensions" />
  </testsuite>
  <testsuite name="Fragments" tests="6" failures="4" disabled="0" skipped="0" errors="0" time="0.024" timestamp="2026-12-26T10:50:15.394">
    <testcase name="AdvancedEquationsMixUnpremultipliedColours" file="../tests/mesa/state_test.cpp" line="20" status="run" result="completed" time="0" timestamp="2026-12-26T10:50:15.394" classname="Fragments">
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;0:3(8): error: `blend_support_all_equations` is not a layout qualifier&#x0A;#version 450&#x0A;#extension GL_KHR_blend_equation_advanced : require&#x0A;layout(blend_support_all_equations) out; out vec4 c; void main() { c = vec4(.4, .1, .2, .5); }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
0:3(8): error: `blend_support_all_equations` is not a layout qualifier
#version 450
#extension GL_KHR_blend_equation_advanced : require
layout(blend_support_all_equations) out; out vec4 c; void main() { c = vec4(.4, .1, .2, .5); }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: fragment shader 3 has not been compiled successfully&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: fragment shader 3 has not been compiled successfully
]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 46, 92, 179, 255 })&#x0A;Expected: true&#x0A;37524" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 46, 92, 179, 255 })
Expected: true
37524]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 133, 163, 255, 255 })&#x0A;Expected: true&#x0A;37525" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 133, 163, 255, 255 })
Expected: true
37525]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 66, 122, 255, 255 })&#x0A;Expected: true&#x0A;37526" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 66, 122, 255, 255 })
Expected: true
37526]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 51, 102, 179, 255 })&#x0A;Expected: true&#x0A;37527" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 51, 102, 179, 255 })
Expected: true
37527]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 128, 153, 255, 255 })&#x0A;Expected: true&#x0A;37528" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 128, 153, 255, 255 })
Expected: true
37528]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 153, 172, 255, 255 })&#x0A;Expected: true&#x0A;37529" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 153, 172, 255, 255 })
Expected: true
37529]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 26, 77, 255, 255 })&#x0A;Expected: true&#x0A;37530" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 26, 77, 255, 255 })
Expected: true
37530]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 112, 107, 230, 255 })&#x0A;Expected: true&#x0A;37531" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 112, 107, 230, 255 })
Expected: true
37531]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 70, 135, 255, 255 })&#x0A;Expected: true&#x0A;37532" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 70, 135, 255, 255 })
Expected: true
37532]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 102, 128, 204, 255 })&#x0A;Expected: true&#x0A;37534" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 102, 128, 204, 255 })
Expected: true
37534]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 112, 148, 204, 255 })&#x0A;Expected: true&#x0A;37536" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 112, 148, 204, 255 })
Expected: true
37536]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 143, 118, 194, 255 })&#x0A;Expected: true&#x0A;37551" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 143, 118, 194, 255 })
Expected: true
37551]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 61, 151, 240, 255 })&#x0A;Expected: true&#x0A;37550" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 61, 151, 240, 255 })
Expected: true
37550]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 35, 137, 239, 255 })&#x0A;Expected: true&#x0A;37552" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 35, 137, 239, 255 })
Expected: true
37552]]></failure>
      <failure message="../tests/mesa/state_test.cpp:45&#x0A;Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})&#x0A;  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 153, 113, 194, 255 })&#x0A;Expected: true&#x0A;37549" type=""><![CDATA[../tests/mesa/state_test.cpp:45
Value of: all_pixels_are({(mix[0] + 0.2F) / 2, (mix[1] + 0.6F) / 2, (mix[2] + 1) / 2, 1})
  Actual: false (pixel (0, 0) is { 51, 153, 255, 255 }, not { 153, 113, 194, 255 })
Expected: true
37549]]></failure>
      <failure message="../tests/mesa/state_test.cpp:48&#x0A;Expected equality of these values:&#x0A;  glGetError()&#x0A;    Which is: 1282&#x0A;  static_cast&lt;GLenum&gt;(0x0500)&#x0A;    Which is: 1280" type=""><![CDATA[../tests/mesa/state_test.cpp:48
Expected equality of these values:
  glGetError()
    Which is: 1282
  static_cast<GLenum>(0x0500)
    Which is: 1280]]></failure>
    </testcase>
    <testcase name="EachFetchSeesThePrimitiveBefore" file="../tests/mesa/state_test.cpp" line="51" status="run" result="completed" time="0.009" timestamp="2026-12-26T10:50:15.395" classname="Fragments">
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;0:3(1): error: a global variable cannot be `inout`&#x0A;#version 450&#x0A;#extension GL_EXT_shader_framebuffer_fetch : require&#x0A;inout vec4 c; void main() { c = vec4(c.b, c.r, c.g + 0.2, 1); }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
0:3(1): error: a global variable cannot be `inout`
#version 450
#extension GL_EXT_shader_framebuffer_fetch : require
inout vec4 c; void main() { c = vec4(c.b, c.r, c.g + 0.2, 1); }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: fragment shader 3 has not been compiled successfully&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: fragment shader 3 has not been compiled successfully
]]></failure>
      <failure message="../tests/mesa/state_test.cpp:57&#x0A;Value of: all_pixels_are({0.4F, 0.4F, 0.6F, 1})&#x0A;  Actual: false (pixel (0, 0) is { 255, 255, 255, 255 }, not { 102, 102, 153, 255 })&#x0A;Expected: true" type=""><![CDATA[../tests/mesa/state_test.cpp:57
Value of: all_pixels_are({0.4F, 0.4F, 0.6F, 1})
  Actual: false (pixel (0, 0) is { 255, 255, 255, 255 }, not { 102, 102, 153, 255 })
Expected: true]]></failure>
      <failure message="../tests/support/gl_test.cpp:82&#x0A;Expected equality of these values:&#x0A;  glGetError()&#x0A;    Which is: 1282&#x0A;  static_cast&lt;GLenum&gt;(0)&#x0A;    Which is: 0" type=""><![CDATA[../tests/support/gl_test.cpp:82
Expected equality of these values:
  glGetError()
    Which is: 1282
  static_cast<GLenum>(0)
    Which is: 0]]></failure>
    </testcase>
    <testcase name="DepthBoundsTestTheStoredDepth" file="../tests/mesa/state_test.cpp" line="60" status="run" result="completed" time="0.001" timestamp="2026-12-26T10:50:15.404" classname="Fragments" />
    <testcase name="DepthIsClampedToTheRangeOfItsViewport" file="../tests/mesa/state_test.cpp" line="73" status="run" result="completed" time="0.006" timestamp="2026-12-26T10:50:15.406" classname="Fragments">
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;0:3(75): error: `gl_ViewportIndex` is not declared&#x0A;#version 450&#x0A;#extension GL_ARB_shader_viewport_layer_array : require&#x0A;in vec4 position; uniform int view; void main() { gl_Position = position; gl_ViewportIndex = view; }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
0:3(75): error: `gl_ViewportIndex` is not declared
#version 450
#extension GL_ARB_shader_viewport_layer_array : require
in vec4 position; uniform int view; void main() { gl_Position = position; gl_ViewportIndex = view; }]]></failure>
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;0:2(52): error: `gl_ViewportIndex` is not declared&#x0A;#version 450&#x0A;out vec4 c; void main() { c = vec4(gl_FragCoord.z, gl_ViewportIndex, 0, 1); }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
0:2(52): error: `gl_ViewportIndex` is not declared
#version 450
out vec4 c; void main() { c = vec4(gl_FragCoord.z, gl_ViewportIndex, 0, 1); }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: vertex shader 2 has not been compiled successfully&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: vertex shader 2 has not been compiled successfully
]]></failure>
      <failure message="../tests/mesa/state_test.cpp:87&#x0A;Value of: area_is(0, 0, 16, size, {0.2F, 0, 0, 1})&#x0A;  Actual: false (pixel (0, 0) is { 255, 255, 255, 255 }, not { 51, 0, 0, 255 })&#x0A;Expected: true" type=""><![CDATA[../tests/mesa/state_test.cpp:87
Value of: area_is(0, 0, 16, size, {0.2F, 0, 0, 1})
  Actual: false (pixel (0, 0) is { 255, 255, 255, 255 }, not { 51, 0, 0, 255 })
Expected: true]]></failure>
      <failure message="../tests/mesa/state_test.cpp:88&#x0A;Value of: area_is(16, 0, 16, size, {0.6F, 1, 0, 1})&#x0A;  Actual: false (pixel (16, 0) is { 0, 0, 0, 0 }, not { 153, 255, 0, 255 })&#x0A;Expected: true" type=""><![CDATA[../tests/mesa/state_test.cpp:88
Value of: area_is(16, 0, 16, size, {0.6F, 1, 0, 1})
  Actual: false (pixel (16, 0) is { 0, 0, 0, 0 }, not { 153, 255, 0, 255 })
Expected: true]]></failure>
      <failure message="../tests/support/gl_test.cpp:82&#x0A;Expected equality of these values:&#x0A;  glGetError()&#x0A;    Which is: 1282&#x0A;  static_cast&lt;GLenum&gt;(0)&#x0A;    Which is: 0" type=""><![CDATA[../tests/support/gl_test.cpp:82
Expected equality of these values:
  glGetError()
    Which is: 1282
  static_cast<GLenum>(0)
    Which is: 0]]></failure>
    </testcase>
    <testcase name="InputsCanBeInterpolatedAnywhere" file="../tests/mesa/state_test.cpp" line="112" status="run" result="completed" time="0.001" timestamp="2026-12-26T10:50:15.413" classname="Fragments">
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;0:2(46): error: `interpolateAtOffset` is not declared&#x0A;0:2(100): error: `interpolateAtSample` is not declared&#x0A;#version 450&#x0A;in vec2 v; out vec4 c; void main() {c = vec4(interpolateAtOffset(v, vec2(0.25, -0.25)) - floor(v), interpolateAtSample(v.x, 3) - floor(v.x), 1); }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
0:2(46): error: `interpolateAtOffset` is not declared
0:2(100): error: `interpolateAtSample` is not declared
#version 450
in vec2 v; out vec4 c; void main() {c = vec4(interpolateAtOffset(v, vec2(0.25, -0.25)) - floor(v), interpolateAtSample(v.x, 3) - floor(v.x), 1); }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: fragment shader 3 has not been compiled successfully&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: fragment shader 3 has not been compiled successfully
]]></failure>
      <failure message="../tests/mesa/state_test.cpp:118&#x0A;Value of: all_pixels_are({0.75F, 0.25F, 0.5F, 1})&#x0A;  Actual: false (pixel (0, 0) is { 255, 255, 255, 255 }, not { 191, 64, 128, 255 })&#x0A;Expected: true" type=""><![CDATA[../tests/mesa/state_test.cpp:118
Value of: all_pixels_are({0.75F, 0.25F, 0.5F, 1})
  Actual: false (pixel (0, 0) is { 255, 255, 255, 255 }, not { 191, 64, 128, 255 })
Expected: true]]></failure>
      <failure message="../tests/support/gl_test.cpp:82&#x0A;Expected equality of these values:&#x0A;  glGetError()&#x0A;    Which is: 1282&#x0A;  static_cast&lt;GLenum&gt;(0)&#x0A;    Which is: 0" type=""><![CDATA[../tests/support/gl_test.cpp:82
Expected equality of these values:
  glGetError()
    Which is: 1282
  static_cast<GLenum>(0)
    Which is: 0]]></failure>
    </testcase>
    <testcase name="ViewportArraysChangeWhollyOrNotAtAll" file="../tests/mesa/state_test.cpp" line="121" status="run" result="completed" time="0.004" timestamp="2026-12-26T10:50:15.415" classname="Fragments" />
  </testsuite>
  <testsuite name="SampleMask" tests="1" failures="1" disabled="0" skipped="0" errors="0" time="0.008" timestamp="2026-12-26T10:50:15.419">
    <testcase name="ShowsTheEarlyTestsOnlyWhenAskedTo" file="../tests/mesa/state_test.cpp" line="91" status="run" result="completed" time="0.008" timestamp="2026-12-26T10:50:15.419" classname="SampleMask">
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;0:3(8): error: `early_fragment_tests` is not a layout qualifier&#x0A;0:3(69): error: `gl_SampleMaskIn` is not declared&#x0A;#version 450&#x0A;#extension GL_ARB_post_depth_coverage : require&#x0A;layout(early_fragment_tests) in; out vec4 c; void main() { c = vec4(gl_SampleMaskIn[0] == 15, gl_SampleMaskIn[0] == 12, 0, 1); }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
0:3(8): error: `early_fragment_tests` is not a layout qualifier
0:3(69): error: `gl_SampleMaskIn` is not declared
#version 450
#extension GL_ARB_post_depth_coverage : require
layout(early_fragment_tests) in; out vec4 c; void main() { c = vec4(gl_SampleMaskIn[0] == 15, gl_SampleMaskIn[0] == 12, 0, 1); }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: fragment shader 3 has not been compiled successfully&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: fragment shader 3 has not been compiled successfully
]]></failure>
      <failure message="../tests/mesa/state_test.cpp:108&#x0A;Value of: pixel_is(20, 3, post_depth ? Color{0, 0.5F, 0, 1} : Color{0.5F, 0, 0, 1})&#x0A;  Actual: false (pixel (20, 3) is { 0, 0, 0, 255 }, not { 128, 0, 0, 255 })&#x0A;Expected: true" type=""><![CDATA[../tests/mesa/state_test.cpp:108
Value of: pixel_is(20, 3, post_depth ? Color{0, 0.5F, 0, 1} : Color{0.5F, 0, 0, 1})
  Actual: false (pixel (20, 3) is { 0, 0, 0, 255 }, not { 128, 0, 0, 255 })
Expected: true]]></failure>
      <failure message="../tests/support/gl_test.cpp:97&#x0A;Value of: compiled&#x0A;  Actual: false&#x0A;Expected: true&#x0A;0:3(8): error: `post_depth_coverage` is not a layout qualifier&#x0A;0:3(68): error: `gl_SampleMaskIn` is not declared&#x0A;#version 450&#x0A;#extension GL_ARB_post_depth_coverage : require&#x0A;layout(post_depth_coverage) in; out vec4 c; void main() { c = vec4(gl_SampleMaskIn[0] == 15, gl_SampleMaskIn[0] == 12, 0, 1); }" type=""><![CDATA[../tests/support/gl_test.cpp:97
Value of: compiled
  Actual: false
Expected: true
0:3(8): error: `post_depth_coverage` is not a layout qualifier
0:3(68): error: `gl_SampleMaskIn` is not declared
#version 450
#extension GL_ARB_post_depth_coverage : require
layout(post_depth_coverage) in; out vec4 c; void main() { c = vec4(gl_SampleMaskIn[0] == 15, gl_SampleMaskIn[0] == 12, 0, 1); }]]></failure>
      <failure message="../tests/support/gl_test.cpp:112&#x0A;Value of: linked&#x0A;  Actual: false&#x0A;Expected: true&#x0A;error: fragment shader 6 has not been compiled successfully&#x0A;" type=""><![CDATA[../tests/support/gl_test.cpp:112
Value of: linked
  Actual: false
Expected: true
error: fragment shader 6 has not been compiled successfully
]]></failure>
      <failure message="../tests/mesa/state_test.cpp:108&#x0A;Value of: pixel_is(20, 3, post_depth ? Color{0, 0.5F, 0, 1} : Color{0.5F, 0, 0, 1})&#x0A;  Actual: false (pixel (20, 3) is { 0, 0, 0, 255 }, not { 0, 128, 0, 255 })&#x0A;Expected: true" type=""><![CDATA[../tests/mesa/state_test.cpp:108
Value of: pixel_is(20, 3, post_depth ? Color{0, 0.5F, 0, 1} : Color{0.5F, 0, 0, 1})
  Actual: false (pixel (20, 3) is { 0, 0, 0, 255 }, not { 0, 128, 0, 255 })
Expected: true]]></failure>
    </testcase>
  </testsuite>
</testsuites>
