// Decides which functions are measured.

#include "graph/Selection.h"

#include "support/Symbols.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace covpath::pass {
namespace {

bool startsWithAny(StringRef name, std::initializer_list<StringRef> prefixes) {
  return any_of(prefixes,
                [&](StringRef prefix) { return startsWith(name, prefix); });
}

/// Thunks, thread-local wrappers, initialisers and other helpers.
bool hasGeneratedName(StringRef name) {
  return startsWithAny(name, {"_ZT", "_GLOBAL__", "__cxx_global_", "__clang_",
                              "__tls_init", "__dtor_"}) ||
         name.contains(".__await_suspend_wrapper") ||
         endsWith(name, ".resolver");
}

/// Serves where there is no line information to say which file it is from.
bool isInStandardLibrary(StringRef name) {
  if (!name.consume_front("_Z"))
    return false;
  name = name.ltrim("ZNKRO");
  return startsWithAny(name, {"St", "Sa", "Ss", "9__gnu_cxx"});
}

bool calls(const Function &function, function_ref<bool(StringRef)> matches) {
  return any_of(instructions(function), [&](const Instruction &instruction) {
    return matches(calleeName(&instruction));
  });
}

/// A variant of a constructor or destructor whose body is in another variant.
bool onlyForwards(const Function &function) {
  StringRef name = function.getName();
  if (std::optional<DestructorKind> kind = destructorKind(name)) {
    // Only a function-try-block makes clang copy the body.
    return kind == DestructorKind::Deleting ||
           (kind == DestructorKind::Complete &&
            !calls(function, [](StringRef callee) {
              return callee == "__cxa_begin_catch";
            }));
  }
  return name.contains("C1") && calls(function, [&](StringRef callee) {
           return areConstructorVariants(name, callee);
         });
}

/// Clang moves the body of an OpenMP construct into a function of its own.
bool isOutlinedBody(const Function &function) {
  return function.getName().contains("omp_outlined");
}

/// Of the constructors that the compiler writes, only the default one runs
/// default member initialisers, and those that inherit another.
bool mayDecideForMembers(const Function &function) {
  StringRef name = function.getName();
  return (endsWith(name, "C2Ev") || endsWith(name, "C1Ev") ||
          name.contains("CI2")) &&
         any_of(instructions(function), [](const Instruction &instruction) {
           const auto *branch = dyn_cast<BranchInst>(&instruction);
           return branch ? branch->isConditional()
                         : isa<SelectInst>(instruction);
         });
}

} // namespace

bool isImplicit(const Function &function) {
  return function.getSubprogram() && function.getSubprogram()->isArtificial() &&
         !isOutlinedBody(function);
}

bool isProgrammersFunction(const Function &function, SourceFiles &files) {
  if (function.isDeclaration() || hasGeneratedName(function.getName()))
    return false;
  if (const DISubprogram *subprogram = function.getSubprogram()) {
    if ((isImplicit(function) && !mayDecideForMembers(function)) ||
        files.isSystemHeader(subprogram->getFile()))
      return false;
  } else if (isInStandardLibrary(function.getName()) ||
             (function.hasFnAttribute(Attribute::AlwaysInline) &&
              !function.getParent()->debug_compile_units().empty())) {
    // The compiler's intrinsics are `always_inline` and `nodebug`.
    return false;
  }
  return !onlyForwards(function);
}

const char *reasonToSkip(const Function &function) {
  if (function.hasFnAttribute(Attribute::Naked))
    return "it is naked";
  if (function.hasFnAttribute(Attribute::NoProfile))
    return "it has the attribute no_profile_instrument_function";
  if (isOutlinedBody(function))
    return "it is the body of an OpenMP construct";
  if (!function.getSubprogram() &&
      !function.getParent()->debug_compile_units().empty())
    return "it has no line information";
  return nullptr;
}

} // namespace covpath::pass
