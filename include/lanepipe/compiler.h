/* lanepipe's GLSL compiler and linker, for use without a GL context. Link with `pkg-config --libs lanepipe`.
 *
 * Every object is reached through a handle, and is made by a _create function and ended by a _destroy function. A
 * handle that is null, destroyed or of another kind gives LANEPIPE_BAD_HANDLE. Objects copy or share what they are
 * given, so they may be destroyed in any order.
 *
 * Different objects may be used by different threads at once. So may one library or one uniform map, and one compiler
 * while it is only being linked.
 *
 * What a function returns through a pointer belongs to the object, and lasts until that object next compiles,
 * preprocesses or links, or is destroyed. Later releases may add fields to the ends of the structures. */

#ifndef LANEPIPE_COMPILER_H
#define LANEPIPE_COMPILER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The binaryFormat with which glProgramBinary takes object code. */
#define LANEPIPE_PROGRAM_BINARY_FORMAT 0x4C50

typedef struct lanepipe_compiler_handle* lanepipe_compiler;
typedef struct lanepipe_library_handle* lanepipe_library;
typedef struct lanepipe_bindings_handle* lanepipe_bindings;
typedef struct lanepipe_uniform_map_handle* lanepipe_uniform_map;
typedef struct lanepipe_linker_handle* lanepipe_linker;

typedef int32_t lanepipe_result;
enum {
  LANEPIPE_OK = 0,
  LANEPIPE_FAILED = 1,       /* The shaders have errors, which the log gives. */
  LANEPIPE_BAD_HANDLE = 2,   /* This and the next three change nothing. */
  LANEPIPE_BAD_ARGUMENT = 3, /* A null pointer, an unknown name or a value out of range. */
  LANEPIPE_NOT_READY = 4,    /* It takes a compile or link that has succeeded. */
  LANEPIPE_NOT_FOUND = 5,    /* There is no such name, index or stage. */
  LANEPIPE_OUT_OF_MEMORY = 6
};

/* As in "the handle is null, destroyed or of another kind". Never null. */
const char* lanepipe_result_text(lanepipe_result result);

typedef int32_t lanepipe_stage;
enum {
  LANEPIPE_STAGE_VERTEX = 0,
  LANEPIPE_STAGE_TESS_CONTROL = 1,
  LANEPIPE_STAGE_TESS_EVALUATION = 2,
  LANEPIPE_STAGE_GEOMETRY = 3,
  LANEPIPE_STAGE_FRAGMENT = 4,
  LANEPIPE_STAGE_COMPUTE = 5
};

/* Compilers: one shader of one stage at a time. Settings hold for all later compiles. */

/* The kind of context to compile for. The first two also accept GLSL ES. */
typedef int32_t lanepipe_profile;
enum { LANEPIPE_PROFILE_COMPATIBILITY = 0, LANEPIPE_PROFILE_CORE = 1, LANEPIPE_PROFILE_ES = 2 };

typedef struct lanepipe_message {
  int32_t is_error;        /* Or else it is a warning. */
  uint32_t string;         /* From 0. */
  uint32_t line;           /* From 1; 0 for the shader as a whole. */
  uint32_t column;         /* In bytes, from 1. */
  const char* text;        /* Without the place and severity. */
  const char* source_line; /* Without its end. Empty if the shader renumbers its lines with #line. */
} lanepipe_message;

lanepipe_result lanepipe_compiler_create(lanepipe_stage stage, lanepipe_compiler* compiler);
lanepipe_result lanepipe_compiler_destroy(lanepipe_compiler compiler);

/* `version` is for shaders without #version, as in 330; 100, 300, 310 and 320 are GLSL ES. 0, the default, means
 * 110, or 100 in the ES profile. The default profile is compatibility. */
lanepipe_result lanepipe_compiler_set_language(lanepipe_compiler compiler, lanepipe_profile profile, int32_t version);
/* Whether to refuse the mistakes that desktop drivers commonly accept. By default they are warnings. */
lanepipe_result lanepipe_compiler_set_strict(lanepipe_compiler compiler, int strict);
/* Whether shaders may use an extension, as in "GL_EXT_texture_array", or "all" of them. By default they may. */
lanepipe_result lanepipe_compiler_set_extension(lanepipe_compiler compiler, const char* name, int enabled);
/* A limit goes by its name in GLSL, as in "gl_MaxDrawBuffers". It starts at the driver's value, and cannot pass it. */
lanepipe_result lanepipe_compiler_set_limit(lanepipe_compiler compiler, const char* name, int32_t value);
/* Like #define: `name` may have parameters, and neither may have line ends. A null `value` takes the macro away. */
lanepipe_result lanepipe_compiler_define(lanepipe_compiler compiler, const char* name, const char* value);
/* Gives `#include` a text at an absolute path, as in "/lib/fog.glsl"; other paths are looked for from "/". A null
 * `text` takes it away. Shaders ask for `#include` with the extension GL_ARB_shading_language_include. */
lanepipe_result lanepipe_compiler_set_include(lanepipe_compiler compiler, const char* path, const char* text);

/* Compiles the concatenation of the strings, and releases the previous compile. If `lengths` is null, they end with
 * NULs. */
lanepipe_result lanepipe_compiler_compile(lanepipe_compiler compiler, const char* const* strings, const size_t* lengths,
                                          size_t count);
/* Likewise, but only runs the preprocessor. There is then a log, and nothing to link. */
lanepipe_result lanepipe_compiler_preprocess(lanepipe_compiler compiler, const char* const* strings,
                                             const size_t* lengths, size_t count, const char** text);
/* Takes a module of SPIR-V in place of GLSL, as glSpecializeShader does. The constant with `ids[i]` gets the bits
 * `values[i]`. The settings do not apply. SPIR-V links only with SPIR-V, and its resources have empty names. */
lanepipe_result lanepipe_compiler_specialize(lanepipe_compiler compiler, const void* module, size_t size,
                                             const char* entry_point, const uint32_t* ids, const uint32_t* values,
                                             size_t count);

lanepipe_result lanepipe_compiler_is_linkable(lanepipe_compiler compiler, int* linkable);
/* As glGetShaderInfoLog gives it. */
lanepipe_result lanepipe_compiler_get_log(lanepipe_compiler compiler, const char** log);
/* The same messages, one by one. */
lanepipe_result lanepipe_compiler_get_message(lanepipe_compiler compiler, size_t index,
                                              const lanepipe_message** message);
/* The GLSL IR, as text for people. Its form may change. */
lanepipe_result lanepipe_compiler_get_ir(lanepipe_compiler compiler, const char** text);

/* Libraries: compiled functions, to link into any number of programs. */

/* Keeps what the compiler last compiled. LANEPIPE_BAD_ARGUMENT if that has a `main`. */
lanepipe_result lanepipe_library_create(lanepipe_compiler compiler, lanepipe_library* library);
lanepipe_result lanepipe_library_destroy(lanepipe_library library);

/* Binding lists: names and their slots. */

lanepipe_result lanepipe_bindings_create(lanepipe_bindings* bindings);
lanepipe_result lanepipe_bindings_destroy(lanepipe_bindings bindings);
lanepipe_result lanepipe_bindings_set(lanepipe_bindings bindings, const char* name, uint32_t slot);
lanepipe_result lanepipe_bindings_find(lanepipe_bindings bindings, const char* name, uint32_t* slot);

/* Uniform maps: a name has one location in all the programs whose linkers share a map. An array goes by its name
 * without a subscript, and a structure by the names of its members, as in "lights[1].color". */

lanepipe_result lanepipe_uniform_map_create(lanepipe_uniform_map* map);
lanepipe_result lanepipe_uniform_map_destroy(lanepipe_uniform_map map);
/* Reserves `count` locations from `location` on, for a name that has none yet. Links add the names that they miss. */
lanepipe_result lanepipe_uniform_map_set(lanepipe_uniform_map map, const char* name, uint32_t location, uint32_t count);
lanepipe_result lanepipe_uniform_map_find(lanepipe_uniform_map map, const char* name, uint32_t* location);

/* Linkers. Settings hold for all later links. */

typedef int32_t lanepipe_interface;
enum {
  LANEPIPE_ATTRIBUTES = 0,
  LANEPIPE_OUTPUTS = 1, /* Of the fragment shader. */
  LANEPIPE_UNIFORMS = 2,
  LANEPIPE_UNIFORM_BLOCKS = 3,
  LANEPIPE_FEEDBACK_VARYINGS = 4,
  LANEPIPE_BUFFER_VARIABLES = 5,
  LANEPIPE_STORAGE_BLOCKS = 6,
  LANEPIPE_COUNTER_BUFFERS = 7,
  LANEPIPE_SUBROUTINES = 8, /* Of all stages, like the next. A subroutine's location is its index. */
  LANEPIPE_SUBROUTINE_UNIFORMS = 9
};

/* Something that a program uses. Numbers that do not apply are -1. */
typedef struct lanepipe_resource {
  const char* name;    /* Without the "[0]" of an array. */
  const char* type;    /* Of one element, as in "vec3". Empty for a block. */
  uint32_t array_size; /* 0: not an array. 1 for the open-ended last member of a storage block. */
  int32_t location;
  int32_t blend_index;   /* Of an output. */
  int32_t buffer;        /* The index of its block, atomic counter buffer or transform feedback buffer. */
  int32_t offset;        /* In that buffer, in bytes like the next three. */
  int32_t array_stride;  /* In a block. */
  int32_t matrix_stride; /* In a block. */
  int32_t size;          /* Of a block. */
  int32_t row_major;     /* In a block. */
  int32_t binding;       /* Of a block or atomic counter buffer, at first. */
  int32_t stage;         /* Of a subroutine or subroutine uniform. */
} lanepipe_resource;

lanepipe_result lanepipe_linker_create(lanepipe_linker* linker);
lanepipe_result lanepipe_linker_destroy(lanepipe_linker linker);

/* As glBindAttribLocation or glBindFragDataLocation: a location in the shader overrides it. Each of these three
 * replaces its earlier list. */
lanepipe_result lanepipe_linker_set_bindings(lanepipe_linker linker, lanepipe_interface which,
                                             lanepipe_bindings bindings);
/* These attributes must have these slots, whatever the other list says, and no other attribute may have them. */
lanepipe_result lanepipe_linker_set_fixed_attributes(lanepipe_linker linker, lanepipe_bindings bindings);
/* No attribute may have these slots. */
lanepipe_result lanepipe_linker_set_excluded_attributes(lanepipe_linker linker, const uint32_t* slots, size_t count);
lanepipe_result lanepipe_linker_set_uniform_map(lanepipe_linker linker, lanepipe_uniform_map map);
/* As glTransformFeedbackVaryings. */
lanepipe_result lanepipe_linker_set_feedback(lanepipe_linker linker, const char* const* names, size_t count,
                                             int separate_buffers);
/* Whether the stages are only part of a pipeline, so that the varyings at its open ends are kept. By default not.
 * The object code of such a link loads as a separable program. */
lanepipe_result lanepipe_linker_set_partial(lanepipe_linker linker, int partial);

/* Links with the first compiler's profile and the lowest of the compilers' limits. A library is left out unless one
 * of the compilers has its stage. */
lanepipe_result lanepipe_linker_link(lanepipe_linker linker, const lanepipe_compiler* compilers, size_t compiler_count,
                                     const lanepipe_library* libraries, size_t library_count);

lanepipe_result lanepipe_linker_get_log(lanepipe_linker linker, const char** log);
/* Replaces the contents of a list by the final locations of the attributes, outputs or uniforms. */
lanepipe_result lanepipe_linker_get_bindings(lanepipe_linker linker, lanepipe_interface which,
                                             lanepipe_bindings bindings);
/* `index` is the same as in GL's queries, but for outputs and subroutines. */
lanepipe_result lanepipe_linker_get_resource(lanepipe_linker linker, lanepipe_interface which, size_t index,
                                             const lanepipe_resource** resource);
/* A program binary, which this and every later release of the driver loads, on any CPU. */
lanepipe_result lanepipe_linker_get_object_code(lanepipe_linker linker, const void** code, size_t* size);
/* A linked stage as GLSL IR, or as TGSI with its source lines in comments. Their forms may change. */
lanepipe_result lanepipe_linker_get_ir(lanepipe_linker linker, lanepipe_stage stage, const char** text);
lanepipe_result lanepipe_linker_get_tgsi(lanepipe_linker linker, lanepipe_stage stage, const char** text);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
