//===- Manifest.cpp - The body of an artifact file ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `describe` lists each structure's keys once, for both `Writer` and `Reader`.
// Stored artifacts depend on every name here.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/Manifest.h"

#include <limits>
#include <nlohmann/json.hpp>
#include <span>

namespace vyre::rt::detail {
namespace {

using Json = nlohmann::json;
using Names = std::span<const char *const>;

// In the order of the enumerators.
constexpr const char *accessNames[] = {"read", "write", "read_write"};
constexpr const char *faultNames[] = {"out_of_bounds", "division_by_zero",
                                      "trap"};
constexpr const char *opNames[] = {
    "constant", "argument", "grid_size", "workgroup_size",
    "add",      "sub",      "mul",       "div",
    "rem",      "shl",      "shr",       "and",
    "or",       "xor",      "min",       "max",
    "equal",    "less",     "select"};
static_assert(std::size(opNames) == size_t(Expression::Op::Select) + 1);
Names namesOf(ScalarType) { return scalarTypeNames; }
Names namesOf(Access) { return accessNames; }
Names namesOf(FaultSite::Kind) { return faultNames; }
Names namesOf(Expression::Op) { return opNames; }

template <typename T, typename Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

void describe(auto &io, Is<Dim3> auto &size) {
  io.field("x", size.x);
  io.field("y", size.y);
  io.field("z", size.z);
}
void describe(auto &io, Is<Parameter> auto &parameter) {
  io.field("name", parameter.name);
  io.field("type", parameter.type);
  io.optional("access", parameter.access);
  io.optional("length", parameter.length);
}
void describe(auto &io, Is<Expression::Node> auto &node) {
  io.field("op", node.op);
  io.optional("value", node.value);
  io.optional("operands", node.operands);
}
void describe(auto &io, Is<Expression> auto &expression) {
  io.field("nodes", expression.nodes);
}
void describe(auto &io, Is<SourcePlace> auto &place) {
  io.optional("file", place.file);
  io.optional("line", place.line);
  io.optional("column", place.column);
  io.optional("region", place.region);
}
void describe(auto &io, Is<Requirement> auto &requirement) {
  io.field("condition", requirement.condition);
  io.field("message", requirement.message);
  io.optional("values", requirement.values);
  io.optional("place", requirement.place);
}
void describe(auto &io, Is<Scratch> auto &scratch) {
  io.field("name", scratch.name);
  io.field("type", scratch.type);
  io.field("length", scratch.length);
  io.field("zeroed", scratch.zeroed);
  io.optional("pool", scratch.isPool);
}
void describe(auto &io, Is<FaultSite> auto &site) {
  io.field("kind", site.kind);
  io.optional("text", site.text);
  io.optional("place", site.place);
}
void describe(auto &io, Is<Kernel> auto &kernel) {
  io.field("symbol", kernel.symbol);
  io.optional("grid_barriers", kernel.hasGridBarriers);
  io.optional("workgroup_barriers", kernel.hasWorkgroupBarriers);
  io.optional("resumable", kernel.resumable);
  io.optional("skippable", kernel.skippable);
  io.optional("scratch", kernel.scratch);
  io.optional("faults", kernel.faults);
  io.optional("places", kernel.places);
}
void describe(auto &io, Is<Signature> auto &program) {
  io.field("name", program.name);
  io.field("parameters", program.parameters);
  io.optional("workgroup_size", program.workgroupSize);
  io.optional("work_level", program.workLevel);
  io.optional("requirements", program.requirements);
  io.optional("default_grid", program.defaultGrid);
  io.field("gpu", program.gpu);
  io.optional("cpu", program.cpu);
  io.optional("why_no_cpu", program.whyNoCpu);
  io.optional("serial", program.serial);
}
void describe(auto &io, Is<GpuImage> auto &image) {
  io.field("chip", image.chip);
  io.blob("ptx", image.ptx);
  io.blob("cubin", image.cubin);
}
void describe(auto &io, Is<CpuImage> auto &image) {
  io.field("architecture", image.architecture);
  io.field("processor", image.processor);
  io.field("features", image.features);
  io.blob("shared_object", image.sharedObject);
}
void describe(auto &io, Is<Artifact> auto &artifact) {
  io.field("programs", artifact.programs);
  io.optional("gpu_images", artifact.gpuImages);
  io.optional("cpu_image", artifact.cpuImage);
}

struct Extent {
  uint64_t offset = 0;
  uint64_t size = 0;
};
void describe(auto &io, Is<Extent> auto &extent) {
  io.field("offset", extent.offset);
  io.field("size", extent.size);
}

class Writer {
public:
  explicit Writer(std::string &blobs) : blobs(blobs) {}

  void field(const char *key, const auto &value) {
    object[key] = encode(value);
  }
  template <typename T>
  void optional(const char *key, const T &value) {
    if (value != T{})
      field(key, value);
  }
  void blob(const char *key, const std::string &bytes) {
    field(key, Extent{blobs.size(), bytes.size()});
    blobs += bytes;
  }

  template <typename T>
  Json encode(const T &value) {
    if constexpr (std::is_enum_v<T>) {
      return namesOf(value)[size_t(value)];
    } else if constexpr (std::is_integral_v<T>) {
      return value;
    } else if constexpr (requires { *value; }) {
      return encode(*value);
    } else {
      Writer nested(blobs);
      describe(nested, value);
      return std::move(nested.object);
    }
  }

private:
  /// JSON holds only Unicode, so each byte is the code point of its value.
  static Json encode(const std::string &bytes) {
    std::string text;
    for (unsigned char byte : bytes)
      if (byte < 0x80)
        text += char(byte);
      else
        text += {char(0xc0 | byte >> 6), char(byte & 0xbf)};
    return text;
  }
  template <typename T>
  Json encode(const std::vector<T> &values) {
    Json array = Json::array();
    for (const T &value : values)
      array.push_back(encode(value));
    return array;
  }

  Json object = Json::object();
  std::string &blobs;
};

/// Stops at the first problem, and leaves `path` pointing at it.
class Reader {
public:
  explicit Reader(std::string_view blobs)
      : blobs(blobs), unclaimed(blobs.size()) {}

  void field(const char *key, auto &value) {
    if (problem.empty() && !object->contains(key))
      problem = std::string("lacks the key '") + key + "'";
    optional(key, value);
  }
  void optional(const char *key, auto &value) {
    if (auto found = object->find(key); found != object->end())
      descend(std::string(".") + key, *found, value);
  }
  void blob(const char *key, std::string &bytes) {
    Extent extent;
    field(key, extent);
    // Shared bytes would let a small file fill the memory with copies.
    if (!require(extent.size <= unclaimed &&
                     extent.offset <= blobs.size() - extent.size,
                 "names code beyond the end of the file"))
      return;
    unclaimed -= extent.size;
    bytes = blobs.substr(extent.offset, extent.size);
  }

  template <typename T>
  void decode(const Json &json, T &value) {
    if constexpr (std::is_enum_v<T>) {
      Names names = namesOf(value);
      auto found = std::ranges::find_if(
          names, [&](const char *name) { return json == name; });
      if (require(found != names.end(), "has an unknown value"))
        value = T(found - names.begin());
    } else if constexpr (std::same_as<T, bool>) {
      value = require(json.is_boolean(), "is not a boolean") && json.get<T>();
    } else if constexpr (std::is_integral_v<T>) {
      if (require(json.is_number_unsigned(), "is not an unsigned integer") &&
          require(json.get<uint64_t>() <= std::numeric_limits<T>::max(),
                  "is too large"))
        value = json.get<T>();
    } else if constexpr (requires { *value; }) {
      decode(json, value.emplace());
    } else if (require(json.is_object(), "is not an object")) {
      const Json *outer = std::exchange(object, &json);
      describe(*this, value);
      object = outer;
    }
  }

  std::string path = "manifest";
  std::string problem;

private:
  bool require(bool condition, const char *otherwise) {
    if (!condition && problem.empty())
      problem = otherwise;
    return problem.empty();
  }
  void descend(const std::string &step, const Json &json, auto &value) {
    if (!problem.empty())
      return;
    path += step;
    decode(json, value);
    if (problem.empty())
      path.resize(path.size() - step.size());
  }

  void decode(const Json &json, std::string &bytes) {
    if (!require(json.is_string(), "is not a string"))
      return;
    // The parser has checked that this is UTF-8.
    const auto &text = json.get_ref<const std::string &>();
    for (size_t i = 0; i < text.size(); ++i) {
      auto lead = static_cast<unsigned char>(text[i]);
      if (!require(lead <= 0xc3, "has a code point above 255"))
        return;
      bytes += char(lead < 0x80 ? lead : lead << 6 | (text[++i] & 0x3f));
    }
  }
  template <typename T>
  void decode(const Json &json, std::vector<T> &values) {
    if (!require(json.is_array(), "is not an array"))
      return;
    for (size_t i = 0; i < json.size() && problem.empty(); ++i)
      descend('[' + std::to_string(i) + ']', json[i], values.emplace_back());
  }

  const Json *object = nullptr;
  std::string_view blobs;
  size_t unclaimed;
};

} // namespace

std::string writeManifest(const Artifact &artifact, std::string &blobs) {
  return Writer(blobs).encode(artifact).dump();
}

Result<Artifact> readManifest(std::string_view text, std::string_view blobs) {
  Json json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (json.is_discarded())
    return fail(ErrorKind::BadInput, "the manifest is not JSON");
  Artifact artifact;
  Reader reader(blobs);
  reader.decode(json, artifact);
  if (!reader.problem.empty())
    return fail(ErrorKind::BadInput, reader.path, " ", reader.problem);
  return artifact;
}

} // namespace vyre::rt::detail
