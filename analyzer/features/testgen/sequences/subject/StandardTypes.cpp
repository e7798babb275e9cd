// Adds the operations on files, and on the types of the C++ library.

#include "testgen/sequences/subject/Auxiliaries.h"

#include "testgen/sequences/subject/Conventions.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

// Two line breaks end a definition, which a file then holds only once.
constexpr StringLiteral pathHelper =
    R"(// A new file with these bytes, in the folder for temporary files.
static char *scratch_path(const char *bytes, size_t size) {
  const char *folder = getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
  char *path = (char *)malloc(strlen(folder) + 16);
  int file = path ? mkstemp(strcat(strcpy(path, folder), "/test-XXXXXX")) : -1;
  if (file < 0 || write(file, bytes, size) < 0)
    abort();
  close(file);
  return path;
}

)";
constexpr StringLiteral removeHelper =
    R"(static void remove_scratch_path(char *path) {
  unlink(path);
  free(path);
}

)";
constexpr StringLiteral fileHelper =
    R"(// A file that holds these bytes, open for reading and writing.
static FILE *scratch_file(const char *bytes, size_t size) {
  char *path = scratch_path(bytes, size);
  FILE *file = fopen(path, "r+");
  remove_scratch_path(path);
  return file;
}
)";
constexpr StringLiteral failingHelper =
    R"(// A file on which each read and each write fails.
static FILE *failing_file(void) {
  FILE *file = fopen("/dev/full", "w");
  setvbuf(file, NULL, _IONBF, 0);
  return file;
}
)";
constexpr StringLiteral contentsHelper =
    R"(static const char *contents_of(FILE *file) {
  static char text[4096];
  ssize_t size = fflush(file) ? 0 : pread(fileno(file), text, 4095, 0);
  text[size < 0 ? 0 : size] = 0;
  return text;
}
)";

const Type constantText{Type::Text, "const char *", Type::ByPointer, true};
const Type stringValue{Type::String, "std::string"};
const Type truth{
    Type::Number, "bool", Type::ByValue, false, {Scalar::Bool, 8, false}};
const Type sizeValue{
    Type::Number, "size_t", Type::ByValue, false, {Scalar::Integer, 64, false}};

/// It takes the bytes of a file, and their number.
void addFileMaker(Interface &interface, const std::string &name, Type result,
                  std::string helper) {
  Operation &maker = addAuxiliary(interface, name, name + "($0, $1)",
                                  {constantText, sizeValue}, std::move(result));
  maker.parameters[0].hasLength = true;
  maker.parameters[1].lengthOf = 0;
  maker.isOverloaded = false;
  maker.helper = std::move(helper);
}

void addDestructor(Interface &interface, const std::string &name,
                   const Type &pointer, StringRef helper) {
  Operation &destructor =
      addAuxiliary(interface, name, name + "($0)", {pointer}, {});
  destructor.isDestructor = true;
  destructor.helper = helper;
  interface.classes[pointer.of].destructors = {
      interface.operations.ids().back()};
}

/// The operations of one instance of a template.
class Instance {
public:
  Instance(TypeReader &types, ClassId id)
      : types(types), id(id), name(standardTemplate(types.types[id])),
        spelling(types.interface.classes[id].spelling) {}

  void add() {
    if (is_contained({"vector", "list", "deque", "set", "multiset",
                      "unordered_set", "map", "multimap", "unordered_map"},
                     name))
      addContainer();
    else if (name == "optional" || name == "unique_ptr" || name == "shared_ptr")
      addHolder();
    else if (name == "pair")
      addPair();
    else if (name == "span" || name == "initializer_list")
      addView();
    else if (name == "function")
      addFunction();
    else if (name == "exception")
      read("what", "$0.what()", constantText);
    else if (spelling == "std::string")
      addString();
    else if (StringRef(name).ends_with("stream") &&
             clang_Type_getSizeOf(argument(0)) == 1)
      addStreams();
  }

private:
  CXType argument(unsigned index) const {
    return clang_Type_getTemplateArgumentAsType(types.types[id], index);
  }
  Type self(bool isConst) const {
    return types.objectOf(id, Type::ByReference, isConst);
  }
  void make(std::string pattern, ArrayRef<std::optional<Type>> parameters) {
    std::vector<Type> known;
    for (const std::optional<Type> &type : parameters) {
      if (!type)
        return;
      known.push_back(*type);
    }
    addAuxiliary(types.interface, spelling, std::move(pattern), known,
                 types.objectOf(id, Type::ByValue, false),
                 Operation::Constructor);
  }
  void read(std::string what, std::string pattern, Type result) {
    if (result.form == Type::Object && !result.isPointer()) {
      result.passing = Type::ByReference;
      result.isConst = true;
    }
    if (result.form != Type::Void)
      addAuxiliary(types.interface, std::move(what), std::move(pattern),
                   {self(true)}, std::move(result));
  }

  void addContainer() {
    std::optional<Type> key = types.parameter(argument(0));
    bool isMap = StringRef(name).ends_with("map");
    std::optional<Type> value = isMap ? types.parameter(argument(1)) : key;
    make("{}", {});
    read("size", "$0.size()", sizeValue);
    if (!key || !value)
      return;
    if (isMap) {
      addAuxiliary(types.interface, "emplace", "$0.emplace($1, $2)",
                   {self(false), *key, *value}, {});
      return;
    }
    for (const char *list : {" = {$0}", " = {$0, $1, $2}"})
      make(list, std::vector(count(StringRef(list), '$'), key));
    bool isSet = StringRef(name).ends_with("set");
    addAuxiliary(types.interface, "insert",
                 isSet ? "$0.insert($1)" : "$0.push_back($1)",
                 {self(false), *key}, {});
    if (name == "vector")
      read("front", "$0.at(0)", types.result(argument(0)));
  }

  void addHolder() {
    std::optional<Type> held = types.parameter(argument(0));
    std::string inner = types.spell(argument(0));
    make("{}", {});
    read("has_value", "static_cast<bool>($0)", truth);
    if (name == "optional") {
      make("($0)", {held});
      return read("value", "$0.value()", types.result(argument(0)));
    }
    make("(new " + inner + "($0))", {held});
    if (!held || held->form != Type::Object)
      return;
    addAuxiliary(types.interface, "get", "$0.get()", {self(true)},
                 types.objectOf(held->of, Type::ByPointer,
                                clang_isConstQualifiedType(argument(0)) != 0));
    make("(new " + inner + "())", {});
  }

  void addPair() {
    make("($0, $1)",
         {types.parameter(argument(0)), types.parameter(argument(1))});
    read("first", "$0.first", types.result(argument(0)));
    read("second", "$0.second", types.result(argument(1)));
  }

  /// Of an array, which lives as long as the test.
  void addView() {
    std::optional<Type> elements = types.parameter(argument(0));
    read("size", "$0.size()", sizeValue);
    make("{}", {});
    if (name != "span" || !elements || elements->form != Type::Number)
      return;
    elements->form = Type::Array;
    elements->passing = Type::ByPointer;
    make("($0, $1)", {elements, sizeValue});
    std::vector<Parameter> &own = types.interface.operations.back().parameters;
    own[0].hasLength = true;
    own[1].lengthOf = 0;
  }

  void addFunction() {
    CXType signature = argument(0), result = clang_getResultType(signature);
    std::vector<std::string> list;
    list.reserve(clang_getNumArgTypes(signature));
    for (int index = 0; index < clang_getNumArgTypes(signature); ++index)
      list.push_back(spellingOf(clang_getArgType(signature, index)));
    std::string head = fmt::format(" = []({})", join(list, ", "));
    std::optional<Type> value = types.parameter(result);
    make("{}", {});
    if (result.kind == CXType_Void)
      make(head + " {}", {});
    else if (value && value->form == Type::Number)
      for (int number : {0, 1})
        make(fmt::format("{} {{ return static_cast<{}>({}); }}", head,
                         value->spelling, number),
             {});
    else
      make(fmt::format("{} -> {} {{ return {{}}; }}", head, spellingOf(result)),
           {});
  }

  void addString() {
    make(" = $0", {stringValue});
    read("text", "$0", stringValue);
  }

  void addStreams() {
    Interface &interface = types.interface;
    StringRef kind = name;
    bool holdsString = kind.ends_with("stringstream");
    if (!holdsString &&
        !is_contained({"basic_istream", "basic_ostream", "basic_iostream"},
                      kind))
      return;
    kind.consume_front("basic_");
    bool isInput = !kind.starts_with("o");
    bool isOutput = !kind.starts_with("is");
    ClassId own = id;
    if (!holdsString) {
      own = types.classNamed(!isOutput ? "std::istringstream"
                             : isInput ? "std::stringstream"
                                       : "std::ostringstream",
                             isInput ? "input" : "output");
      addBase(types, own, id);
    }
    if (isInput)
      addAuxiliary(interface, interface.classes[own].spelling, "{$0}",
                   {stringValue}, types.objectOf(own, Type::ByValue, false),
                   Operation::Constructor);
    if (isOutput) {
      addDefaultConstructor(types, own);
      addAuxiliary(interface, "str", "$0.str()",
                   {types.objectOf(own, Type::ByReference, true)}, stringValue);
    }
    addAuxiliary(interface, "failing_stream", "$0.setstate(std::ios::badbit)",
                 {self(false)}, {});
  }

  TypeReader &types;
  const ClassId id;
  const std::string name, spelling;
};

} // namespace

void addStandardOperations(TypeReader &types, ClassId id) {
  Instance(types, id).add();
}

void addFileOperations(TypeReader &types, ClassId id) {
  Interface &interface = types.interface;
  interface.classes[id].spelling = "FILE";
  interface.classes[id].noun = "file";
  Type file = types.objectOf(id, Type::ByPointer, false), shown = file;
  addFileMaker(interface, "scratch_file", file,
               (pathHelper + removeHelper + fileHelper).str());
  addAuxiliary(interface, "failing_file", "failing_file()", {}, file).helper =
      failingHelper;
  shown.isConst = true;
  addAuxiliary(interface, "contents", "contents_of($0)", {shown}, constantText)
      .helper = contentsHelper;
  addDestructor(interface, "fclose", file, "");
}

void addPaths(TypeReader &types) {
  Interface &interface = types.interface;
  std::optional<Type> path;
  for (Operation &operation : interface.operations) {
    // A path can also lead through a tree, as in XPath.
    std::vector<std::string> words = wordsOf(operation.name);
    bool isAboutFiles = any_of(words, [](StringRef word) {
      return is_contained({"file", "open", "load", "save", "read", "write"},
                          word);
    });
    for (auto [index, parameter] : enumerate(operation.parameters)) {
      if (!namesFile(parameter) ||
          (!isAboutFiles && is_contained(wordsOf(parameter.name), "path")))
        continue;
      path = Type{Type::Object, "char *", Type::ByPointer,
                  false,        {},       types.classNamed("a path", "path")};
      std::string cast = parameter.type.form == Type::String
                             ? parameter.type.spelling + "(${})"
                         : operation.isOverloaded ? "(const char *)${}"
                                                  : "${}";
      operation.pattern =
          expand(operation.pattern, [&, own = index](unsigned one) {
            return fmt::format(fmt::runtime(one == own ? cast : "${}"), one);
          });
      parameter.type = *path;
    }
  }
  if (!path)
    return;
  addFileMaker(interface, "scratch_path", *path, pathHelper.str());
  addAuxiliary(interface, "missing_path", "(char *)\"/no/such/file\"", {},
               *path, Operation::Constant);
  addDestructor(interface, "remove_scratch_path", *path, removeHelper);
}

} // namespace covpath::testgen::sequences
