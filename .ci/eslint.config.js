// The rules for the scripts of the HTML report.
"use strict";

// Those that ESLint 10 recommends, but for `no-undef`: the scripts share one global scope,
// whose names TypeScript checks.
const recommended = [
  "constructor-super", "for-direction", "getter-return", "no-async-promise-executor",
  "no-case-declarations", "no-class-assign", "no-compare-neg-zero", "no-cond-assign",
  "no-const-assign", "no-constant-binary-expression", "no-constant-condition", "no-control-regex",
  "no-debugger", "no-delete-var", "no-dupe-args", "no-dupe-class-members", "no-dupe-else-if",
  "no-dupe-keys", "no-duplicate-case", "no-empty", "no-empty-character-class", "no-empty-pattern",
  "no-empty-static-block", "no-ex-assign", "no-extra-boolean-cast", "no-fallthrough",
  "no-func-assign", "no-global-assign", "no-import-assign", "no-invalid-regexp",
  "no-irregular-whitespace", "no-loss-of-precision", "no-misleading-character-class",
  "no-new-native-nonconstructor", "no-nonoctal-decimal-escape", "no-obj-calls", "no-octal",
  "no-prototype-builtins", "no-redeclare", "no-regex-spaces", "no-self-assign", "no-setter-return",
  "no-shadow-restricted-names", "no-sparse-arrays", "no-this-before-super", "no-unassigned-vars",
  "no-unexpected-multiline", "no-unreachable", "no-unsafe-finally", "no-unsafe-negation",
  "no-unsafe-optional-chaining", "no-unused-labels", "no-unused-private-class-members",
  "no-useless-assignment", "no-useless-backreference", "no-useless-catch", "no-useless-escape",
  "no-with", "preserve-caught-error", "require-yield", "use-isnan", "valid-typeof",
];

module.exports = [{
  languageOptions: {sourceType: "script", ecmaVersion: 2021},
  rules: {
    ...Object.fromEntries(recommended.map((rule) => [rule, "error"])),
    "no-unused-vars": ["error", {vars: "local"}],
    "eqeqeq": "error",
    "prefer-const": "error",
    "strict": ["error", "global"],
    // Users' text must never be parsed as markup.
    "no-restricted-properties": ["error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({property}))],
  },
}];
