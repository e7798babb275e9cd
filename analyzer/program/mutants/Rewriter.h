// Makes and words edits of expressions, with the parentheses that they need.

#pragma once

#include "mutants/Edits.h"
#include "source/Expressions.h"

namespace covpath::mutants {

using MaybeEdit = std::optional<Edit>;

class Rewriter {
public:
  Rewriter(const graph::SourceFile &file, const graph::Function &function);

  /// The description quotes `context`, which holds `span`, before and after.
  MaybeEdit replace(source::Span span, std::string replacement,
                    source::Span context, StringRef category) const;

  /// Keeps the operands of the operator at `sign` as they are.
  MaybeEdit replaceOperator(source::Span whole, source::Span sign,
                            StringRef other, StringRef category) const;

  /// Replaces an expression by a constant, but keeps its effects.
  MaybeEdit force(source::Span span, StringRef constant, source::Span context,
                  StringRef category) const;
  MaybeEdit forceTruth(source::Span span, bool truth) const;

  /// Adds `step` to an expression.
  MaybeEdit add(source::Span span, int step, source::Span context,
                StringRef category) const;
  /// Changes a constant by `step`, or to zero if that is 0. Fails if the source
  /// plainly has another constant than the site, whose sign is `sign`.
  MaybeEdit changeConstant(source::Span span, source::Span context, int step,
                           const format::Site &site, int sign = 1) const;

  /// Removes an expression, but for those of its `parts` that have effects.
  MaybeEdit remove(source::Span span, ArrayRef<source::Span> parts,
                   StringRef category) const;

  std::string spell(source::Span span) const {
    return text.spell(span.first, span.last);
  }

  const source::SourceText &text;

private:
  std::string grouped(source::Span span, source::Precedence least) const;
  bool standsAs(source::Span span, source::Precedence precedence) const;

  MaybeEdit changeNamedConstant(source::Span span, source::Span context,
                                int step, const format::Site &site) const;

  bool isCxx;
};

} // namespace covpath::mutants
