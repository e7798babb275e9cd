#include "testgen/programs/search/Relations.h"

#include "testgen/programs/data/Limits.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

/// Fewer neighbours may be in order by chance.
constexpr size_t leastOrderedPairs = 5;

class RelationFinder {
public:
  explicit RelationFinder(Evidence &evidence)
      : evidence(evidence), form(evidence.form), samples(evidence.samples) {}

  /// The fields have their numbers in the order in which they are first read.
  void findCounts() {
    for (uint32_t count : reverse(evidence.ids())) {
      const Field &field = form.fields[count];
      if (field.isNumber && field.decimals == 0 && !samples[count].empty() &&
          evidence.neighbours(count, count) == 0)
        for (uint32_t counted : drop_begin(evidence.ids(), count + 1))
          if (!samples[counted].empty())
            findCountsOf(count, counted);
    }
  }

  void findOrders() {
    auto isValue = [&](uint32_t id) {
      return form.fields[id].isNumber && !form.fields[id].isCount &&
             !samples[id].empty();
    };
    // The names of records.
    for (uint32_t id : evidence.ids())
      if (!form.fields[id].isNumber && form.fields[id].range.high > 1 &&
          id + 1 < form.fields.size() && isValue(id + 1) &&
          evidence.neighbours(id, id + 1) > evidence.lessons.size() &&
          !evidence.isFromFixedSet(id))
        propose({Relation::Distinct, id, id});
    // Two lists that are to be merged, say, are evidence for each other.
    size_t pairs = 0;
    bool areAllSorted = true;
    for (uint32_t id : make_filter_range(evidence.ids(), isValue)) {
      pairs += evidence.neighbours(id, id);
      areAllSorted &= evidence.allExamples([&](const Tokens &one) {
        return holds(form,
                     {.kind = Relation::Ascending,
                      .first = id,
                      .second = id,
                      .allowsTies = true},
                     one);
      });
    }
    areAllSorted &= pairs >= leastOrderedPairs;
    for (uint32_t id : make_filter_range(evidence.ids(), isValue)) {
      const Field &field = form.fields[id];
      if (evidence.neighbours(id, id) != 0 &&
          (evidence.neighbours(id, id) >= leastOrderedPairs || areAllSorted) &&
          field.range.high - field.range.low > 1)
        proposeOrder(Relation::Ascending, id, id);
      if (id > 0 && isValue(id - 1) &&
          evidence.neighbours(id - 1, id) == samples[id].size() &&
          evidence.neighbours(id - 1, id - 1) + evidence.neighbours(id, id) ==
              0 &&
          field.decimals == form.fields[id - 1].decimals &&
          !proposeOrder(Relation::Less, id - 1, id))
        proposeOrder(Relation::Less, id, id - 1);
      for (uint32_t count : reverse(seq(id)))
        if (form.fields[count].isCount && field.decimals == 0 &&
            field.range.low >= 0 &&
            (field.range.high > 1 || !field.isCounted) &&
            (field.range.low == 0 ? proposeOrder(Relation::Index, count, id)
                                  : propose({.kind = Relation::Index,
                                             .first = count,
                                             .second = id,
                                             .allowsTies = true})))
          break;
    }
  }

private:
  /// Adds it if each example keeps it.
  bool propose(const Relation &relation) {
    bool isKept = evidence.allExamples(
        [&](const Tokens &one) { return holds(form, relation, one); });
    if (isKept)
      form.relations.push_back(relation);
    return isKept;
  }

  /// 0 if the records differ in size.
  uint32_t recordSizeOf(const Relation &relation) const {
    std::set<size_t> sizes;
    for (const Lesson &lesson : evidence.lessons)
      for (const Group &group : form.groupsOf(relation, lesson.tokens))
        for (size_t index = 1; index < group.members.size(); ++index)
          sizes.insert(group.members[index] - group.members[index - 1]);
    return sizes.size() == 1 ? *sizes.begin() : 0;
  }

  bool fillsLines(const Relation &relation) const {
    return form.gaps.contains({relation.second, relation.second}) &&
           evidence.allExamples([&](const Tokens &tokens) {
             return all_of(
                 form.groupsOf(relation, tokens), [&](const Group &group) {
                   return group.wanted > 0 &&
                          all_of(enumerate(group.members), [&](auto one) {
                            return one.index() == 0 ||
                                   StringRef(tokens[one.value()].gap)
                                           .contains('\n') ==
                                       (one.index() % group.wanted == 0);
                          });
                 });
           });
  }

  void findCountsOf(uint32_t count, uint32_t counted) {
    Field &field = form.fields[counted];
    if (!field.isNumber && samples[counted].size() > 1 &&
        propose({Relation::Length, count, counted}))
      form.fields[count].isCount = true;
    for (auto [factor, shortfall] : {std::pair<uint32_t, uint8_t>{noField, 0},
                                     {count + 1, 0},
                                     {count, 0},
                                     {noField, 1}}) {
      Relation relation{.kind = Relation::Counts,
                        .first = count,
                        .second = counted,
                        .factor = factor,
                        .shortfall = shortfall};
      relation.recordSize = recordSizeOf(relation);
      relation.leadsRecord =
          none_of(form.relations, [&](const Relation &other) {
            return other.kind == Relation::Counts && other.first == count &&
                   other.factor == relation.factor && other.recordSize != 1;
          });
      // Square examples may as well be of a number of rows and one of columns.
      if (factor == count && count > 0 && form.fields[count - 1].isNumber &&
          samples[count - 1] == samples[count])
        continue;
      if (field.isCounted || factor == counted ||
          samples[counted].size() <= samples[count].size() ||
          !propose(relation))
        continue;
      field.isCounted = form.fields[count].isCount = true;
      if (factor != noField && factor < form.fields.size()) {
        form.fields[factor].isCount = true;
        if (Relation columns{Relation::Columns, factor, counted};
            fillsLines(columns))
          form.relations.push_back(columns);
      }
    }
  }

  bool proposeOrder(Relation::Kind kind, uint32_t first, uint32_t second) {
    return propose({kind, first, second}) || propose({.kind = kind,
                                                      .first = first,
                                                      .second = second,
                                                      .allowsTies = true});
  }

  const Evidence &evidence;
  Form &form;
  ArrayRef<std::vector<StringRef>> samples;
};

} // namespace

void findCounts(Evidence &evidence) { RelationFinder(evidence).findCounts(); }

void findOrders(Evidence &evidence) { RelationFinder(evidence).findOrders(); }

} // namespace covpath::testgen::programs
