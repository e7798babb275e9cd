// Parses a condition by recursive descent, and emits its code as it goes.

#include "scenario/Conditions.h"

#include "cpu/Processors.h"
#include "scenario/Values.h"
#include "source/SourceText.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace covpath::scenario {
namespace {

constexpr unsigned maxNesting = 100;
constexpr size_t maxSuggestions = 6;
/// From the loosest to the tightest.
constexpr StringLiteral binarySigns[] = {
    "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"};

std::string nearestNames(StringRef given, std::vector<std::string> names) {
  std::erase_if(names, [](StringRef name) {
    return name.empty() || name.starts_with("__");
  });
  std::ranges::stable_sort(names, {}, [&](StringRef name) {
    return given.edit_distance_insensitive(name);
  });
  names.resize(std::min(names.size(), maxSuggestions));
  return names.empty() ? "" : ". The nearest names are " + listText(names);
}

std::optional<char> letterOf(StringRef literal) {
  StringRef body = literal.drop_front().drop_back();
  static constexpr StringLiteral escapes = "abfnrtv\\'\"?",
                                 meanings = "\a\b\f\n\r\t\v\\'\"?";
  uint8_t code = 0;
  if (!literal.ends_with("'") || literal.size() < 3)
    return std::nullopt;
  if (!body.consume_front("\\"))
    return body.size() == 1 ? std::optional(body[0]) : std::nullopt;
  if (body.size() == 1 && escapes.contains(body[0]))
    return meanings[escapes.find(body[0])];
  unsigned radix = body.consume_front("x") ? 16 : 8;
  return to_integer(body, code, radix) ? std::optional(static_cast<char>(code))
                                       : std::nullopt;
}

/// As the module was compiled. One that uses no `char` follows its processor.
bool hasSignedChar(const Module &module) {
  DebugInfoFinder finder;
  finder.processModule(module);
  for (const DIType *type : finder.types())
    if (const auto *basic = dyn_cast<DIBasicType>(type);
        basic && basic->getName() == "char")
      return basic->getEncoding() == dwarf::DW_ATE_signed_char;
  const cpu::Processor *processor = cpu::findProcessor(
      Triple::getArchTypeName(Triple(module.getTargetTriple()).getArch()));
  return !processor || processor->hasSignedChar;
}

class Parser {
public:
  Parser(StringRef text, std::map<std::string, Variables::Variable> scope,
         IRBuilderBase &builder, BasicBlock &end)
      : text(text.str()), scope(std::move(scope)), builder(builder), end(end),
        arithmetic(builder, end) {}

  Expected<Value *> parse() {
    Expected<Operand> whole = choice();
    if (whole && next < text.tokenCount())
      whole = unexpected();
    Expected<Value *> truth =
        whole ? arithmetic.truthOf(*whole) : whole.takeError();
    if (truth)
      return truth;
    size_t column = blamed < text.tokenCount() ? text[blamed].column
                                               : text.contents().size() + 1;
    return failure("{}\n    {}\n    {:>{}}", toString(truth.takeError()),
                   printable(text.contents()), '^', column);
  }

private:
  /// The tokenizer has `>>` as two.
  StringRef peek() const {
    return text[next].text == ">" &&
                   text[next + 1].text.data() == text[next].text.end() &&
                   text[next + 1].text == ">"
               ? ">>"
               : text[next].text;
  }
  bool take(StringRef sign) {
    if (peek() != sign)
      return false;
    next += sign == ">>" ? 2 : 1;
    return true;
  }
  Error unexpected() {
    blamed = next;
    if (peek().empty())
      return failure("the condition ends too soon");
    return failure("the condition cannot have `{}` here{}", peek(),
                   peek() == "=" ? ". Did you mean `==`?" : "");
  }
  Error expect(StringRef sign) {
    return take(sign) ? Error::success() : unexpected();
  }
  BasicBlock *newBlock() {
    return BasicBlock::Create(builder.getContext(), "", end.getParent(), &end);
  }

  /// Each arm runs only if it is chosen.
  Expected<Operand> branch(const Operand &test,
                           function_ref<Expected<Operand>(bool)> arm) {
    Value *truth = COVPATH_TRY(arithmetic.truthOf(test));
    std::array blocks{newBlock(), newBlock()};
    builder.CreateCondBr(truth, blocks[0], blocks[1]);
    SmallVector<Operand, 2> results;
    for (BasicBlock *&block : blocks) {
      builder.SetInsertPoint(block);
      results.push_back(COVPATH_TRY(arm(results.empty())));
      block = builder.GetInsertBlock();
      if (results.back().kind > Operand::Floating)
        return failure("the arms of `?:` must be numbers");
    }
    auto zeroLike = [](const Operand &one) {
      return Operand{one.kind, Constant::getNullValue(one.value->getType())};
    };
    Operand common = cantFail(
        arithmetic.apply("+", zeroLike(results[0]), zeroLike(results[1])));
    BasicBlock *join = newBlock();
    PHINode *phi = IRBuilder<>(join).CreatePHI(common.value->getType(), 2);
    for (auto [block, result] : zip(blocks, results)) {
      builder.SetInsertPoint(block);
      phi->addIncoming(arithmetic.convert(result, common).value, block);
      builder.CreateBr(join);
    }
    builder.SetInsertPoint(join);
    return Operand{common.kind, phi};
  }

  Expected<Operand> choice() {
    Operand test = COVPATH_TRY(binary(0));
    if (!take("?"))
      return test;
    return branch(test, [&](bool isTrue) -> Expected<Operand> {
      COVPATH_TRY(isTrue ? Error::success() : expect(":"));
      return choice();
    });
  }

  Expected<Operand> binary(size_t level) {
    if (level == std::size(binarySigns))
      return unary();
    Operand left = COVPATH_TRY(binary(level + 1));
    for (StringRef sign;
         is_contained(split(binarySigns[level], ' '), sign = peek());) {
      ptrdiff_t at = next;
      take(sign);
      if (sign == "&&" || sign == "||") {
        left = COVPATH_TRY(branch(left, [&](bool isTrue) -> Expected<Operand> {
          if (isTrue == (sign == "||"))
            return arithmetic.integer(isTrue ? 1 : 0);
          return arithmetic.ofTruth(
              COVPATH_TRY(arithmetic.truthOf(COVPATH_TRY(binary(level + 1)))));
        }));
        continue;
      }
      Operand right = COVPATH_TRY(binary(level + 1));
      blamed = at;
      left = COVPATH_TRY(arithmetic.apply(sign, left, right));
    }
    return left;
  }

  /// Takes a cast to a built-in type of number, and gives a zero of that.
  std::optional<Operand> takeCast() {
    ptrdiff_t close = peek() == "(" ? text.partner(next).value_or(next) : next;
    SmallVector<StringRef> words;
    for (ptrdiff_t at = next + 1; at < close; ++at)
      words.push_back(text[at].text);
    if (words.empty() || !all_of(words, [](StringRef word) {
          return is_contained({"signed", "unsigned", "char", "short", "int",
                               "long", "size_t", "float", "double"},
                              word);
        }))
      return std::nullopt;
    next = close + 1;
    auto has = [&](StringRef word) { return is_contained(words, word); };
    if (has("float") || has("double"))
      return Operand{Operand::Floating,
                     ConstantFP::get(has("float") ? builder.getFloatTy()
                                                  : builder.getDoubleTy(),
                                     0)};
    if (has("char") && words.size() == 1)
      return arithmetic.integer(0, 8, hasSignedChar(*end.getModule()));
    return arithmetic.integer(0,
                              has("char")                    ? 8
                              : has("short")                 ? 16
                              : has("long") || has("size_t") ? 64
                                                             : 32,
                              !has("unsigned") && !has("size_t"));
  }

  Expected<Operand> unary() {
    if (++nesting > maxNesting)
      return failure("the condition is nested too deeply");
    ptrdiff_t at = next;
    StringRef sign = peek();
    std::optional<Operand> cast = takeCast();
    bool hasSign =
        cast || (is_contained({"!", "-", "+", "~", "*"}, sign) && take(sign));
    Operand operand = COVPATH_TRY(hasSign ? unary() : postfix());
    --nesting;
    if (!hasSign)
      return operand;
    blamed = at;
    if (cast && operand.kind > Operand::Floating)
      return failure("only a number can be cast");
    if (cast)
      return arithmetic.convert(operand, *cast);
    if (sign == "!")
      return arithmetic.ofTruth(
          builder.CreateNot(COVPATH_TRY(arithmetic.truthOf(operand))));
    if (sign == "*")
      return arithmetic.dereference(operand);
    return arithmetic.apply(sign == "~" ? "^" : sign,
                            arithmetic.integer(sign == "~" ? -1 : 0), operand);
  }

  Expected<Operand> field(const Operand &record) {
    if (record.kind != Operand::Record)
      return failure("this needs a struct{}", record.kind == Operand::Pointer
                                                  ? ". Did you mean `->`?"
                                                  : "");
    if (!text[next].isWord())
      return unexpected();
    StringRef name = text[blamed = next++].text;
    std::map<std::string, Member> members = membersOf(record.type);
    if (auto found = members.find(name.str()); found != members.end())
      return arithmetic.member(record, found->second);
    if (peek() == "(")
      return failure("a condition cannot call a function");
    if (record.type->isForwardDecl())
      return failure("the debug information lacks the fields of {}. Compile "
                     "with -fstandalone-debug",
                     record.type->getName());
    auto names = make_first_range(members);
    return failure("there is no field `{}`{}", name,
                   nearestNames(name, {names.begin(), names.end()}));
  }

  Expected<Operand> postfix() {
    Operand operand = COVPATH_TRY(primary());
    for (ptrdiff_t at = next;; at = next) {
      if (take("[")) {
        Operand index = COVPATH_TRY(choice());
        COVPATH_TRY(expect("]"));
        blamed = at;
        if (operand.kind != Operand::Pointer)
          return failure("only a pointer or an array has elements");
        operand = COVPATH_TRY(arithmetic.dereference(
            COVPATH_TRY(arithmetic.apply("+", operand, index))));
      } else if (bool isArrow = take("->"); isArrow || take(".")) {
        blamed = at;
        operand = COVPATH_TRY(field(
            isArrow ? COVPATH_TRY(arithmetic.dereference(operand)) : operand));
      } else {
        return operand;
      }
    }
  }

  Expected<Operand> number(StringRef literal) {
    std::string plain = join(split(literal.lower(), '\''), "");
    StringRef digits = StringRef(plain).rtrim("ul"),
              suffix = StringRef(plain).substr(digits.size());
    uint64_t value = 0;
    if (!digits.getAsInteger(0, value)) {
      bool isDecimal = digits[0] != '0';
      bool isWide =
          suffix.contains('l') ||
          value > (isDecimal && !suffix.contains('u') ? INT32_MAX : UINT32_MAX);
      return arithmetic.integer(static_cast<int64_t>(value), isWide ? 64 : 32,
                                !suffix.contains('u') &&
                                    value <= (isWide ? INT64_MAX : INT32_MAX));
    }
    double real = 0;
    bool isFloat = digits.consume_back("f");
    if (digits.find_first_of(".e") == StringRef::npos ||
        digits.getAsDouble(real))
      return failure("this is no number");
    return Operand{
        Operand::Floating,
        ConstantFP::get(isFloat ? builder.getFloatTy() : builder.getDoubleTy(),
                        real)};
  }

  Expected<Operand> named(StringRef name) {
    if (peek() == "(")
      return failure(
          "a condition cannot call a function, nor use a macro with arguments");
    auto found = scope.find(name.str()), self = scope.find("this");
    std::map<std::string, Member> members;
    if (self != scope.end())
      members = membersOf(
          cast<DIDerivedType>(bareType(self->second.type))->getBaseType());
    bool isLocal = found != scope.end() && found->second.address &&
                   !isa<GlobalValue>(found->second.address);
    if (auto member = members.find(name.str());
        member != members.end() && !isLocal)
      return arithmetic.member(
          COVPATH_TRY(arithmetic.load(self->second.type, self->second.address)),
          member->second);
    if (found != scope.end())
      return found->second.address
                 ? arithmetic.load(found->second.type, found->second.address)
                 : arithmetic.constant(found->second.type, found->second.value);
    if (scope.empty())
      return failure("no variable is known here. Compile with -g");
    std::vector<std::string> names;
    append_range(names, make_first_range(members));
    append_range(names, make_first_range(scope));
    return failure("there is no `{}` just before this line runs{}", name,
                   nearestNames(name, names));
  }

  Expected<Operand> primary() {
    if (take("(")) {
      Operand inner = COVPATH_TRY(choice());
      COVPATH_TRY(expect(")"));
      return inner;
    }
    while (text[next].isWord() && text[next + 1].text == "::")
      next += 2;
    StringRef word = peek();
    if (word.empty() || word == "." ||
        !(text[next].isWord() || isDigit(word[0]) ||
          StringRef(".'\"").contains(word[0])))
      return unexpected();
    blamed = next++;
    if (word[0] == '"')
      return failure("a condition cannot compare strings. Compare their "
                     "characters, as in s[0] == 'a'");
    if (word[0] == '\'') {
      std::optional<char> letter = letterOf(word);
      if (!letter)
        return failure("this is not one character");
      auto code = static_cast<uint8_t>(*letter);
      return arithmetic.integer(code > INT8_MAX &&
                                        hasSignedChar(*end.getModule())
                                    ? SignExtend64<8>(code)
                                    : code);
    }
    return isDigit(word[0]) || word[0] == '.' ? number(word) : named(word);
  }

  source::SourceText text;
  std::map<std::string, Variables::Variable> scope;
  IRBuilderBase &builder;
  BasicBlock &end;
  Arithmetic arithmetic;
  ptrdiff_t next = 0, blamed = 0;
  unsigned nesting = 0;
};

} // namespace

Error emitCondition(StringRef text, const Variables &variables,
                    bool seesOwnLine, Instruction &position,
                    function_ref<void(IRBuilderBase &)> onTrue) {
  BasicBlock *start = position.getParent(),
             *end = start->splitBasicBlock(&position);
  start->getTerminator()->eraseFromParent();
  IRBuilder<> builder(start);
  // Column 0 tells its code from the programmer's.
  if (const DILocation *place = position.getDebugLoc())
    builder.SetCurrentDebugLocation(DILocation::get(
        builder.getContext(), place->getLine(), 0, place->getScope()));
  Value *truth = COVPATH_TRY(
      Parser(text, variables.at(position, seesOwnLine), builder, *end).parse());
  BasicBlock *holds =
      BasicBlock::Create(builder.getContext(), "", end->getParent(), end);
  builder.CreateCondBr(truth, holds, end);
  builder.SetInsertPoint(BranchInst::Create(end, holds));
  onTrue(builder);
  return Error::success();
}

} // namespace covpath::scenario
