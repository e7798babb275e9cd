// Guesses the shapes of a function's pointers: from the declaration's text,
// from what the function does with them, and from the names beside them.

#include "signature/Guesses.h"

#include "signature/DeclaredSizes.h"
#include "signature/Shapes.h"
#include "signature/Uses.h"

#include "llvm/IR/Dominators.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using covpath::source::SourceText;

namespace covpath::signature {
namespace {

void promote(Function &function) {
  SmallVector<AllocaInst *> locals;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *local = dyn_cast<AllocaInst>(&instruction))
      if (isAllocaPromotable(local))
        locals.push_back(local);
  DominatorTree dominators(function);
  PromoteMemToReg(locals, dominators);
}

bool soundsLikeLength(StringRef name) {
  static const Regex pattern(
      "^(n|m|l[0-9]?|sz|cnt|num|n[A-Z_].*|n[a-z][0-9]?|n[0-9]|"
      "(num|Num)[A-Z_].*|n(bytes|items|elems|memb)|"
      ".*([lL]en|[lL]ength|[sS]ize|[cC]ount)(_.*|[A-Z0-9].*)?|"
      "rows|cap|capacity)$");
  return pattern.match(name);
}

bool soundsLikeEnd(StringRef name) {
  return name == "end" || name == "last" || name.ends_with("_end") ||
         name.ends_with("End");
}

class Guesser {
public:
  Guesser(Function &function, ArrayRef<const SourceText *> texts,
          Signature &signature)
      : function(function), texts(texts), signature(signature) {}

  Basis guess(unsigned index) {
    DataType &pointer = signature.arguments.parts[index];
    if (pointer.kind != DataType::Pointer || !pointer.reference.empty())
      return Basis::None;
    Uses uses(argumentOf(index), pointer.element().size);
    bool isChar = pointer.element().name == "char";
    if (takeDeclaredSize(pointer, isChar && uses.seeksZero))
      return Basis::Declaration;
    if (takeEnd(index, uses) || takeMatrix(pointer, uses))
      return Basis::Use;
    bool mayBeArray = uses.isIndexed || uses.isPassedOn;
    bool isText = isChar && !pointer.hasVariableRows
                      ? !pointer.isWritable() || mayBeArray
                      : pointer.element().kind == DataType::Char &&
                            uses.seeksZero && mayBeArray &&
                            !pointer.isWritable() && !counterOf(index, uses);
    std::optional<unsigned> counter = counterOf(index, uses);
    if (counter && mayBeArray && !(isText && uses.seeksZero)) {
      setExtent(pointer, DataType::Counted);
      pointer.counter = *counter;
    } else if (isText) {
      setExtent(pointer, DataType::Terminated,
                pointer.isWritable() ? ampleCount(pointer) : 0);
      return pointer.isWritable() ? Basis::Trial : Basis::Use;
    } else if (pointer.element().kind == DataType::Void) {
      return Basis::None;
    } else if (mayBeArray) {
      setExtent(pointer, DataType::Fixed, ampleCount(pointer));
      return Basis::Trial;
    } else {
      setExtent(pointer, DataType::One);
    }
    return Basis::Use;
  }

private:
  const Argument &argumentOf(unsigned index) const {
    auto found = find_if(signature.passing, [&](const Passing &passing) {
      return passing.kind != Passing::Result && passing.parameter == index;
    });
    return *function.getArg(found - signature.passing.begin());
  }

  bool takeShape(const DataType &pointer, const std::string &shape) {
    return !errorToBool(applyShape(signature, pointer.member, shape));
  }

  /// As in `cells[row * columns + column]`, where `row` is below `rows`.
  bool takeMatrix(const DataType &pointer, const Uses &uses) {
    const std::vector<DataType> &all = signature.parameters();
    for (const BinaryOperator *product : map_range(uses.indexes, productIn))
      for (unsigned side = 0; product && side < 2; ++side)
        for (unsigned rows = 0; rows < all.size(); ++rows)
          for (unsigned columns = 0; columns < all.size(); ++columns)
            if (coreOf(product->getOperand(side)) == &argumentOf(columns) &&
                limitsOneOf(argumentOf(rows),
                            coreOf(product->getOperand(1 - side))))
              return takeShape(pointer, fmt::format("[{}*{}]", all[rows].member,
                                                    all[columns].member));
    return false;
  }

  bool takeDeclaredSize(const DataType &pointer, bool isString) {
    std::string size = declaredSize(*texts.front(), *function.getSubprogram(),
                                    pointer.member, pointer.hasVariableRows);
    if (size.empty())
      return false;
    if (signature.indexOf(size) || pointer.hasVariableRows)
      return takeShape(pointer, "[" + size + "]");
    return takeShape(pointer, fmt::format("{}[{}]", isString ? "string" : "",
                                          numberNamed(size, texts)));
  }

  /// One that limits its indexes; or else one beside it that is named like a
  /// length.
  std::optional<unsigned> counterOf(unsigned index, const Uses &uses) const {
    const std::vector<DataType> &all = signature.parameters();
    bool isText = all[index].element().name == "char";
    auto isInteger = [&](size_t other) {
      return other < all.size() && all[other].kind == DataType::Integer &&
             !all[other].isEnd;
    };
    size_t after = index, before = index;
    while (after < all.size() && all[after].kind == DataType::Pointer)
      ++after;
    while (before < all.size() && all[before].kind == DataType::Pointer)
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
      if (!isInteger(other) || !soundsLikeLength(all[other].member))
        return false;
      StringRef name = all[other].member;
      if (uses.isSearched && !name.contains_insensitive("len"))
        return false;
      // The most that may be written is the room.
      return !name.starts_with("min") &&
             (!name.starts_with("max") ||
              (other == index + 1 && all[index].isWritable()));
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
  bool takeEnd(unsigned index, const Uses &uses) {
    const std::vector<DataType> &all = signature.parameters();
    for (unsigned other = index + 1; other < all.size(); ++other)
      if (all[other].kind == DataType::Pointer &&
          (uses.meets(Uses(argumentOf(other), all[other].element().size)) ||
           (other == index + 1 && uses.isPassedOn &&
            soundsLikeEnd(all[other].member))) &&
          takeShape(all[index], "[" + all[other].member + "]"))
        return true;
    return false;
  }

  Function &function;
  ArrayRef<const SourceText *> texts;
  Signature &signature;
};

} // namespace

std::vector<Basis> guessShapes(Function &function,
                               ArrayRef<const SourceText *> texts,
                               Signature &signature) {
  promote(function);
  Guesser guesser(function, texts, signature);
  std::vector<Basis> bases(signature.parameters().size());
  for (auto [index, basis] : enumerate(bases))
    basis = guesser.guess(index);
  return bases;
}

} // namespace covpath::signature
