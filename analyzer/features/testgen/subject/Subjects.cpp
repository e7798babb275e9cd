// Decides which of the named functions can get tests, and how each is called.

#include "testgen/subject/Subjects.h"

#include "support/DebugLog.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "testgen/data/Stamp.h"
#include "testgen/subject/Guesses.h"
#include "testgen/subject/Signatures.h"

#include <deque>

using namespace llvm;

namespace covpath::testgen {
namespace {

/// One use of --param or --assume.
struct Setting {
  std::string option, given, function, parameter, value;
  bool isUsed = false;

  bool appliesTo(const std::string &symbol) {
    bool applies = Filter(function).matches(graph::Name(symbol).spellings());
    isUsed |= applies;
    return applies;
  }
  Error fault(const Twine &what) const {
    return failure("{} {}: {}", option, shellWord(given), what.str());
  }
};

Expected<std::vector<Setting>> parseSettings(StringRef option,
                                             ArrayRef<std::string> texts) {
  bool hasParameter = option == "--param";
  std::vector<Setting> settings;
  for (const std::string &text : texts) {
    auto [target, value] = StringRef(text).rsplit('=');
    auto [function, parameter] =
        hasParameter ? target.rsplit(':') : std::pair(target, StringRef());
    Setting setting{option.str(), text, function.trim().str(),
                    parameter.trim().str(), value.trim().str()};
    if (setting.function.empty() || setting.value.empty() ||
        (hasParameter && setting.parameter.empty()))
      return setting.fault(
          hasParameter
              ? "give FUNCTION:NAME=SHAPE, such as 'sum:values=[count]'"
              : "give FUNCTION=PREDICATE");
    settings.push_back(std::move(setting));
  }
  return settings;
}

bool isOurTest(const store::Map &map) {
  const format::File &file = map.module.files.front();
  std::string texts = valueOrLog(store::unpack(map.sources)).value_or("");
  return originOf(StringRef(texts).substr(file.textOffset, file.textSize)) !=
         Origin::Foreign;
}

/// Binaries say what is to be tested, so data folders count only without them.
/// A library comes before a program, which may hold mocks.
std::vector<MapId> usableMaps(const store::Data &data,
                              const graph::Project &project) {
  bool hasBinary =
      any_of(data.builtAt, [](uint64_t time) { return time != 0; });
  std::vector<MapId> maps = data.maps.ids();
  std::erase_if(maps, [&](MapId map) {
    return (hasBinary && data.builtAt[map] == 0) ||
           project.files.isOutdated(map, 0) ||
           project.files.outdatedHeader(map) || isOurTest(data.maps[map]);
  });
  std::ranges::stable_sort(maps, {}, [&](MapId map) {
    return std::tuple(
        is_contained(project.testFiles, project.files.find(map, 0)),
        hasMain(data.maps[map]),
        StringRef(data.maps[map].module.files.front().path));
  });
  return maps;
}

std::string whyIncluded(const Signature &signature, const store::Map &map) {
  auto isHidden = [](const DataType &type) {
    return type.definition() && type.definition()->needsSource;
  };
  if (hasMain(map))
    return "it has a main of its own";
  if (signature.isLocal)
    return fmt::format("no prototype reaches `{}`", signature.name);
  if (signature.holds(isHidden))
    return fmt::format("only it can declare the types of `{}`", signature.name);
  return "";
}

class Selector {
public:
  Selector(const store::Data &data, const graph::Project &project,
           const Request &request)
      : data(data), project(project), request(request),
        subjects{.maps = usableMaps(data, project)},
        modules(data, subjects.maps) {}

  Expected<Subjects> run() {
    shapes = COVPATH_TRY(parseSettings("--param", request.shapes));
    assumptions = COVPATH_TRY(parseSettings("--assume", request.assumptions));
    for (FunctionId id : project.functions.ids())
      if (request.wantsTables && request.only.value_or(id) == id)
        COVPATH_TRY(consider(id));
    for (const graph::SkippedFunction &skipped : project.skipped)
      subjects.refusals.push_back(
          {skipped.name, "it is not measured: " + skipped.reason});
    for (const Setting &setting : concat<Setting>(shapes, assumptions))
      if (!setting.isUsed)
        return setting.fault(
            "it names none of the functions that are to get tests");
    for (Subject &subject : subjects.chosen)
      for (const Subject &other : subjects.chosen)
        if (other.copy.map == subject.copy.map && other.header.empty() &&
            !subject.needsSource())
          subject.whyIncluded = other.whyIncluded;
    for (MapId map : subjects.maps)
      if (project.besideProduct.contains(project.files.find(map, 0)))
        subjects.hosts.insert(map);
    for (const Subject &subject : subjects.chosen)
      if (subject.header.empty())
        subjects.hosts.erase(subject.copy.map);
    return std::move(subjects);
  }

private:
  const std::string &symbolOf(graph::CopyId copy) const {
    return data.maps[copy.map].module.functions[copy.index].symbol;
  }

  /// A pattern passes over `main` and the predicates.
  bool isPassedOver(const graph::Function &function) const {
    std::vector<std::string> names = graph::Name(function.symbol).spellings();
    auto isName = [&](const std::string &text) {
      return is_contained(names, text);
    };
    if (!Filter(request.narrowing).admits(names))
      return true;
    return none_of(request.patterns, isName) &&
           (function.symbol == "main" ||
            any_of(assumptions,
                   [&](const Setting &one) { return isName(one.value); }));
  }

  /// That in the function's own file, if it has one.
  std::optional<graph::CopyId> copyOf(const graph::Function &function) const {
    for (bool wantsOwnFile : {true, false})
      for (MapId map : subjects.maps)
        for (graph::CopyId copy : function.copies)
          if (copy.map == map && (!wantsOwnFile || project.files.find(map, 0) ==
                                                       function.location.file))
            return copy;
    return std::nullopt;
  }

  std::vector<const source::SourceText *> textsOf(const Subject &subject) {
    std::vector<const source::SourceText *> all{
        project.files[project.functions[subject.function].location.file]
            .text.get()};
    auto [known, isNew] = texts.try_emplace(subject.copy.map);
    if (isNew)
      for (const format::File &file : data.maps[subject.copy.map].module.files)
        known->second.emplace_back(contentsOf(file.path));
    append_range(all, make_pointer_range(known->second));
    return all;
  }

  Error assume(Subject &subject, const Setting &setting) {
    std::string problem =
        fmt::format("no binary has a function `{}`. Compile it with covpath's "
                    "flags, not as static, and name it with --binary",
                    setting.value);
    for (MapId map : subjects.maps) {
      for (const format::Function &stored : data.maps[map].module.functions) {
        if (!is_contained(graph::Name(stored.symbol).spellings(),
                          setting.value))
          continue;
        Expected<Function *> code = modules.function({map, stored.symbol});
        Expected<Signature> found =
            code ? readSignature(**code) : code.takeError();
        if (!found) {
          problem = toString(found.takeError());
        } else if (!takeTheSame(*found, subject.signature) ||
                   !is_contained({DataType::Bool, DataType::Integer},
                                 found->result.kind)) {
          problem = fmt::format(
              "`{}` must take the same parameters as `{}`, and return a "
              "bool or an int",
              setting.value, subject.signature.name);
        } else {
          subject.predicate.emplace(ir::Symbol{map, stored.symbol},
                                    std::move(*found));
          return Error::success();
        }
      }
    }
    return setting.fault(problem);
  }

  Error applySettings(Subject &subject, Function &code) {
    const std::string &symbol = subject.symbol.name;
    for (Setting &setting : assumptions) {
      if (!setting.appliesTo(symbol))
        continue;
      if (subject.predicate)
        return setting.fault("a function can have only one predicate");
      COVPATH_TRY(assume(subject, setting));
    }
    guessShapes(code, textsOf(subject), subject.signature);
    for (Setting &setting : shapes) {
      std::optional<unsigned> index =
          subject.signature.indexOf(setting.parameter);
      bool isGlob = StringRef(setting.function).contains('*');
      if ((!index && isGlob) || !setting.appliesTo(symbol))
        continue;
      if (Error error =
              applyShape(subject.signature, setting.parameter, setting.value))
        return setting.fault(toString(std::move(error)));
      subject.signature.parameters[*index].basis = Basis::Given;
    }
    return Error::success();
  }

  std::string objectionTo(const Subject &subject) const {
    const Signature &signature = subject.signature;
    if (signature.isCxx && request.isForC)
      return "it is C++, so its tests cannot be a .c file";
    for (const Parameter &parameter : signature.parameters)
      if (const DataType &type = parameter.type;
          type.kind == DataType::Pointer && parameter.basis == Basis::None &&
          type.element().kind == DataType::Void)
        return fmt::format(
            "parameter `{}` is {}, of no known size. If it points to "
            "bytes, give their number with --param",
            parameter.name, declare(type, "", signature.isCxx));
    if (any_of(subjects.chosen, [&](const Subject &other) {
          return other.symbol.name == subject.symbol.name;
        }))
      return "another function of this name gets tests. Choose one with "
             "--include";
    StringRef path = data.maps[subject.copy.map].module.files.front().path;
    if (subject.needsSource() &&
        path.find_first_of("\"\\\n\r") != StringRef::npos)
      return "its tests must include its source, whose path no #include can "
             "spell";
    return "";
  }

  Error consider(FunctionId id) {
    const graph::Function &function = project.functions[id];
    const source::SourceText &text =
        *project.files[function.location.file].text;
    if (isPassedOver(function) || originOf(text.contents()) != Origin::Foreign)
      return Error::success();
    auto refuse = [&](std::string reason) {
      for (Setting &setting : concat<Setting>(shapes, assumptions))
        setting.appliesTo(function.symbol);
      subjects.refusals.push_back({function.name, std::move(reason)});
      return Error::success();
    };
    std::optional<graph::CopyId> copy = copyOf(function);
    if (!copy && !is_contained(request.patterns, function.name))
      return Error::success();
    if (!copy || function.symbol == "main")
      return refuse(copy ? "a test has a main of its own"
                         : "no --binary holds it. Name its object or program");
    Subject subject{{{copy->map, symbolOf(*copy)}}, id, *copy};
    Expected<Function *> code = modules.function(subject.symbol);
    if (!code)
      return refuse(toString(code.takeError()));
    if (Error error = readSignature(**code).moveInto(subject.signature))
      return refuse(toString(std::move(error)));
    COVPATH_TRY(applySettings(subject, **code));
    subject.whyIncluded = whyIncluded(subject.signature, data.maps[copy->map]);
    FileId source = project.files.find(copy->map, 0);
    if (source != function.location.file) {
      if (!subject.needsSource() && project.besideProduct.contains(source))
        subject.whyIncluded = "only a test or an example compiles it";
      if (subject.needsSource())
        subject.header = project.files[function.location.file].path;
    }
    if (std::string objection = objectionTo(subject); !objection.empty())
      return refuse(objection);
    subjects.chosen.push_back(std::move(subject));
    return Error::success();
  }

  const store::Data &data;
  const graph::Project &project;
  const Request &request;
  Subjects subjects;
  ir::Modules modules;
  std::vector<Setting> shapes, assumptions;
  std::map<MapId, std::deque<source::SourceText>> texts;
};

} // namespace

bool hasMain(const store::Map &map) {
  return any_of(map.module.functions, [](const format::Function &function) {
    return function.symbol == "main";
  });
}

void Subjects::refuse(const graph::Project &project,
                      function_ref<std::string(const Subject &)> reasonFor) {
  std::erase_if(chosen, [&](const Subject &subject) {
    std::string reason = reasonFor(subject);
    if (!reason.empty())
      refusals.push_back({project.functions[subject.function].name, reason});
    return !reason.empty();
  });
}

Expected<Subjects> chooseSubjects(const store::Data &data,
                                  const graph::Project &project,
                                  const Request &request) {
  return Selector(data, project, request).run();
}

} // namespace covpath::testgen
