// Guesses the shapes of a function's pointers: from the declaration's text,
// from what the function does with them, and from the names beside them.

#include "signature/Guesses.h"

#include "signature/Shapes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using covpath::source::SourceText;

namespace covpath::signature {
namespace {

/// What stands in the brackets after the parameter's name; or nothing. With
/// `hasVariableRows`, it is multiplied by what stands in the next.
std::string declaredSize(const SourceText &text, const DISubprogram &function,
                         StringRef parameter, bool hasVariableRows) {
  ptrdiff_t at = text.tokenFrom(function.getLine(), 1);
  while (text[at].line == function.getLine() &&
         text[at].text != function.getName().split('<').first)
    ++at;
  for (ptrdiff_t end = text.partner(at + 1).value_or(0); at < end; ++at) {
    if (text[at].text != parameter || text[at + 1].text != "[")
      continue;
    for (at += 2; is_contained({"static", "const", "restrict"}, text[at].text);)
      ++at;
    if (text[at + 1].text != "]" ||
        (hasVariableRows && text[at + 4].text != "]"))
      break;
    return (text[at].text +
            (hasVariableRows ? "*" + text[at + 3].text.str() : ""))
        .str();
  }
  return "";
}

/// The number that a macro or a constant stands for, if one line plainly says
/// so and none says otherwise. Else the name.
std::string resolve(StringRef name, ArrayRef<const SourceText *> texts) {
  Regex definition(
      fmt::format("(define[ \t]+{0}[ \t(]+|[^[:alnum:]_]{0} *= *)([0-9]+)[uU]?"
                  "[ \t)]*([,;}}]|/[/*]|$)",
                  Regex::escape(name)));
  SmallSetVector<StringRef, 2> numbers;
  SmallVector<StringRef> groups;
  for (const SourceText *text : texts)
    for (uint32_t number = 1; number <= text->lineCount(); ++number)
      if (StringRef line = text->line(number);
          line.contains(name) && definition.match(line.rtrim(), &groups))
        numbers.insert(groups[2]);
  return (numbers.size() == 1 ? numbers.front() : name).str();
}

void promote(Function &function) {
  SmallVector<AllocaInst *> locals;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *local = dyn_cast<AllocaInst>(&instruction))
      if (isAllocaPromotable(local))
        locals.push_back(local);
  DominatorTree dominators(function);
  PromoteMemToReg(locals, dominators);
}

/// Without conversions, and constants that are added.
const llvm::Value *coreOf(const llvm::Value *number) {
  const auto *step = dyn_cast<Instruction>(number);
  bool isShifted =
      step &&
      is_contained({Instruction::Add, Instruction::Sub}, step->getOpcode()) &&
      isa<ConstantInt>(step->getOperand(1));
  return isShifted || isa<CastInst>(number) ? coreOf(step->getOperand(0))
                                            : number;
}

/// The product that an index is, or that it adds something to.
const BinaryOperator *productIn(const llvm::Value *index) {
  const auto *step = dyn_cast<BinaryOperator>(coreOf(index));
  if (!step || step->getOpcode() != Instruction::Add)
    return step && step->getOpcode() == Instruction::Mul ? step : nullptr;
  const BinaryOperator *left = productIn(step->getOperand(0));
  return left ? left : productIn(step->getOperand(1));
}

/// What the code does with a pointer.
struct Uses {
  bool isIndexed = false;  ///< It may reach beyond the first element.
  bool seeksZero = false;  ///< As in a C string.
  bool isSearched = false; ///< By `strchr`, which is used on counted text too.
  bool isPassedOn = false;
  SmallSetVector<const llvm::Value *, 4> indexes;

  Uses(const Argument &pointer, uint64_t elementSize)
      : elementSize(elementSize) {
    follow(pointer, /*isInside=*/false);
  }

  /// Whether the code takes the two to point into one array, with this one
  /// moving.
  bool meets(const Uses &other) const {
    return any_of(partners, [&](const llvm::Value *one) {
      return other.seen.contains(one);
    });
  }

private:
  void addPartner(const User &user, const llvm::Value &own) {
    partners.insert(user.getOperand(user.getOperand(0) == &own ? 1 : 0));
  }

  static bool meetsZero(const llvm::Value &value) {
    return any_of(value.users(), [](const User *user) {
      if (const auto *test = dyn_cast<ICmpInst>(user))
        return test->isEquality() && isa<Constant>(test->getOperand(1)) &&
               cast<Constant>(test->getOperand(1))->isNullValue();
      return isa<CastInst>(user) && meetsZero(*user);
    });
  }

  void followCall(const CallBase &call, const llvm::Value &pointer) {
    StringRef name = call.getCalledOperand()->getName();
    if (const auto *copy = dyn_cast<MemIntrinsic>(&call)) {
      const auto *size = dyn_cast<ConstantInt>(copy->getLength());
      isIndexed |= !size || size->getZExtValue() > elementSize;
      return;
    }
    isPassedOn = true;
    isSearched |= name == "strchr" || name == "strrchr";
    bool isCopiedTo = name == "strcpy" && call.getArgOperand(0) == &pointer;
    seeksZero |= (name.starts_with("str") && !name.starts_with("strn") &&
                  !isCopiedTo && !name.ends_with("chr")) ||
                 name.starts_with("ato");
  }

  /// `isInside` holds once the pointer has been narrowed to a member or a row.
  void follow(const llvm::Value &pointer, bool isInside) {
    if (!seen.insert(&pointer).second)
      return;
    for (const User *user : pointer.users()) {
      if (const auto *step = dyn_cast<GetElementPtrInst>(user)) {
        const auto *first = dyn_cast<Constant>(step->getOperand(1));
        isIndexed |= !isInside && !(first && first->isNullValue());
        if (!isInside)
          indexes.insert(coreOf(step->getOperand(1)));
        follow(*step, isInside || step->getNumIndices() > 1);
      } else if (const auto *test = dyn_cast<ICmpInst>(user)) {
        if (test->isRelational() || isa<PHINode>(pointer))
          addPartner(*test, pointer);
      } else if (Operator::getOpcode(user) == Instruction::Sub) {
        addPartner(*user, pointer);
      } else if (isa<PHINode, SelectInst, BitCastInst, PtrToIntInst>(user)) {
        follow(*user, isInside);
      } else if (isa<LoadInst>(user)) {
        seeksZero |= meetsZero(*user);
      } else if (const auto *store = dyn_cast<StoreInst>(user)) {
        isPassedOn |= !isInside && store->getValueOperand() == &pointer;
      } else if (const auto *call = dyn_cast<CallBase>(user);
                 call && !isInside) {
        followCall(*call, pointer);
      }
    }
  }

  uint64_t elementSize;
  SmallPtrSet<const llvm::Value *, 16> seen, partners;
};

/// Whether one of the indexes is tested to be below the number.
bool limitsOneOf(const Argument &number,
                 ArrayRef<const llvm::Value *> indexes) {
  return any_of(
      instructions(*number.getParent()), [&](const Instruction &step) {
        const auto *test = dyn_cast<ICmpInst>(&step);
        if (!test || !test->isRelational() || !test->isStrictPredicate())
          return false;
        unsigned low = ICmpInst::isLT(test->getPredicate()) ? 0 : 1;
        return coreOf(test->getOperand(1 - low)) == &number &&
               is_contained(indexes, coreOf(test->getOperand(low)));
      });
}

bool soundsLikeLength(StringRef name) {
  static const Regex pattern(
      "^(n|m|l[0-9]?|sz|cnt|num|n[A-Z_].*|n[a-z][0-9]?|n[0-9]|"
      "(num|Num)[A-Z_].*|n(bytes|items|elems|memb)|"
      ".*([lL]en|[lL]ength|[sS]ize|[cC]ount)(_.*|[A-Z0-9].*)?|"
      "rows|cap|capacity)$");
  return pattern.match(name);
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
                                          resolve(size, texts)));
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

  /// A later pointer that it is ordered against, or subtracted from.
  bool takeEnd(unsigned index, const Uses &uses) {
    const std::vector<DataType> &all = signature.parameters();
    for (unsigned other = index + 1; other < all.size(); ++other)
      if (all[other].kind == DataType::Pointer &&
          uses.meets(Uses(argumentOf(other), all[other].element().size)) &&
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
