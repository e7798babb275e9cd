// The data of the pages on tests.

#include "html/SuiteData.h"

#include "html/TestSets.h"
#include "report/Json.h"

#include "llvm/ADT/BitVector.h"

using namespace llvm;
using namespace covpath::report;

namespace covpath::html {
void writeTestList(json::OStream &json, const Contents &contents) {
  json.array([&] {
    for (const suite::Test &test : contents.tests)
      json.value({printable(test.name),
                  test.outcome ? suite::outcomeName(*test.outcome) : "",
                  test.microseconds});
  });
}

void writeCallers(json::OStream &json, const Contents &contents) {
  json.array([&] {
    for (FunctionId id : contents.project.functions.ids()) {
      BitVector calls(contents.tests.size());
      for (const Requirement &node : contents.nodes().requirementsOf(id))
        for (TestId test : node.tests)
          calls.set(static_cast<size_t>(test));
      IdList<TestId> callers;
      for (unsigned test : calls.set_bits())
        callers.add(TestId{test});
      writeTestRuns(json, callers);
    }
  });
}

} // namespace covpath::html
