// Reads a function's signature from its bitcode and debug information.

#include "testgen/subject/Signatures.h"

#include "testgen/subject/DebugTypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <map>

using namespace llvm;

namespace covpath::testgen {
namespace {

/// The type of the unit's language differs between versions of LLVM.
bool isInCxx(const DICompileUnit &unit) {
  auto codeOf = [](auto language) -> unsigned {
    if constexpr (std::is_integral_v<decltype(language)>)
      return language;
    else
      return language.getUnversionedName();
  };
  return dwarf::isCPlusPlus(
      static_cast<dwarf::SourceLanguage>(codeOf(unit.getSourceLanguage())));
}

/// By position, from 1.
std::map<unsigned, StringRef> parameterNames(const Function &function) {
  std::map<unsigned, StringRef> names;
  auto add = [&](const DILocalVariable *variable) {
    if (variable->getScope() == function.getSubprogram())
      names[variable->getArg()] = variable->getName();
  };
  for (const Instruction &instruction : instructions(function)) {
    for (DbgVariableRecord &record :
         filterDbgVars(instruction.getDbgRecordRange()))
      add(record.getVariable());
    if (const auto *call = dyn_cast<DbgVariableIntrinsic>(&instruction))
      add(call->getVariable());
  }
  return names;
}

Error checkKind(const Function &function) {
  const DISubprogram *info = function.getSubprogram();
  if (!info || !info->getType() ||
      info->getUnit()->getEmissionKind() != DICompileUnit::FullDebug)
    return failure("its parameters are not known. Compile it with full -g");
  if (const auto *owner = dyn_cast_or_null<DICompositeType>(info->getScope())) {
    const DISubprogram *declared = info->getDeclaration();
    if (!declared || (declared->getFlags() & DINode::FlagStaticMember) == 0)
      return failure("it is a member function or a lambda, whose parameter "
                     "`this` covpath cannot make");
    if (declared->isPrivate() || declared->isProtected() ||
        (owner->getTag() == dwarf::DW_TAG_class_type && !declared->isPublic()))
      return failure("it is not public");
  }
  if (function.isVarArg())
    return failure("it takes a variable number of arguments");
  if (StringRef rest = info->getName(); rest.consume_front("operator") &&
                                        !rest.empty() && !isAlnum(rest[0]) &&
                                        rest[0] != '_')
    return failure("it is an operator");
  return Error::success();
}

/// Matches the IR's arguments with the parameters, and returns whether they
/// fit. A struct is passed by its address, or else in pieces: of 8 bytes each
/// on x86-64, and as one on AArch64.
bool findPassing(const Function &function, Signature &signature) {
  const DataLayout &layout = function.getParent()->getDataLayout();
  std::vector<Passing> &passing = signature.passing;
  if (function.hasStructRetAttr())
    passing.push_back({Passing::Result});
  for (auto [index, parameter] : enumerate(signature.parameters)) {
    const DataType &type = parameter.type;
    if (passing.size() >= function.arg_size())
      return false;
    const Argument &argument = *function.getArg(passing.size());
    Passing next{Passing::Loaded, parameter.bitOffset / 8,
                 static_cast<unsigned>(index)};
    if (type.isScalar() || type.kind == DataType::Pointer) {
      if (layout.getTypeAllocSize(argument.getType()) != type.size)
        return false;
      passing.push_back(next);
    } else if (argument.hasByValAttr() ||
               (argument.getType()->isPointerTy() && type.size > 16)) {
      next.kind = Passing::Address;
      passing.push_back(next);
    } else {
      for (uint64_t end = next.offset + type.size; next.offset < end;) {
        if (passing.size() == function.arg_size())
          return false;
        Type *piece = function.getArg(passing.size())->getType();
        passing.push_back(next);
        next.offset +=
            alignTo(layout.getTypeAllocSize(piece).getFixedValue(), 8);
      }
    }
  }
  return passing.size() == function.arg_size();
}

bool isSameData(const DataType &a, const DataType &b) {
  if (a.isScalar() && b.isScalar())
    return a.size == b.size && a.scalar()->isSigned == b.scalar()->isSigned &&
           (a.kind == b.kind ||
            (a.size == 1 && a.scalar()->width == b.scalar()->width));
  return a.size == b.size && a.kind == b.kind &&
         (a.hasElement()
              ? isSameData(a.element(), b.element())
              : std::ranges::equal(a.fields(), b.fields(), isSameData,
                                   &Field::type, &Field::type));
}

} // namespace

Expected<Signature> readSignature(const Function &function) {
  COVPATH_TRY(checkKind(function));
  const DISubprogram &info = *function.getSubprogram();
  Signature signature{qualifiedName(info)};
  // A template's argument may lie there. The source needs no name for it.
  constexpr StringLiteral unnamed = "(anonymous namespace)::";
  for (size_t at; (at = signature.name.find(unnamed)) != std::string::npos;)
    signature.name.erase(at, unnamed.size());
  signature.hasCLinkage = !function.getName().starts_with("_Z");
  signature.isCxx = isInCxx(*info.getUnit());
  signature.isLocal =
      !function.hasExternalLinkage() && !function.hasWeakAnyLinkage();
  signature.isLocal |=
      info.getName().contains('<') || isa_and_nonnull<DIType>(info.getScope());
  DebugTypes types(*function.getParent(), signature.isCxx);
  std::map<unsigned, StringRef> names = parameterNames(function);
  auto sources = info.getType()->getTypeArray();
  for (unsigned index = 1; index < sources.size(); ++index) {
    std::string name = names[index].str();
    while (name.empty() || signature.indexOf(name))
      name += fmt::format("{}{}", name.empty() ? "unnamed" : "_", index);
    Expected<DataType> type = types.read(sources[index]);
    if (!type)
      return failure("parameter `{}` is {}, and {}", name,
                     typeText(sources[index]), toString(type.takeError()));
    type->isConst = false;
    signature.parameters.push_back(
        {{*type, name, 8 * signature.argumentBytes}, defaultShape(*type)});
    signature.argumentBytes += alignTo(type->size, 16);
  }
  const DIType *result = sources.size() == 0 ? nullptr : sources[0];
  if (Error error = types.read(result).moveInto(signature.result))
    return failure("it returns {}, and {}", typeText(result),
                   toString(std::move(error)));
  if (signature.result.kind == DataType::Pointer &&
      signature.result.element().kind == DataType::Void)
    return failure("it returns {}, which a test cannot compare",
                   typeText(result));
  if (!findPassing(function, signature))
    return failure("it does not take its arguments as a prototype would pass "
                   "them");
  return signature;
}

bool isCxxModule(const Module &module) {
  if (!module.debug_compile_units().empty())
    return isInCxx(**module.debug_compile_units_begin());
  return any_of(module, [](const Function &function) {
    return function.getName().starts_with("_Z");
  });
}

bool takeTheSame(const Signature &a, const Signature &b) {
  return std::ranges::equal(a.parameters, b.parameters, isSameData,
                            &Field::type, &Field::type);
}

} // namespace covpath::testgen
