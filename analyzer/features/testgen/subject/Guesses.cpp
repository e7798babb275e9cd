// Guesses the shapes of a function's pointers: from the declaration's text,
// from what the function does with them, and from the names beside them.

#include "testgen/subject/Guesses.h"

#include "ir/Functions.h"
#include "testgen/data/Slot.h"
#include "testgen/subject/DeclaredSizes.h"
#include "testgen/subject/PointerUses.h"

#include "llvm/Support/Regex.h"

using namespace llvm;
using covpath::source::SourceText;

namespace covpath::testgen {

bool soundsLikeLength(StringRef name) {
  static const Regex pattern(
      "^(n|m|l[0-9]?|sz|cnt|num|n[A-Z_].*|n[a-z][0-9]?|n[0-9]|"
      "(num|Num)[A-Z_].*|n(bytes|items|elems|memb)|"
      ".*([lL]en|[lL]ength|[sS]ize|[cC]ount|[cC]apacity)(_.*|[A-Z0-9].*)?|"
      "rows|cap)$");
  return pattern.match(name);
}

bool soundsLikeEnd(StringRef name) {
  return name == "end" || name == "last" || name.ends_with("_end") ||
         name.ends_with("End");
}

namespace {

class Guesser {
public:
  Guesser(Function &function, ArrayRef<const SourceText *> texts,
          Signature &signature)
      : function(function), texts(texts), signature(signature) {}

  Basis guess(unsigned index) {
    Parameter &pointer = signature.parameters[index];
    if (!isPointer(index) || !pointer.type.reference().empty())
      return Basis::None;
    const DataType &element = pointer.type.element();
    PointerUses uses(argumentOf(index), element.size);
    bool isChar = element.name == "char", isWritable = !element.isConst;
    if (takeDeclaredSize(pointer, isChar && uses.seeksZero))
      return Basis::Declaration;
    if (takeEnd(index, uses) || takeMatrix(pointer, uses))
      return Basis::Use;
    bool mayBeArray = uses.isIndexed || uses.isPassedOn;
    std::optional<unsigned> counter = counterOf(index, uses);
    bool isText = isChar && !pointer.type.as<PointerInfo>().hasVariableRows
                      ? !isWritable || mayBeArray
                      : element.kind == DataType::Char && uses.seeksZero &&
                            mayBeArray && !isWritable && !counter;
    if (counter && mayBeArray && !(isText && uses.seeksZero)) {
      pointer.shape = {.extent = Shape::Counted, .counter = *counter};
    } else if (isText) {
      pointer.shape = {Shape::Terminated,
                       isWritable ? ampleCount(pointer.type) : 0};
      return isWritable ? Basis::Trial : Basis::Use;
    } else if (element.kind == DataType::Void) {
      return Basis::None;
    } else if (mayBeArray) {
      pointer.shape = {Shape::Fixed, ampleCount(pointer.type)};
      return Basis::Trial;
    } else {
      pointer.shape = {Shape::One};
    }
    return Basis::Use;
  }

private:
  /// One that has been taken for an array's end no longer counts.
  bool isPointer(size_t index) const {
    return index < signature.parameters.size() &&
           Slot(signature.parameters[index]).kind == DataType::Pointer;
  }

  const Argument &argumentOf(unsigned index) const {
    auto found = find_if(signature.passing, [&](const Passing &passing) {
      return passing.kind != Passing::Result && passing.parameter == index;
    });
    return *function.getArg(found - signature.passing.begin());
  }

  bool takeShape(const Parameter &pointer, const std::string &shape) {
    return !errorToBool(applyShape(signature, pointer.name, shape));
  }

  /// As in `cells[row * columns + column]`, where `row` is below `rows`.
  bool takeMatrix(const Parameter &pointer, const PointerUses &uses) {
    const std::vector<Parameter> &all = signature.parameters;
    for (const BinaryOperator *product : map_range(uses.indexes, productIn))
      for (unsigned side = 0; product && side < 2; ++side)
        for (unsigned rows = 0; rows < all.size(); ++rows)
          for (unsigned columns = 0; columns < all.size(); ++columns)
            if (coreOf(product->getOperand(side)) == &argumentOf(columns) &&
                limitsOneOf(argumentOf(rows),
                            coreOf(product->getOperand(1 - side))))
              return takeShape(pointer, fmt::format("[{}*{}]", all[rows].name,
                                                    all[columns].name));
    return false;
  }

  bool takeDeclaredSize(const Parameter &pointer, bool isString) {
    bool hasVariableRows = pointer.type.as<PointerInfo>().hasVariableRows;
    std::string size = declaredSize(*texts.front(), *function.getSubprogram(),
                                    pointer.name, hasVariableRows);
    if (size.empty())
      return false;
    if (signature.indexOf(size) || hasVariableRows)
      return takeShape(pointer, "[" + size + "]");
    return takeShape(pointer, fmt::format("{}[{}]", isString ? "string" : "",
                                          numberNamed(size, texts)));
  }

  /// One that limits its indexes; or else one beside it that is named like a
  /// length.
  std::optional<unsigned> counterOf(unsigned index,
                                    const PointerUses &uses) const {
    const std::vector<Parameter> &all = signature.parameters;
    bool isText = all[index].type.element().name == "char";
    auto isInteger = [&](size_t other) {
      return other < all.size() && all[other].type.kind == DataType::Integer;
    };
    size_t after = index, before = index;
    while (isPointer(after))
      ++after;
    while (isPointer(before))
      --before;
    auto limits = [&](size_t other) {
      return isInteger(other) &&
             limitsOneOf(argumentOf(other), uses.indexes.getArrayRef());
    };
    for (size_t other = 0; other < all.size(); ++other)
      if (limits((after + other) % all.size()))
        return (after + other) % all.size();
    // Then no one parameter is the length.
    if (any_of(uses.indexes, productIn))
      return std::nullopt;
    auto isLength = [&](size_t other) {
      if (!isInteger(other) || !soundsLikeLength(all[other].name))
        return false;
      StringRef name = all[other].name;
      if (uses.isSearched && !name.contains_insensitive("len"))
        return false;
      // The most that may be written is the room.
      return !name.starts_with("min") &&
             (!name.starts_with("max") ||
              (other == index + 1 && Slot(all[index]).isWritable()));
    };
    if (isLength(after) && (!isText || after == index + 1))
      return after;
    // One that follows another pointer belongs to that.
    if (before == 0 && isLength(before) && !isText)
      return before;
    return std::nullopt;
  }

  /// A later pointer that it is ordered against, subtracted from, or passed on
  /// with.
  bool takeEnd(unsigned index, const PointerUses &uses) {
    const std::vector<Parameter> &all = signature.parameters;
    for (unsigned other = index + 1; other < all.size(); ++other)
      if (isPointer(other) &&
          (uses.meets(PointerUses(argumentOf(other),
                                  all[other].type.element().size)) ||
           (other == index + 1 && uses.isPassedOn &&
            soundsLikeEnd(all[other].name))) &&
          takeShape(all[index], "[" + all[other].name + "]"))
        return true;
    return false;
  }

  Function &function;
  ArrayRef<const SourceText *> texts;
  Signature &signature;
};

} // namespace

void guessShapes(Function &function, ArrayRef<const SourceText *> texts,
                 Signature &signature) {
  ir::promoteLocals(function, ir::localsOf(function));
  Guesser guesser(function, texts, signature);
  for (auto [index, parameter] : enumerate(signature.parameters))
    parameter.basis = guesser.guess(index);
}

} // namespace covpath::testgen
