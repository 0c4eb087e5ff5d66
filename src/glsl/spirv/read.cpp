// What comes before the functions of a module: its needs, its entry points, and its constants.

#include "glsl/spirv/read.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "glsl/spirv/flow.h"
#include "glsl/spirv/variables.h"
#include "glsl/validate.h"

namespace lp::glsl::spirv {
namespace {

/// ARB_gl_spirv, A.spv.3, and those of the extensions.
bool is_supported(spv::Capability capability) {
  using enum spv::Capability;
  constexpr spv::Capability supported[] = {Matrix,
                                           Shader,
                                           Geometry,
                                           Tessellation,
                                           Float64,
                                           Int64,
                                           AtomicStorage,
                                           AtomicStorageOps,
                                           TessellationPointSize,
                                           GeometryPointSize,
                                           ImageGatherExtended,
                                           StorageImageMultisample,
                                           UniformBufferArrayDynamicIndexing,
                                           SampledImageArrayDynamicIndexing,
                                           StorageBufferArrayDynamicIndexing,
                                           StorageImageArrayDynamicIndexing,
                                           ClipDistance,
                                           CullDistance,
                                           ImageCubeArray,
                                           SampleRateShading,
                                           ImageRect,
                                           SampledRect,
                                           Sampled1D,
                                           Image1D,
                                           SampledCubeArray,
                                           SampledBuffer,
                                           ImageBuffer,
                                           ImageMSArray,
                                           StorageImageExtendedFormats,
                                           ImageQuery,
                                           DerivativeControl,
                                           InterpolationFunction,
                                           TransformFeedback,
                                           GeometryStreams,
                                           StorageImageReadWithoutFormat,
                                           StorageImageWriteWithoutFormat,
                                           MultiViewport,
                                           DrawParameters,
                                           SubgroupBallotKHR,
                                           SubgroupVoteKHR,
                                           SampleMaskPostDepthCoverage,
                                           StencilExportEXT,
                                           ShaderViewportIndexLayerEXT,
                                           ShaderLayer,
                                           ShaderViewportIndex};
  return std::ranges::count(supported, capability) != 0;
}

int32_t in_range(uint32_t number, uint32_t least, int32_t most) {
  require(number >= least && number <= static_cast<uint32_t>(most), "the number of an execution mode is out of range");
  return static_cast<int32_t>(number);
}

class ModuleReader {
 public:
  ModuleReader(Reader& reader, std::span<const Specialization> constants)
      : reader_(reader), layout_(reader.shader.layout), limits_(reader.support.limits) {
    for (const auto [id, value] : constants) specializations_[id] = value;
  }

  Fault read(std::string_view name) {
    const std::span<const Instruction> all = reader_.module.instructions();
    // The stages and the execution models are numbered alike.
    const auto entry = std::ranges::find_if(all, [&](const Instruction& in) {
      return in.code == Code::OpEntryPoint && in[0] == static_cast<uint32_t>(reader_.shader.stage) &&
             in.text(2) == name;
    });
    if (entry == all.end()) return Fault::no_entry_point;
    entry_ = (*entry)[1];
    for (std::span<const Instruction> rest = all; !rest.empty();) {
      reader_.current = rest.data();
      rest = rest.subspan(rest[0].code == Code::OpFunction ? note_function(rest) : (read_global(rest[0]), 1));
    }
    if (used_specializations_.size() != specializations_.size()) return Fault::no_such_constant;
    reader_.current = &*entry;
    for (const Id id : entry->from(3 + name.size() / 4)) make_interface_variable(reader_, id);
    read_functions(reader_, entry_);
    return Fault::none;
  }

 private:
  /// Returns how many instructions it has.
  size_t note_function(std::span<const Instruction> rest) {
    const auto end = std::ranges::find(rest, Code::OpFunctionEnd, &Instruction::code);
    require(end != rest.end(), "a function has no end");
    reader_.define(rest[0][1], FunctionCode{{rest.begin(), end}});
    return end - rest.begin() + 1;
  }

  void read_global(const Instruction& in) {
    switch (in.code) {
      case Code::OpCapability:
        return require(is_supported(static_cast<spv::Capability>(in[0])), "the capability is not supported");
      case Code::OpExtInstImport:
        require(in.text(1) == "GLSL.std.450" || in.text(1).starts_with("NonSemantic."),
                "the instruction set is not supported");
        return reader_.define(in[0], in.text(1) == "GLSL.std.450" ? Library::glsl : Library::ignored);
      case Code::OpMemoryModel: return require(in[0] == 0, "addressing must be logical");
      case Code::OpExecutionMode: return in[0] == entry_ ? read_mode(in) : void();
      case Code::OpVariable: return reader_.define(in[1], LaterVariable{&in});
      case Code::OpExtInst: return require(reader_.get<Library>(in[2]) == Library::ignored, "it is outside a function");
      // What an extension adds is refused where it is used.
      case Code::OpExtension:
      case Code::OpEntryPoint:
      case Code::OpDecorate:
      case Code::OpMemberDecorate:
      case Code::OpDecorationGroup:
      case Code::OpGroupDecorate:
      case Code::OpGroupMemberDecorate: return;
      default:
        if (!read_type(reader_, in)) read_constant(in);
    }
  }

  void read_mode(const Instruction& in) {
    using enum spv::ExecutionMode;
    switch (static_cast<spv::ExecutionMode>(in[1])) {
      case Invocations: layout_.invocations = in_range(in[2], 1, limits_.max_geometry_shader_invocations); break;
      case SpacingEqual: layout_.spacing = Spacing::equal; break;
      case SpacingFractionalEven: layout_.spacing = Spacing::fractional_even; break;
      case SpacingFractionalOdd: layout_.spacing = Spacing::fractional_odd; break;
      case VertexOrderCw: layout_.winding = Winding::cw; break;
      case VertexOrderCcw: layout_.winding = Winding::ccw; break;
      case PixelCenterInteger: layout_.pixel_center_integer = true; break;
      case OriginUpperLeft: layout_.origin_upper_left = true; break;
      case PostDepthCoverage: layout_.post_depth_coverage = layout_.early_fragment_tests = true; break;
      case EarlyFragmentTests: layout_.early_fragment_tests = true; break;
      case PointMode: layout_.point_mode = true; break;
      case Xfb: layout_.has_xfb = true; break;
      case DepthGreater: layout_.depth = DepthLayout::greater; break;
      case DepthLess: layout_.depth = DepthLayout::less; break;
      case DepthUnchanged: layout_.depth = DepthLayout::unchanged; break;
      case LocalSize: set_local_size({in[2], in[3], in[4]}); break;
      case InputPoints: set_input(Primitive::points); break;
      case InputLines: set_input(Primitive::lines); break;
      case InputLinesAdjacency: set_input(Primitive::lines_adjacency); break;
      case Triangles: set_input(Primitive::triangles); break;
      case InputTrianglesAdjacency: set_input(Primitive::triangles_adjacency); break;
      case Quads: set_input(Primitive::quads); break;
      case Isolines: set_input(Primitive::isolines); break;
      case OutputPoints: layout_.output_primitive = Primitive::points; break;
      case OutputLineStrip: layout_.output_primitive = Primitive::line_strip; break;
      case OutputTriangleStrip: layout_.output_primitive = Primitive::triangle_strip; break;
      case OutputVertices:
        if (reader_.shader.stage == Stage::geometry)
          layout_.max_vertices = in_range(in[2], 0, limits_.max_geometry_output_vertices);
        if (reader_.shader.stage == Stage::tess_control)
          layout_.patch_vertices = in_range(in[2], 1, limits_.max_patch_vertices);
        break;
      case OriginLowerLeft:
      case DepthReplacing:
      case StencilRefReplacingEXT: break;
      default: throw Malformed{"OpenGL has no such execution mode"};
    }
  }

  void set_input(Primitive primitive) {
    const bool is_domain = primitive == Primitive::quads || primitive == Primitive::isolines;
    require(primitive == Primitive::triangles || is_domain != (reader_.shader.stage == Stage::geometry),
            "this stage has no such primitive");
    layout_.input_primitive = primitive;
  }

  void set_local_size(std::array<uint32_t, 3> size) {
    for (size_t axis = 0; axis < size.size(); ++axis)
      layout_.local_size[axis] = in_range(size[axis], 1, limits_.max_compute_work_group_size);
    in_range(size[0] * size[1] * size[2], 1, limits_.max_compute_work_group_invocations);
  }

  Expr* scalar(const Instruction& in, uint64_t bits) {
    const Type* type = reader_.type(in[0]);
    require(type->is_scalar(), "a constant has the wrong type");
    const bool is_special = in.code >= Code::OpSpecConstantTrue;
    const std::optional<uint32_t> id =
        is_special ? reader_.module.find({in[1]}, spv::Decoration::SpecId) : std::nullopt;
    if (const auto given = id ? specializations_.find(*id) : specializations_.end(); given != specializations_.end()) {
      used_specializations_.insert(given->first);
      bits = given->second;
    }
    const Scalar value{.bits = type->is_boolean() ? bits != 0 : bits};
    return reader_.emit.constant(type, reader_.shader.arena.copy(std::span(&value, 1)));
  }

  void read_constant(const Instruction& in) {
    switch (in.code) {
      case Code::OpConstantTrue:
      case Code::OpSpecConstantTrue: return reader_.set_result(in, scalar(in, 1));
      case Code::OpConstantFalse:
      case Code::OpSpecConstantFalse: return reader_.set_result(in, scalar(in, 0));
      case Code::OpConstant:
      case Code::OpSpecConstant:
        return reader_.set_result(in,
                                  scalar(in, in[2] | (reader_.type(in[0])->is_64bit() ? uint64_t{in[3]} << 32 : 0)));
      case Code::OpSpecConstantOp: {
        std::vector<uint32_t> operands{in[0], in[1]};
        operands.insert(operands.end(), in.from(3).begin(), in.operands.end());
        return fold({static_cast<Code>(in[2]), operands});
      }
      default: return fold(in);
    }
  }

  void fold(const Instruction& in) {
    require(read_arithmetic(reader_, in), "OpenGL has no such instruction here");
    const Constant* value = reader_.value(in[1])->as<Constant>();
    require(value, "it is not constant");
    if (reader_.shader.stage != Stage::compute ||
        reader_.module.find({in[1]}, spv::Decoration::BuiltIn) != static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize))
      return;
    require(value->values.size() == 3, "the size of a work group has three components");
    set_local_size({value->values[0].u, value->values[1].u, value->values[2].u});
  }

  Reader& reader_;
  StageLayout& layout_;
  const Limits& limits_;
  Id entry_ = 0;
  std::unordered_map<uint32_t, uint32_t> specializations_;
  std::unordered_set<uint32_t> used_specializations_;
};

Result refuse(Fault fault, std::string reason) { return {nullptr, fault, std::move(reason)}; }

Result read_module(const Module& module, Stage stage, std::string_view entry_point,
                   std::span<const Specialization> constants) {
  auto shader = std::make_shared<Shader>();
  Reader reader(module, stage, *shader);
  try {
    const Fault fault = ModuleReader(reader, constants).read(entry_point);
    if (fault == Fault::no_entry_point)
      return refuse(fault, fmt::format("the module has no {} shader of that name", stage_name(stage)));
    if (fault == Fault::no_such_constant) return refuse(fault, "the module has no such specialisation constant");
  } catch (const Malformed& fault) {
    if (!reader.current) throw;
    return refuse(Fault::malformed,
                  fmt::format("word {} of the module, opcode {}: {}", module.position_of(*reader.current),
                              static_cast<uint32_t>(reader.current->code), fault.reason));
  }
  if (const std::string problem = validate(*shader); !problem.empty())
    return refuse(Fault::malformed, "the module is not valid: " + problem);
  return {std::move(shader)};
}

}  // namespace

Result read(Stage stage, std::string_view bytes, std::string_view entry_point,
            std::span<const Specialization> constants) try {
  return read_module(Module(bytes), stage, entry_point, constants);
} catch (const Malformed& fault) {
  return refuse(Fault::malformed, fmt::format("the module is malformed: {}", fault.reason));
}

}  // namespace lp::glsl::spirv
