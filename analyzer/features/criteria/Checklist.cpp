// Lists the requirements of a project, and recognises them in traces.

#include "criteria/Checklist.h"

#include "graph/Replay.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/Parallel.h"

using namespace llvm;
using covpath::graph::CopyId;

namespace covpath::criteria {

class Checklist::Listener : public graph::ReplayListener {
public:
  Listener(const Checklist &list, std::vector<RequirementId> &covered)
      : list(list), covered(covered),
        isCovered(list.coverage.requirements.size()) {}

  bool wants(CopyId copy) const override {
    return list.project.copies[copy.map][copy.index].function.has_value();
  }

  void onBegin(const graph::Stretch &stretch) override {
    if (stretch.slot >= calls.size())
      calls.resize(stretch.slot + 1);
    static const Matcher none;
    std::optional<FunctionId> id =
        list.project.copies[stretch.map][stretch.function].function;
    Call &call = calls[stretch.slot];
    call.first = id ? list.coverage.functions[*id].firstRequirement : 0;
    call.begin(id ? list.matchers[*id] : none, {stretch.map, stretch.function},
               stretch.start == graph::Stretch::Entry);
  }

  void onNode(const graph::Stretch &stretch, NodeId node) override {
    Call &call = calls[stretch.slot];
    call.enter(static_cast<uint32_t>(node),
               [&](size_t index) { cover(call.first + index); });
  }

  void onStages(const graph::Stretch &stretch, const format::Node &,
                uint32_t first, uint32_t last) override {
    Call &call = calls[stretch.slot];
    call.runStages(first, last,
                   [&](size_t index) { cover(call.first + index); });
  }

private:
  struct Call : CallMatcher {
    size_t first = 0; ///< The id of its function's first requirement.
  };

  void cover(size_t id) {
    if (!isCovered[id])
      covered.push_back(static_cast<RequirementId>(id));
    isCovered.set(id);
  }

  const Checklist &list;
  std::vector<RequirementId> &covered;
  BitVector isCovered;
  std::vector<Call> calls; ///< By slot.
};

Checklist::Checklist(const store::Data &data, const graph::Project &project,
                     Coverage &coverage)
    : data(data), project(project), coverage(coverage) {
  IdVector<FunctionId, Listing> listings(project.functions.size());
  parallelForEach(listings.ids(), [&](FunctionId id) {
    listings[id] = listRequirements(data, project, id, coverage.criterion);
  });
  size_t count = 0;
  for (const Listing &listing : listings)
    count += listing.requirements.size();
  coverage.requirements.reserve(count);
  for (FunctionId id : listings.ids())
    add(id, std::move(listings[id]), coverage);
}

void Checklist::add(FunctionId id, Listing listing, Coverage &target) {
  const graph::Function &function = project.functions[id];
  FunctionCoverage entry{target.requirements.size(),
                         listing.requirements.size()};
  entry.untracked = std::move(listing.untracked);
  entry.isSkipped =
      listing.fault != Listing::None && listing.requirements.empty();
  if (listing.fault != Listing::None) {
    auto [reason, count] = std::array<std::pair<std::string, size_t *>, 3>{
        {{target.criterion.isAboutDecisions()
              ? fmt::format(
                    "it is too complex: a decision has more than {} vectors",
                    std::min<size_t>(target.criterion.limit,
                                     format::maxVectors))
              : fmt::format("it is too complex: listing its {} requirements "
                            "takes more than --max-paths {}",
                            target.criterion.name, target.criterion.limit),
          &target.tooComplex},
         {"def-use needs its variables, which only full -g gives",
          &target.withoutVariables},
         {"an older covpath compiled it, so MC/DC needs a new recording",
          &target.withoutFormulas}}}[listing.fault - Listing::TooComplex];
    target.skipped.push_back({function.name, function.location, reason});
    if (!all_of(function.nodes,
                [](const graph::Node &node) { return node.isExcluded; }))
      ++*count;
  }
  if (function.copies.empty())
    target.unusedFunctions.push_back(function.name);
  std::ranges::move(listing.requirements,
                    std::back_inserter(target.requirements));
  matchers.add(std::move(listing.matcher));
  target.functions.add(std::move(entry));
}

SmallVector<RequirementId, 4>
Checklist::inEvent(CopyId copy, const format::Event &event) const {
  FunctionId id = *project.copies[copy.map][copy.index].function;
  SmallVector<RequirementId, 4> found;
  auto onMatch = [&](size_t index) {
    found.push_back(static_cast<RequirementId>(
        coverage.functions[id].firstRequirement + index));
  };
  ArrayRef nodes = data.maps[copy.map].module.functions[copy.index].nodes;
  // A second return from `setjmp` runs only a part of its node, so what is
  // known from before counts only without one.
  ArrayRef known = ArrayRef(event.path).take_front(event.known);
  bool isWhole =
      none_of(known, [&](uint32_t node) { return nodes[node].returnsTwice; });
  CallMatcher call;
  call.begin(matchers[id], copy,
             isWhole && event.kind == format::Event::Step && event.known < 2 &&
                 event.path.front() == 0);
  if (event.kind == format::Event::Vector)
    call.record(event, onMatch);
  for (auto [at, node] : enumerate(event.path)) {
    call.enter(node, onMatch);
    if (isWhole || at >= event.known)
      call.runStages(0, at + 1 < event.path.size() ? UINT32_MAX : event.stage,
                     onMatch);
  }
  return found;
}

store::OrderedRead
Checklist::replay(const store::Recording &recording,
                  std::vector<RequirementId> &covered) const {
  Listener listener(*this, covered);
  return graph::replay(data, recording, listener);
}

} // namespace covpath::criteria
