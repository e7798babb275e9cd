// Reads and checks maps and images.

#include "store/MapReader.h"

#include "format/Fields.h"
#include "store/Signature.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace covpath::store {
namespace {

bool hasFittingEdges(const format::Node &node, size_t nodeCount) {
  using format::DecisionKind;
  std::vector<uint32_t> targets;
  targets.reserve(node.edges.size());
  for (const format::Edge &edge : node.edges)
    targets.push_back(edge.to);
  std::ranges::sort(targets);
  if (std::ranges::adjacent_find(targets) != targets.end() ||
      (!targets.empty() && targets.back() >= nodeCount))
    return false;
  switch (node.decision.kind) {
  case DecisionKind::None:
    return targets.size() == 1 || (targets.empty() && node.isCheckpoint);
  case DecisionKind::Branch:
  case DecisionKind::FirstUse:
  case DecisionKind::Hidden:
    return targets.size() == 2;
  default:
    return targets.size() >= 2;
  }
}

/// `isTested` says which nodes the function's other formulas have taken.
bool isWellFormed(const format::Formula &formula, ArrayRef<format::Node> nodes,
                  std::vector<bool> &isTested) {
  size_t count = formula.conditions.size(),
         branched = count - (formula.endsUnbranched() ? 1 : 0);
  if (count == 0 || branched == 0)
    return false;
  for (auto [index, condition] : enumerate(formula.conditions)) {
    if (std::ranges::min(condition.next) <= index ||
        std::ranges::max(condition.next) > count + 1)
      return false;
    if (index == branched)
      return condition.node < nodes.size() || condition.node == format::noNode;
    if (condition.node >= nodes.size() || isTested[condition.node] ||
        nodes[condition.node].decision.kind != format::DecisionKind::Branch)
      return false;
    isTested[condition.node] = true;
  }
  return true;
}

bool isConsistent(const format::Function &function, size_t fileCount) {
  auto isKnown = [&](const format::Place &place) {
    return place.file < fileCount;
  };
  auto isSound = [&](const format::Access &access) {
    return isKnown(access.place) && access.variable < function.variables.size();
  };
  std::vector<bool> isTested(function.nodes.size());
  return all_of(function.formulas,
                [&](const format::Formula &formula) {
                  return isWellFormed(formula, function.nodes, isTested) &&
                         formula.lastOperand.kind <=
                             format::DecisionKind::Branch &&
                         isKnown(formula.lastOperand.place) &&
                         isKnown(formula.lastOperand.operand);
                }) &&
         std::ranges::is_sorted(function.jumps, {}, &format::Jump::node) &&
         all_of(function.jumps,
                [&](const format::Jump &jump) {
                  return isKnown(jump.place) &&
                         jump.node < function.nodes.size() &&
                         (jump.to == format::noNode ||
                          std::ranges::count(function.nodes[jump.node].edges,
                                             jump.to, &format::Edge::to) != 0);
                }) &&
         all_of(function.variables,
                [&](const format::Variable &variable) {
                  return isKnown(variable.place);
                }) &&
         isKnown(function.place) && !function.nodes.empty() &&
         function.nodes[0].isEntry &&
         all_of(function.nodes, [&](const format::Node &node) {
           return isKnown(node.place) && isKnown(node.decision.place) &&
                  isKnown(node.decision.operand) &&
                  hasFittingEdges(node, function.nodes.size()) &&
                  all_of(node.accesses, isSound) &&
                  all_of(node.lines, [&](const format::Line &line) {
                    return isKnown(line.first);
                  });
         });
}

/// Also numbers the functions.
bool check(Map &map) {
  const format::Module &module = map.module;
  uint64_t nextId = 0;
  for (const format::Function &function : module.functions) {
    if (function.firstId != nextId ||
        !isConsistent(function, module.files.size()))
      return false;
    std::optional<format::Numbering> numbering =
        format::Numbering::of(function.nodes, function.formulas);
    if (!numbering)
      return false;
    nextId += numbering->idCount();
    map.numberings.push_back(std::move(*numbering));
  }
  return !module.files.empty() && nextId == module.idCount &&
         nextId <= format::maxModuleIds &&
         all_of(module.skipped,
                [&](const format::Skipped &skipped) {
                  return skipped.place.file < module.files.size();
                }) &&
         all_of(module.files, [&](const format::File &file) {
           return uint64_t{file.textOffset} + file.textSize <=
                  map.sources.header.size;
         });
}

bool fitsModule(const format::Schema &schema, const format::Module &module) {
  if (schema.functions.size() != module.functions.size())
    return false;
  uint64_t nextSite = module.functions.size();
  for (auto [entry, function] : zip(schema.functions, module.functions)) {
    if (entry.firstSite != nextSite)
      return false;
    nextSite += entry.sites.size();
    for (const format::Site &site : entry.sites)
      if (site.node >= function.nodes.size() || site.width > 64 ||
          site.place.file >= module.files.size() ||
          site.mutations.size() > format::maxMutations)
        return false;
  }
  return true;
}

bool readBundles(StringRef part, Map &map) {
  map.bundles.resize(part.size() / sizeof(format::Bundle));
  map.idCount = map.module.idCount;
  for (format::Bundle &bundle : map.bundles) {
    std::memcpy(&bundle, part.data(), sizeof(bundle));
    part = part.substr(sizeof(bundle));
    if (bundle.firstId != map.idCount || bundle.idCount == 0 ||
        bundle.size > format::maxBundleSize)
      return false;
    map.idCount += bundle.idCount;
    for (unsigned index = 0; index < bundle.size; ++index)
      if (std::max(bundle.members[index],
                   bundle.member(index, map.idCount - 1)) >= map.module.idCount)
        return false;
    if (map.idCount > format::maxModuleIds)
      return false;
  }
  return part.empty();
}

} // namespace

size_t Map::functionOf(uint32_t eventId) const {
  return std::ranges::upper_bound(module.functions, eventId, {},
                                  &format::Function::firstId) -
         module.functions.begin() - 1;
}

Expected<std::string> unpack(const PackedPart &part) {
  using format::Codec;
  if (part.header.codec > static_cast<uint64_t>(Codec::Zstd) ||
      part.header.size > part.bytes.size() * format::maxCompression)
    return failure("it is corrupt");
  auto codec = static_cast<Codec>(part.header.codec);
  if (codec == Codec::None)
    return part.bytes;
  auto method = codec == Codec::Zstd ? compression::Format::Zstd
                                     : compression::Format::Zlib;
  if (const char *reason = compression::getReasonIfUnsupported(method))
    return failure("it cannot be unpacked: {}", reason);
  SmallVector<uint8_t, 0> bytes;
  if (Error error = compression::decompress(
          method, arrayRefFromStringRef(part.bytes), bytes, part.header.size))
    return failure("it is corrupt: {}", toString(std::move(error)));
  return toStringRef(bytes).str();
}

Expected<std::pair<uint64_t, uint64_t>> measureMap(StringRef bytes) {
  auto header =
      COVPATH_TRY(readHeader<format::MapHeader>(bytes, format::mapFile));
  if (header.id != format::mapId(header))
    return failure("it is corrupt");
  uint64_t size = sizeof(header);
  for (const format::PartHeader &part : header.parts)
    size += std::min<uint64_t>(part.storedSize, bytes.size());
  size = alignTo(size, format::mapAlignment);
  if (size > bytes.size())
    return failure("it is cut off");
  return std::pair(header.id, size);
}

Expected<Map> readMap(StringRef bytes) {
  COVPATH_TRY(measureMap(bytes));
  auto header = cantFail(readHeader<format::MapHeader>(bytes, format::mapFile));
  StringRef rest = bytes.substr(sizeof(header));
  std::array<StringRef, format::MapPartCount> parts;
  for (auto [part, stored] : zip(header.parts, parts)) {
    stored = rest.take_front(part.storedSize);
    rest = rest.substr(part.storedSize);
    if (xxHash64(stored) != part.hash)
      return failure("it is corrupt");
  }
  auto packed = [&](format::MapPart part) {
    return PackedPart{header.parts[part], parts[part].str()};
  };
  std::string graphs = COVPATH_TRY(unpack(packed(format::GraphPart)));
  Map map{header.id,
          {},
          {},
          packed(format::SourcePart),
          packed(format::BitcodePart)};
  format::FieldReader reader(graphs);
  reader(map.module);
  bool hasSchema = header.signature.version == format::mapVersionWithMutants;
  map.hasFormulas = header.signature.version >= format::mapVersionWithFormulas;
  if (map.hasFormulas) {
    for (format::Function &function : map.module.functions)
      format::Function::laterFields(function, reader);
    reader(hasSchema);
  }
  if (hasSchema)
    reader(map.schema.emplace());
  if (!reader.readAll() || !check(map) ||
      (map.schema && !fitsModule(*map.schema, map.module)) ||
      !readBundles(parts[format::BundlePart], map))
    return failure("its graphs are malformed");
  return map;
}

std::string imageBytes(const Image &image) {
  format::ImageHeader header{format::imageFile.signature,
                             static_cast<uint32_t>(image.modules.size()),
                             image.id};
  return std::string(reinterpret_cast<const char *>(&header), sizeof(header))
      .append(reinterpret_cast<const char *>(image.modules.data()),
              image.modules.size() * sizeof(format::ImageEntry));
}

Expected<Image> readImage(StringRef bytes) {
  auto header =
      COVPATH_TRY(readHeader<format::ImageHeader>(bytes, format::imageFile));
  StringRef entries = bytes.substr(sizeof(header));
  if (entries.size() < header.moduleCount * sizeof(format::ImageEntry))
    return failure("it is cut off");
  Image image{0, std::vector<format::ImageEntry>(header.moduleCount)};
  for (format::ImageEntry &entry : image.modules) {
    std::memcpy(&entry, entries.data(), sizeof(entry));
    entries = entries.substr(sizeof(entry));
    image.id = format::addToImageId(image.id, entry);
  }
  if (image.id != header.id || !entries.empty())
    return failure("it is corrupt");
  return image;
}

} // namespace covpath::store
