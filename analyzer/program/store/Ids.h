// The numbers by which all libraries refer to what was built and what ran. Each
// is an index into the list of its kind; a node's, into its function's nodes.

#pragma once

#include <cstdint>

namespace covpath {

enum class MapId : uint32_t {};
enum class FileId : uint32_t {};
enum class FunctionId : uint32_t {};
enum class NodeId : uint32_t {};
enum class TestId : uint32_t {};

} // namespace covpath
