// Reads from names what types do not say.

#include "testgen/sequences/subject/Conventions.h"

#include "testgen/subject/Guesses.h"

#include "llvm/ADT/StringExtras.h"

#include <map>
#include <set>

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

/// The surest first.
constexpr StringLiteral freeingWords[] = {
    "decref",  "unref",    "free",   "delete", "destroy", "release",
    "dispose", "cleanup",  "deinit", "fini",   "close",   "end",
    "term",    "finalize", "done",   "del",    "clear"};

bool hasWord(StringRef name, ArrayRef<StringLiteral> wanted) {
  return any_of(wordsOf(name),
                [&](StringRef word) { return is_contained(wanted, word); });
}

bool canHaveLength(const Parameter &parameter) {
  const Type &type = parameter.type;
  return !parameter.hasLength && !parameter.lengthOf && type.isPointer() &&
         (is_contained({Type::Text, Type::Buffer, Type::Array, Type::Texts},
                       type.form) ||
          (type.form == Type::Receiver && type.of == textClass &&
           type.isConst));
}

void findLengths(Operation &operation) {
  std::vector<Parameter> &all = operation.parameters;
  auto isLength = [&](const Parameter &one, const Parameter &of) {
    const Type &type = one.type;
    bool isNumber = type.form == Type::Number ||
                    (type.form == Type::Array && !type.isConst &&
                     of.type.form == Type::Buffer);
    return isNumber && type.scalar.kind == Scalar::Integer &&
           type.scalar.names.empty() && !one.lengthOf &&
           (soundsLikeLength(one.name) ||
            (one.name.empty() && !type.scalar.isSigned)) &&
           (of.type.form != Type::Receiver || type.form == Type::Number);
  };
  auto tie = [&](size_t index, size_t other) {
    Parameter &parameter = all[index];
    if (other >= all.size() || !canHaveLength(parameter) ||
        !isLength(all[other], parameter) ||
        (parameter.type.form == Type::Array &&
         soundsLikeLength(parameter.name)))
      return;
    parameter.hasLength = true;
    all[other].lengthOf = index;
    if (parameter.type.form == Type::Receiver)
      parameter.type.form = Type::Texts;
  };
  // As `srcSize` goes with `src` and with `srcBuffer`.
  for (size_t index : seq(all.size()))
    for (size_t other : seq(all.size()))
      if (auto own = wordsOf(all[index].name),
          others = wordsOf(all[other].name);
          !own.empty() && others.size() > 1 &&
          is_contained(others, own.front()))
        tie(index, other);
  // Two pointers may be followed by their two lengths.
  for (size_t index = 0; index + 3 < all.size(); ++index) {
    if (all_of(seq(index, index + 2), [&](size_t one) {
          return all[one + 2].lengthOf == one ||
                 (canHaveLength(all[one]) && isLength(all[one + 2], all[one]));
        })) {
      tie(index, index + 2);
      tie(index + 1, index + 3);
    }
  }
  // It most often follows its pointer.
  for (int distance : {1, -1, 2})
    for (size_t index : seq(all.size()))
      if (distance == 1 || all[index].type.form != Type::Text)
        tie(index, index + distance);
}

/// Makes the second pointer of a range a length that is added to the first.
void findEnds(Operation &operation) {
  std::vector<Parameter> &all = operation.parameters;
  for (unsigned end = 1; end < all.size(); ++end) {
    Parameter &first = all[end - 1];
    const Type &type = first.type;
    std::vector<std::string> words = wordsOf(all[end].name);
    if (!canHaveLength(first) || type.form > Type::Array ||
        all[end].type.form != type.form ||
        all[end].type.spelling != type.spelling ||
        StringRef(type.spelling).contains("void") ||
        none_of(words, soundsLikeEnd))
      continue;
    first.hasLength = first.hasEnd = true;
    first.mayBeNull = false;
    all[end] = {all[end].name,
                {Type::Number,
                 "size_t",
                 Type::ByValue,
                 false,
                 {Scalar::Integer, 64, false}},
                end - 1};
    operation.pattern = expand(operation.pattern, [&](unsigned one) {
      return one == end ? fmt::format("${} + ${}", end - 1, end)
                        : fmt::format("${}", one);
    });
  }
}

/// The constants that stand in a line of the source with `NAME &`.
std::vector<NamedValue> flagsFor(StringRef name, StringRef source,
                                 ArrayRef<NamedValue> constants) {
  std::string lines;
  for (StringRef line : split(source, '\n'))
    if (line.contains(name) && (line.contains(" & ") || line.contains("OPT")))
      lines += line.str() + "\n";
  std::vector<NamedValue> flags;
  for (const NamedValue &constant : constants) {
    StringRef own = constant.name;
    own = own.substr(own.rfind(':') + 1);
    if (isPowerOf2_64(constant.bits) && StringRef(lines).contains(own))
      flags.push_back(constant);
  }
  return flags;
}

void findDestructors(Interface &interface) {
  auto rankOf = [&](OperationId id) {
    std::vector<std::string> words = wordsOf(interface.operations[id].name);
    auto *word = find_if(
        freeingWords, [&](StringRef one) { return is_contained(words, one); });
    return std::pair(word - freeingWords, words.size());
  };
  for (OperationId id : interface.operations.ids()) {
    Operation &operation = interface.operations[id];
    if (operation.parameters.size() != 1 ||
        !operation.parameters[0].type.isPointer() ||
        operation.result.form > Type::Number ||
        operation.kind != Operation::Expression ||
        !hasWord(operation.name, freeingWords))
      continue;
    Type &type = operation.parameters[0].type;
    if (type.form == Type::Buffer) {
      type.form = Type::Object;
      type.of =
          StringRef(type.spelling).contains("void") ? voidClass : textClass;
      interface.classes[textClass].destructors.push_back(id);
    }
    if (type.form == Type::Object && type.of != textClass && !type.isConst)
      interface.classes[type.of].destructors.push_back(id);
  }
  for (Class &one : interface.classes) {
    std::ranges::stable_sort(one.destructors, {}, rankOf);
    // Where there is a `delete`, a `close` does something else.
    if (!one.destructors.empty()) {
      auto best = rankOf(one.destructors.front()).first;
      std::erase_if(one.destructors,
                    [&](OperationId id) { return rankOf(id).first != best; });
    }
    for (OperationId id : one.destructors)
      interface.operations[id].isDestructor = true;
  }
}

/// A new struct goes to a function that is named for setting it up, or that
/// takes it after the object that it works on.
void findInitialisers(Interface &interface) {
  auto isFillable = [&](const Parameter &parameter) {
    const Type &type = parameter.type;
    return type.form == Type::Object && !type.isConst &&
           type.passing != Type::ByRvalue && interface.classes[type.of].isPlain;
  };
  std::set<ClassId> returned;
  for (Operation &operation : interface.operations) {
    if (operation.result.form == Type::Object && operation.result.isPointer())
      returned.insert(operation.result.of);
    for (const Parameter &parameter : operation.parameters)
      if (parameter.type.form == Type::Receiver)
        returned.insert(parameter.type.of);
    if (operation.parameters.empty() || !isFillable(operation.parameters[0]) ||
        !hasWord(operation.name, {"init", "init2", "initialize", "initialise",
                                  "setup", "construct"}))
      continue;
    // It may take settings, and be named for what it does with them.
    Parameter &first = operation.parameters[0];
    Class &filled = interface.classes[first.type.of];
    first.takesZeros = true;
    filled.hasInitialiser |=
        count_if(interface.operations, [&](const auto &use) {
          return any_of(use.parameters, [&](const auto &one) {
            return one.type.of == first.type.of;
          });
        }) > 1;
  }
  for (Operation &operation : interface.operations)
    for (auto [index, parameter] : enumerate(operation.parameters))
      if (isFillable(parameter) && !operation.isDestructor &&
          !returned.contains(parameter.type.of))
        parameter.takesZeros |=
            index != 0 || !interface.classes[parameter.type.of].hasInitialiser;
}

/// "array", for `create_array`; or empty.
std::string productOf(const Operation &operation) {
  std::vector<std::string> words = wordsOf(operation.name);
  for (size_t at = 0; at + 1 < words.size(); ++at)
    if (is_contained({"create", "new", "make", "add"}, words[at]) &&
        isAlpha(words[at + 1].front()))
      return words.back() == "array" ? words.back() : words[at + 1];
  return "";
}

/// Names what each function makes, and each class as the parameters do.
void findNouns(Interface &interface) {
  std::set<std::string> products;
  std::map<ClassId, std::map<std::string, size_t>> names;
  for (Operation &operation : interface.operations) {
    if (operation.result.form == Type::Object)
      products.insert(operation.product = productOf(operation));
    for (const Parameter &parameter : operation.parameters)
      if (parameter.type.form == Type::Object && parameter.name.size() > 3)
        ++names[parameter.type.of][parameter.name];
  }
  for (Operation &operation : interface.operations)
    for (Parameter &parameter : operation.parameters)
      parameter.namesProduct =
          !parameter.name.empty() && products.contains(parameter.name);
  for (auto &[id, counts] : names) {
    std::erase_if(
        counts, [&](const auto &one) { return products.contains(one.first); });
    auto best = std::ranges::max_element(
        counts, {}, [](const auto &one) { return one.second; });
    if (!interface.isCxx && best != counts.end() && best->second > 2)
      interface.classes[id].noun = best->first;
  }
}

} // namespace

void applyConventions(Interface &interface, ArrayRef<NamedValue> constants,
                      function_ref<StringRef(const std::string &)> sourceOf) {
  findDestructors(interface);
  findInitialisers(interface);
  findNouns(interface);
  for (Operation &operation : interface.operations) {
    findEnds(operation);
    findLengths(operation);
    for (Parameter &parameter : operation.parameters) {
      Scalar &scalar = parameter.type.scalar;
      if (parameter.type.form != Type::Number || scalar.kind != Scalar::Integer)
        continue;
      if (hasWord(parameter.name, {"is", "has", "should", "enable", "enabled"}))
        scalar.names = {{"0", 0}, {"1", 1}};
      if (!hasWord(parameter.name,
                   {"flags", "flag", "options", "opts", "mask", "mode"}))
        continue;
      for (const std::string &symbol :
           interface.functions[operation.function].symbols)
        if (auto flags = flagsFor(parameter.name, sourceOf(symbol), constants);
            !flags.empty())
          scalar = {scalar.kind, scalar.width, scalar.isSigned, flags, true};
    }
  }
}

bool namesFile(const Parameter &parameter) {
  const Type &type = parameter.type;
  return (type.form == Type::String ||
          (type.form == Type::Text && !parameter.hasLength &&
           type.spelling == "const char *")) &&
         hasWord(parameter.name,
                 {"file", "filename", "fname", "filepath", "pathname", "path"});
}

void refuseUnmakeable(Interface &interface) {
  std::set<ClassId> made{textClass};
  auto lackOf = [&](const Operation &operation) -> const Parameter * {
    for (const Parameter &one : operation.parameters)
      if (one.type.form == Type::Object && !one.mayBeNull && !one.takesZeros &&
          !made.contains(one.type.of))
        return &one;
    return nullptr;
  };
  auto add = [&](ClassId id) {
    made.insert(id);
    for (const Class::Base &base : interface.classes[id].bases)
      made.insert(base.id);
  };
  for (size_t before = SIZE_MAX; before != made.size();) {
    before = made.size();
    for (const Operation &operation : interface.operations) {
      if (!operation.isAvailable || operation.role == Operation::Upcast ||
          lackOf(operation))
        continue;
      if (operation.result.form == Type::Object)
        add(operation.result.of);
      for (const Parameter &one : operation.parameters)
        if (one.takesZeros || one.type.form == Type::Receiver)
          add(one.type.of);
    }
  }
  for (OperationId id : interface.operations.ids())
    if (const Parameter *lack = lackOf(interface.operations[id]);
        lack && interface.operations[id].isAvailable)
      interface.refuse(id,
                       fmt::format("nothing public makes the {} that it needs",
                                   interface.classes[lack->type.of].spelling));
}

} // namespace covpath::testgen::sequences
